"""Members' groups, which decide the contests that each of them gets."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from ballotmesh.roles.registrar.public_file import PublicFile
from ballotmesh.support.errors import InputError
from ballotmesh.support.schema import check_id
from ballotmesh.support.spelling import Names, fold, misspelling_of, quote, tidy

_SEVERAL = re.compile(r"[,;/|&+\n]|\sand\s", re.IGNORECASE)
_MOST_UNNAMED = 200


class Groups:
    """`others` are those that the registrar knows to be right, though no ballot names them."""

    def __init__(self, public: PublicFile, others: Collection[str] = ()) -> None:
        self._manifest, self._named = public.manifest, public.groups
        known = list(public.groups)
        if self._manifest:
            known = [s.group or s.id for s in self._manifest.styles.values() if s.contests]
        self._known = Names("a ballot style", [(one, one, one) for one in known])
        # By folded spelling.
        self._others = {fold(one): tidy(one) for one in others}
        self.members = Counter[str]()

    @property
    def matter(self) -> bool:
        """A motion from the floor may be for any group."""
        return self._manifest is None or bool(self._named)

    def find(self, text: str | None, place: str = "") -> str:
        """What the roll calls it. `text` is None where the list has no such column."""
        group = self._spelt(text, place) if text else self._only_one(text, place)
        self.members[group] += 1
        if self._manifest is None:
            return group
        if (style := self._manifest.style_for_group(group)) is None:
            raise self._known.unknown(group, place)
        # The roll is public, so it tells no more of a member than their ballot does.
        return style.group or style.id

    def describe(self) -> Iterator[str]:
        if not self.matter or not any(self.members):
            return
        counts = (f"{quote(group)} {count:,}" for group, count in sorted(self.members.items()))
        yield f"Members in each group: {'; '.join(counts)}."
        if unnamed := [quote(one) for one in sorted(self.members) if one not in self._known]:
            yield f"These get only the contests that are for everyone: {', '.join(unnamed)}."
        if empty := [quote(one) for one in self._named if one not in self.members]:
            yield f"Nobody is in {', '.join(empty)}, which a ballot names."

    def _only_one(self, text: str | None, place: str) -> str:
        if self._manifest and not self._named:
            return next(iter(self._known.spellings()), "")
        if text is None and self._manifest and len(set(self._known.spellings())) == 1:
            return self._named[0]
        if text is None and not self._named:
            return ""
        if self._named:
            remedy = f"give one, such as {quote(self._named[0])}"
        else:
            remedy = "fill it in, or leave all groups out with --column group="
        raise InputError(f"the member has no group or ballot style; {remedy}", place=place)

    def _spelt(self, text: str, place: str) -> str:
        if text in self._known or not self.matter:
            return self._known.find(text, place)
        if fold(text) not in self._others:
            self._require_plain(text, place)
            self._others[fold(text)] = tidy(text)
        return self._others[fold(text)]

    def _require_plain(self, text: str, place: str) -> None:
        check_id(tidy(text), place)
        affirm = f"If it is a group of its own, add --group {quote(tidy(text))}."
        if _SEVERAL.search(text):
            cause = f"{quote(text)} looks like several groups, and a member is in one. {affirm}"
            raise InputError(cause, place=place)
        seen = (*self._known.spellings(), *self._others.values())
        if like := misspelling_of(text, seen):
            cause = f"{quote(text)} may be misspelt; did you mean {quote(like)}? {affirm}"
            raise InputError(cause, place=place)
        if len(self._others) >= _MOST_UNNAMED:
            cause = f"more than {_MOST_UNNAMED} groups are on no ballot; is this the right column?"
            raise InputError(cause, place=place)
