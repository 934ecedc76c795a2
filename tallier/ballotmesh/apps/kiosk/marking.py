"""The pages on which a voter marks or ranks one contest, and writes in a name."""

from collections.abc import Callable, Iterable
from contextvars import copy_context
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from ballotmesh.apps.kiosk import voter
from ballotmesh.apps.kiosk.pages import Answer, Choices, Page, Reading, beside, line_for, wording
from ballotmesh.apps.kiosk.text import Line, as_drawn, plain
from ballotmesh.model.answers import Choice, WrittenName
from ballotmesh.model.manifest import Contest, Selection, Style
from ballotmesh.model.manifest.describing import describe_rules
from ballotmesh.roles.booth.paper import BallotPaper
from ballotmesh.support.errors import InputError
from ballotmesh.support.language import _, ngettext


class _Lines(Choices):
    """It acts at once, and posts no message, so that quick keys keep their order."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u,U", "reorder('up')"),
        Binding("d,D", "reorder('down')"),
        Binding("e,E", "reorder('level')"),
    ]

    def __init__(
        self,
        labels: Iterable[Line],
        choose: Callable[[int], None],
        reorder: Callable[[int, str], None],
    ) -> None:
        super().__init__(labels)
        self._choose, self._reorder = choose, reorder
        # The app runs a key's action, and is in nobody's language.
        self._as_voter = copy_context().run
        self._has_had_other_key = False

    def on_key(self, event: events.Key) -> None:
        """Enter led to this page. Held down or pressed twice, it must not move a mark."""
        self._has_had_other_key |= event.key != "enter"
        if not self._has_had_other_key:
            event.stop()

    def action_select(self) -> None:
        self._as_voter(self._choose, self.highlighted or 0)

    def action_reorder(self, how: str) -> None:
        self._as_voter(self._reorder, self.highlighted or 0, how)


class MarkingPage(Page):
    AUTO_FOCUS = "Choices"

    def __init__(self, paper: BallotPaper, style: Style, index: int, at_last_choice: bool) -> None:
        """`style` is the paper's, in the voter's language."""
        self._paper, self._contest = paper, style.contests[index]
        answers = {"right": Answer.NEXT, "n": Answer.NEXT, "escape": Answer.LEAVE}
        if index:
            answers |= {"left": Answer.BACK, "b": Answer.BACK}
        keys = (
            _("[↑↓] Move"),
            _("[Space] Rank, unrank") if self._contest.is_ranked else _("[Space] Mark, unmark"),
            _("[%(key)s] Next", key="N"),
            *([voter.back_key()] if index else []),
            voter.leaving_key(),
        )
        banner = _(
            "MARK YOUR BALLOT: %(number)s of %(all)s", number=index + 1, all=len(style.contests)
        )
        super().__init__(banner, keys, answers, idle_s=voter.IDLE_S)
        chosen = list(paper.ranks(self._contest))
        written = [one for one in chosen if isinstance(one, WrittenName)]
        self._lines: list[Selection | WrittenName] = [*self._contest.selections, *written]
        self._choices: list[Choice] = [*self._contest.positions, *written]
        self._cursor = self._choices.index(chosen[-1]) if at_last_choice and chosen else 0

    def body(self) -> Iterable[Widget]:
        yield Reading(*wording(self._contest), *_background(self._contest))
        yield Static(self._instruction(), id="instruction")
        lines = self._labels()
        if self._contest.written_names:
            lines.append(beside(self._contest, _("Write in another name...")))
        yield _Lines(lines, self._choose, self._reorder)

    def on_mount(self) -> None:
        self.query_one(Choices).highlighted = self._cursor

    def on_screen_resume(self) -> None:
        self.call_after_refresh(self._point_to_the_rest)

    def _point_to_the_rest(self) -> None:
        if self.query_one(Reading).max_scroll_y:
            self.tell(_("The question goes on. Press Tab and ↓ to read it, and Tab again to mark."))

    def _choose(self, at: int) -> None:
        contest = self._contest
        if at == len(self._lines):
            self.answer(Answer.WRITE_IN)
        elif self._paper.toggle(contest, self._lines[at]):
            self._draw()
        elif len(self._paper.ranks(contest)) < contest.limit:
            self.tell(_("You cannot write in any more names. Unmark one first."))
        else:
            self.tell(
                _(
                    "You can mark only %(most)s. To change your mind, unmark one first.",
                    most=contest.limit,
                )
            )

    def _reorder(self, at: int, how: str) -> None:
        if self._contest.is_ranked and at < len(self._lines):
            line = self._lines[at]
            if how == "level":
                self._paper.level(self._contest, line)
            else:
                self._paper.move(self._contest, line, up=how == "up")
            self._draw()

    def _draw(self) -> None:
        for index, label in enumerate(self._labels()):
            self.query_one(Choices).relabel(index, label)
        self.query_one("#instruction", Static).update(self._instruction())
        self.tell("")

    def _labels(self) -> list[Line]:
        ranks = self._paper.ranks(self._contest)
        return [line_for(self._contest, choice, ranks.get(choice)) for choice in self._choices]

    def _instruction(self) -> Content:
        contest, chosen = self._contest, len(self._paper.ranks(self._contest))
        listed = len(contest.selections)
        most = contest.limit
        if contest.is_ranked:
            sentences = (
                ngettext(
                    "Rank this one if you like.",
                    "Rank these %(num)s, your favourite first.",
                    listed,
                ),
                _("Stop when you like.")
                if most >= listed + contest.written_names
                else _("Rank up to %(most)s.", most=most),
                _("You have ranked %(count)s.", count=chosen),
            )
            keys = [_("[%(key)s] Rank higher", key="U"), _("[%(key)s] Rank lower", key="D")]
            if contest.allows_equal_ranks:
                keys.append(_("[%(key)s] Equal with the rank above", key="E"))
            return plain(" ".join(sentences), "  ".join(keys))
        if contest.written_names:
            task = ngettext("Mark or write in one.", "Mark or write in up to %(num)s.", most)
        else:
            task = ngettext(
                "Mark one of these %(all)s.",
                "Mark up to %(num)s of these %(all)s.",
                most,
                all=listed,
            )
        return plain(" ".join((task, _("You have marked %(count)s.", count=chosen))))


class NamePage(Page):
    AUTO_FOCUS = "Input"

    def __init__(self, paper: BallotPaper, contest: Contest) -> None:
        super().__init__(
            _("WRITE IN A NAME"),
            [_("[Enter] Add this name"), _("[Esc] Go back without it")],
            {"escape": Answer.BACK},
            Static(plain(contest.name), classes="heading"),
            Static(plain(_("The name is published as you type it. Do not add your own."))),
            Input(),
            Static(id="echo"),
            idle_s=voter.IDLE_S,
        )
        self._paper, self._contest = paper, contest

    def on_input_changed(self, event: Input.Changed) -> None:
        """The field runs from left to right, so a name that does not is repeated as it reads."""
        is_backwards = as_drawn(event.value) != event.value
        self.query_one("#echo", Static).update(plain(event.value if is_backwards else ""))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self._paper.write(self._contest, event.value)
        except InputError as problem:
            self.tell(problem.cause)
        else:
            self.answer(Answer.NEXT)


def _background(contest: Contest) -> Iterable[Static]:
    """How it is decided, and what its candidates say."""
    for rule in describe_rules(contest):
        yield Static(plain(rule))
    if contest.is_mixed:
        yield Static(
            plain(_("Each answer to this is published, shuffled and without the voter's name."))
        )
    for selection in contest.selections:
        if selection.statement:
            heading = _("%(name)s says:", name=selection.label)
            yield Static(plain("", heading, *selection.statement.splitlines()))
