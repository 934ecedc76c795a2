"""One voter's marks and rankings, which are always ones that count."""

from ballotmesh.model.answers import Answer, Choice, WrittenName, key_of, name_problem, tidy_name
from ballotmesh.model.manifest import Contest, PlainBallot, Selection, Style
from ballotmesh.support.errors import InputError
from ballotmesh.support.language import _
from ballotmesh.support.spelling import fold


class BallotPaper:
    def __init__(self, style: Style) -> None:
        self.style = style
        # Each mark is a rank of its own here.
        self._ranks: dict[str, list[list[Choice]]] = {contest.id: [] for contest in style.contests}

    def ranks(self, contest: Contest) -> dict[Choice, int]:
        """What is chosen, in order, with its rank from 1."""
        ranks = enumerate(self._ranks[contest.id], 1)
        return {choice: number for number, rank in ranks for choice in rank}

    def toggle(self, contest: Contest, line: Selection | WrittenName) -> bool:
        """False, with nothing changed, if it would be one too many. A single mark moves."""
        choice, chosen = _choice_on(line), self.ranks(contest)
        if choice in chosen:
            self._remove(contest, choice)
            return True
        written = sum(isinstance(one, WrittenName) for one in (*chosen, choice))
        if contest.limit == 1:
            self._ranks[contest.id].clear()
        elif len(chosen) >= contest.limit or written > contest.written_names:
            return False
        self._ranks[contest.id].append([choice])
        return True

    def write(self, contest: Contest, typed: str) -> Selection | WrittenName:
        """A name that is on the paper is marked there. Raises InputError, for the voter."""
        name, chosen = tidy_name(typed), self.ranks(contest)
        # In any language, so that what is published does not show the voter's.
        listed = {
            one.id
            for language in contest.languages
            for one in contest.in_language(language).selections
            if fold(name) in map(fold, (one.name, one.label))
        }
        same: list[Selection | WrittenName] = [
            *(one for one in contest.selections if one.id in listed),
            *(
                one
                for one in chosen
                if isinstance(one, WrittenName) and fold(one.name) == fold(name)
            ),
        ]
        line = same[0] if same else WrittenName(name)
        if not contest.written_names:
            raise InputError(_("No name can be written in here."))
        if problem := name_problem(name):
            raise InputError(problem)
        if len(same) > 1:
            raise InputError(_("Several candidates have that name. Choose yours from the list."))
        if _choice_on(line) in chosen:
            raise InputError(_("You have chosen that name already."))
        if not self.toggle(contest, line):
            raise InputError(_("There is no room for another name. Go back, and unmark one first."))
        return line

    def move(self, contest: Contest, line: Selection | WrittenName, *, up: bool) -> None:
        """By one rank, or out of one that it shares."""
        choice, ranks = _choice_on(line), self._ranks[contest.id]
        if number := self.ranks(contest).get(choice):
            is_shared = len(ranks[number - 1]) > 1
            self._remove(contest, choice)
            ranks.insert(max(0, number - 2 + is_shared) if up else number, [choice])

    def level(self, contest: Contest, line: Selection | WrittenName) -> None:
        """Makes it equal with the rank above its own, where the rule allows that."""
        choice = _choice_on(line)
        if contest.allows_equal_ranks and (number := self.ranks(contest).get(choice, 0)) > 1:
            self._remove(contest, choice)
            self._ranks[contest.id][number - 2].append(choice)

    def as_ballot(self, ballot_id: str) -> PlainBallot:
        marks = {
            contest.id: frozenset(map(key_of, self.ranks(contest)))
            for contest in self.style.summed_contests
        }
        answers = {
            contest.id: Answer(tuple(map(frozenset, self._ranks[contest.id])))
            if contest.is_ranked
            else Answer.marking(self.ranks(contest))
            for contest in self.style.mixed_contests
        }
        return PlainBallot(ballot_id, self.style.id, marks, answers)

    def _remove(self, contest: Contest, choice: Choice) -> None:
        ranks = self._ranks[contest.id]
        ranks[:] = filter(None, ([one for one in rank if one != choice] for rank in ranks))


def _choice_on(line: Selection | WrittenName) -> Choice:
    return line.id if isinstance(line, Selection) else line
