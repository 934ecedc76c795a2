"""A draft's contests and groups, as ElectionGuard describes an election."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ballotmesh.model.manifest.draft_contest import DraftContest
from ballotmesh.model.manifest.model import HALF, Role
from ballotmesh.model.manifest.own_words import choice_names
from ballotmesh.model.manifest.schema import (
    GROUP_KEY,
    LANGUAGES_KEY,
    METHOD_KEY,
    NAMES_KEY,
    ROLE_KEY,
    STATEMENT_KEY,
    THRESHOLD_KEY,
    TRANSLATED_STATEMENT_KEY,
    TURNOUT_KEY,
)
from ballotmesh.model.manifest.thresholds import read_threshold
from ballotmesh.model.manifest.wordings import Member, Wording
from ballotmesh.support.spelling import fold, tidy, tidy_lines

if TYPE_CHECKING:
    from ballotmesh.model.manifest.draft import Draft

EVERYONE = "everyone"
EVERYONE_ELSE = "everyone else"
_ID_CHARACTERS = 48
# A line end that is neither beside an empty line nor before a clause: "- ", "(a) ", "2. ", "4.1 ".
_WRAPPING = re.compile(
    r"(?<!\n)\n(?!\n|(?:[-*•\u2013]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\d+(?:\.\d+)+\.?) )",
    re.IGNORECASE,
)

_Entry = dict[str, Any]


class _Texts:
    """Makes ElectionGuard's InternationalizedText, in the order of the ballot's languages."""

    def __init__(self, draft: "Draft") -> None:
        self.languages, self._words = draft.tags, draft.words

    def of(
        self,
        member: Member,
        original: str,
        translations: Sequence[Wording],
        tidying: Callable[[str], str] = tidy,
    ) -> _Entry:
        given = {one.language: one.text for one in translations if one.member == member}
        given[self.languages[0]] = original
        return _text({tag: tidying(given.get(tag, "")) for tag in self.languages})

    def of_own_choice(self, role: Role, line: int) -> _Entry:
        names = choice_names(role, line, self.languages, self._words)
        return _text({language: tidy(name) for language, name in names.items()})


def document_of(draft: "Draft") -> _Entry:
    """All but the dates. Unless it lists its groups, a member of any other has a ballot too."""
    title, contests, all_groups, texts = draft.title, draft.contests, draft.groups, _Texts(draft)
    groups = first_spellings([*all_groups, *(name for one in contests for name in one.groups)])
    parties = first_spellings([candidate.party for one in contests for candidate in one.listed])
    party_ids = dict(zip(parties, _ids(list(parties.values()), "party"), strict=True))
    # A contest belongs to one unit, so each set of groups that shares a contest is a unit.
    electorates = [frozenset(map(fold, contest.groups)) for contest in contests]
    units = {
        electorate: f"groups-{number}" if electorate else EVERYONE
        for number, electorate in enumerate(dict.fromkeys(electorates), 1)
    }
    given_ids = [tidy(contest.id) for contest in contests]
    made_ids = _ids([contest.name for contest in contests], "contest", given_ids)
    entries, candidates = [], []
    for order, contest in enumerate(contests):
        selections, its_candidates = _choice_entries(contest, order + 1, party_ids, texts)
        candidates += its_candidates
        entries.append(
            _contest_entry(contest, texts)
            | {
                "object_id": given_ids[order] or made_ids[order],
                "sequence_order": order,
                "electoral_district_id": units[electorates[order]],
                "ballot_selections": selections,
            }
        )
    # A party that is translated beside one candidate is translated beside all.
    of_parties = defaultdict[str, list[Wording]](list)
    for candidate in (candidate for one in contests for candidate in one.listed):
        of_parties[fold(candidate.party)] += candidate.translations
    return {
        "election_scope_id": _ids([title], "election")[0],
        "type": "general",
        "name": texts.of("title", title, draft.translations),
        LANGUAGES_KEY: texts.languages if len(texts.languages) > 1 else None,
        "geopolitical_units": [
            {"object_id": unit, "name": "Some groups" if members else "Everyone", "type": "other"}
            for members, unit in units.items()
        ],
        "parties": [
            {"object_id": party_ids[key], "name": texts.of("party", parties[key], of_parties[key])}
            for key in parties
        ],
        "candidates": candidates,
        "contests": entries,
        "ballot_styles": _style_entries(groups, units, has_others=not all_groups),
    }


def first_spellings(names: Sequence[str]) -> dict[str, str]:
    """Each name as it was first written, by its folded form."""
    spellings: dict[str, str] = {}
    for name in filter(fold, names):
        spellings.setdefault(fold(name), tidy(name))
    return spellings


def _style_entries(
    groups: Mapping[str, str], units: Mapping[frozenset[str], str], has_others: bool
) -> list[_Entry]:
    styles: list[_Entry] = []
    for key, name in groups.items():
        if its_units := [unit for members, unit in units.items() if key in members or not members]:
            styles.append({"object_id": name, "geopolitical_unit_ids": its_units, GROUP_KEY: name})
    if has_others and frozenset() in units:
        style_id = EVERYONE_ELSE if groups else EVERYONE
        styles.append({"object_id": style_id, "geopolitical_unit_ids": [EVERYONE]})
    return styles


def _choice_entries(
    contest: DraftContest, number: int, party_ids: Mapping[str, str], texts: _Texts
) -> tuple[list[_Entry], list[_Entry]]:
    """The contest's selections, and the candidates that they stand for."""
    choices = contest.choices
    made_ids = _ids([choice.name for choice in choices], "choice")
    selections, candidates = [], []
    first_line = len(choices) - contest.write_in_lines
    for index, (name, is_write_in, role, _) in enumerate(contest.with_roles()):
        # The library cannot decrypt a tally in which two contests share a selection id.
        selection_id = str(index + 1) if contest.is_numbered else f"{number}-{made_ids[index]}"
        selections.append(
            {"object_id": selection_id, "sequence_order": index, "candidate_id": selection_id}
            | ({ROLE_KEY: role.value} if role else {})
        )
        choice = choices[index]
        if index < len(contest.candidates):
            names = texts.of("name", name, choice.translations)
        else:
            line = index - first_line + 1 if is_write_in and contest.write_in_lines > 1 else 0
            names = texts.of_own_choice(role or Role.WRITE_IN, line)
        statements = texts.of("statement", "", choice.translations, _paragraphs)
        candidates.append(
            {
                "object_id": selection_id,
                "name": names,
                "party_id": party_ids.get(fold(choice.party)),
                "is_write_in": is_write_in,
                STATEMENT_KEY: _paragraphs(choice.statement),
                TRANSLATED_STATEMENT_KEY: statements if statements["text"] else None,
            }
        )
    return selections, candidates


def _contest_entry(contest: DraftContest, texts: _Texts) -> _Entry:
    entry: _Entry = {
        "vote_variation": "one_of_m" if contest.limit == 1 else "n_of_m",
        "number_elected": contest.seats,
        "votes_allowed": contest.limit,
        "name": tidy(contest.name),
    }
    if contest.is_ranked:
        entry |= {"vote_variation": "rcv", METHOD_KEY: contest.method.value}
    if contest.write_in:
        entry[NAMES_KEY] = True
    if len((names := texts.of("name", contest.name, contest.translations))["text"]) > 1:
        entry["ballot_title"] = names
    if contest.text.strip():
        entry["ballot_subtitle"] = texts.of("text", contest.text, contest.translations, _paragraphs)
    if contest.turnout.strip():
        entry[TURNOUT_KEY] = contest.turnout
    if contest.threshold.strip():
        entry[THRESHOLD_KEY] = contest.threshold
        # Other ElectionGuard readers then know that a plurality is not enough.
        if read_threshold(contest.threshold, "threshold").share > HALF:
            entry["vote_variation"] = "super_majority"
    return entry


def _paragraphs(typed: str) -> str:
    """Joins the lines that were only wrapped, since each screen wraps them anew."""
    return _WRAPPING.sub(" ", tidy_lines(typed))


def _text(by_language: Mapping[str, str]) -> _Entry:
    return {"text": [{"value": text, "language": tag} for tag, text in by_language.items() if text]}


def _ids(names: Sequence[str], fallback: str, taken: Sequence[str] = ()) -> list[str]:
    """A distinct ASCII id for each name, as much like it as can be."""
    stems = [_stem(name) or fallback for name in names]
    used, counts = set(taken), Counter(stems)
    ids = []
    for number, stem in enumerate(stems, 1):
        # Namesakes all get their number, so that the bare name never picks one of them.
        made = stem if counts[stem] == 1 else f"{stem}-{number}"
        while made in used:
            made += f"-{number}"
        used.add(made)
        ids.append(made)
    return ids


def _stem(name: str) -> str:
    letters = unicodedata.normalize("NFKD", fold(name)).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", letters))[:_ID_CHARACTERS].rstrip("-")
