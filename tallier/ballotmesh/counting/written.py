"""Which written names are one, and how each is shown."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from ballotmesh.counting.outcome import Outcome
from ballotmesh.counting.papers import Papers
from ballotmesh.model.answers import WRITE_IN_PREFIX, WRITTEN_PARTY
from ballotmesh.model.manifest.model import Selection
from ballotmesh.support.spelling import fold, tidy

# Letters and symbols that are drawn as a space.
_FILLERS = re.compile("[\u115f\u1160\u2800\u3164\uffa0]")
# Joiners, direction marks, variation selectors and the like, which have no shape of their own.
_UNSEEN = re.compile(
    "[\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f"
    "\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0100-\U000e01ef]"
)
_DOUBLE_QUOTES = re.compile('["\u02ba\u02dd\u02ee\u201c-\u201f\u2033\u301d-\u301f\uff02]')
_PLAIN_CATEGORIES = ("Lu", "Ll", "Lt", "Lo", "Mn", "Mc")
_PLAIN_SIGNS = " -'\u2019\u200c\u200d"
# More than a script puts on one letter. A taller pile would cover the lines above it.
_MOST_MARKS = 5


class WrittenSelection(Selection, frozen=True):
    @property
    def label(self) -> str:
        return f"{self.shown_name} ({self.party})"

    @property
    def shown_name(self) -> str:
        """In quotes unless it is only words, so that it cannot add a sentence to a result."""
        runs = groupby(self.name, lambda one: unicodedata.category(one) in ("Mn", "Me"))
        name = "".join("".join(run)[: _MOST_MARKS if is_mark else None] for is_mark, run in runs)
        if not name or not all(
            one in _PLAIN_SIGNS or unicodedata.category(one) in _PLAIN_CATEGORIES for one in name
        ):
            name = '"' + _DOUBLE_QUOTES.sub("'", name) + '"'
        return name


def _as_seen(name: str) -> str:
    return fold(_UNSEEN.sub("", _FILLERS.sub(" ", name)))


def join_spellings(papers: Papers) -> Papers:
    """Names that differ only in case, spacing or what is not drawn become the commonest of them.

    A name that fits just one listed choice is taken for that.
    """
    selections = papers.contest.selections
    if len(papers.keys) == len(selections):
        return papers
    listed = [(name, s.id) for s in selections for name in set(map(_as_seen, s.spellings))]
    namesakes = Counter(name for name, _ in listed)
    by_folded = {name: key for name, key in listed if namesakes[name] == 1}
    mentions, keys, into = papers.mentions(), papers.keys, {}
    for number in sorted(range(len(selections), len(keys)), key=lambda n: (-mentions[n], keys[n])):
        name = _FILLERS.sub(" ", keys[number].removeprefix(WRITE_IN_PREFIX))
        into[keys[number]] = by_folded.setdefault(_as_seen(name), WRITE_IN_PREFIX + tidy(name))
    return papers.joined(into)


def written_selections(papers: Papers) -> tuple[Selection, ...]:
    """Each stands as a candidate. Its key is its id."""
    return tuple(
        WrittenSelection(
            key, 0, 0, key.removeprefix(WRITE_IN_PREFIX), is_write_in=True, party=WRITTEN_PARTY
        )
        for key in papers.keys[len(papers.contest.selections) :]
    )


@dataclass(frozen=True)
class Written:
    choice: Selection
    # In any rank.
    ballots: int
    # What the officer has merged it into.
    into: Selection | None

    def __str__(self) -> str:
        return self.choice.name + (f", merged into {self.into.label}" if self.into else "")


def written_names(outcome: Outcome) -> list[Written]:
    """As they were before any merge, the commonest first."""
    unmerged = outcome.unmerged or outcome
    mentions = unmerged.papers.mentions() if unmerged.papers else Counter()
    choices = {choice.id: choice for choice in outcome.choices}
    targets = {key: choices[into] for key, into in outcome.merges.items()}
    names = (
        Written(choice, mentions[number], targets.get(choice.id))
        for number, choice in enumerate(unmerged.written, len(outcome.contest.selections))
    )
    return sorted(names, key=lambda name: -name.ballots)
