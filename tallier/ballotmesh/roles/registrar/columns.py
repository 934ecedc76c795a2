"""Which columns of a list hold a member's number, name and addresses."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum

from ballotmesh.model.imports.rows import Row
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import Names, fold, fold_heading, quote, suggestion, tidy


class Role(StrEnum):
    """What the registrar can say that a column holds."""

    NUMBER = "number"
    NAME = "name"
    EMAIL = "email"
    ADDRESS = "address"
    GROUP = "group"
    STYLE = "style"
    WEIGHT = "weight"
    LANGUAGE = "language"


# The headings that the registrar gave for a role. With none, no column has that role.
Named = Mapping[Role, Sequence[str]]

# The patterns match headings as `fold_label` leaves them. Each role has English ones first, and
# then German, French and Spanish ones, for a list that has none of those.
_ID = "(id|no|number)"
# The first of these that a list has tells its members apart.
_MEMBER_NUMBERS = (f"member(ship)?{_ID}", _ID)
# Failing those, the first of these does, for the members who have one.
_OTHER_NUMBERS = (
    f"(student|staff|employee|voter|elector|unique|matriculation){_ID}",
    # A "contact number" is a telephone's.
    "(user|contact)id",
    "login|username",
    "mitglied(s|er)?(nummer|nr)|(num[eé]ro|n[°o])(d'|de)?(adh[eé]rent|membre)"
    "|(n[uú]mero|n[°o])(de)?soci[oa]",
)
_FULL_NAME = ("(full|member|voter|student)?name", "nom|nombre")
_FIRST_NAME = ("(first|given|fore)names?|first", "vornamen?|pr[eé]noms?")
_MIDDLE_NAME = ("middle(names?|initials?)",)
_LAST_NAME = ("(last|family|sur)name|last", "(nach|familien)name|nomdefamille|apellidos?")
_SUFFIX = ("(name)?suffix",)
_MAIN_EMAIL = "(primary)?email(address)?1?"
_EMAIL_KINDS = "primary|secondary|alternate|alternative|other|home|work|personal|contact"
_EMAIL = rf"({_EMAIL_KINDS})?email(address)?\d?(value)?"
_FOREIGN_EMAIL = "e?mailadresse|courriel|adresse(e?mail|courriel)|correo(electr[oó]nico)?"
_STYLE = "(ballot)?style"
_GROUP = "(member|membership|voter|voting)?group"
_WEIGHT = (
    "(vote|voting)?weight|(numberof|noof)?(votes|shares)(held|owned)?|shareholding|votingpower"
)
# The first column that fits the first of these that any fits.
_LANGUAGES = (
    "(preferred|correspondence|communication|contact|mailing|letter|ballot)lang(uage)?"
    "|languagepreference|korrespondenzsprache",
    "(member|primary|main|first)?(lang(uage)?s?|locale)(code|tag)?|idioma|lengua|langue|sprache",
)
_ADDRESS_KINDS = ("", "postal", "mailing", "home")
_HOUSE = "(house|street)(no|number)"
_STREET = r"(street|supplemental)?address(line)?\d?|street(name)?\d?"
_PLACE = "(city|town){1,2}|posttown|suburb|(county|state|province){1,2}"
_POSTCODE = "(post(al)?code|zip(code)?){1,2}"
_COUNTRY = "country(name)?"
# The street, the house's number, the place and the country.
_ADDRESSES = (
    (_STREET, _HOUSE, f"{_PLACE}|{_POSTCODE}", _COUNTRY),
    (
        r"strasse(,|und)?((haus)?(nummer|nr))?|anschrift|adresse\d?|rue|direcci[oó]n|calle",
        "haus(nummer|nr)",
        "(plz|postleitzahl|(wohn)?ort|stadt){1,2}|codepostal|ville|c[oó]digopostal|localidad|ciudad",
        "land|pays|pa[ií]s",
    ),
)
# These mark the header. A word such as "town" or "votes" may as well be in a member's row.
_IN_HEADER = re.compile(
    "|".join(
        (
            *(*_MEMBER_NUMBERS, *_OTHER_NUMBERS, *_FULL_NAME, *_FIRST_NAME, *_LAST_NAME),
            *(_EMAIL, _FOREIGN_EMAIL, _STYLE, "(postal)?address"),
        )
    )
)


def fold_label(text: str) -> str:
    """Equal for "Member no.", "member_no" and "MemberNo"."""
    return re.sub(r"[ .:*/()]", "", fold_heading(text)).replace("#", "no")


def header_words(named: Named) -> Names[str]:
    """The headings by which the header is told from the rows around it."""
    given = {fold_label(heading) for headings in named.values() for heading in headings}
    usual = (Role.NUMBER, Role.NAME, Role.EMAIL)

    def folding(text: str) -> str:
        label = fold_label(text)
        return Role.NAME if label in given or _IN_HEADER.fullmatch(label) else label

    return Names("a heading", [(role.value, role.value, role.value) for role in usual], folding)


def column_headed(header: Row, heading: str) -> int:
    found = [at for at, cell in enumerate(header.cells) if fold_label(cell) == fold_label(heading)]
    if not found:
        cause = f"no column is headed {quote(heading)}{suggestion(heading, header.cells)}"
        raise InputError(cause, place=header.place())
    if len(found) > 1:
        cause = f"{quote(heading)} repeats the heading in {header.place(found[0])}; rename one"
        raise InputError(cause, place=header.place(found[1]))
    return found[0]


class Columns:
    """Columns are counted from 0. One that the list lacks is None."""

    def __init__(self, header: Row, named: Named, with_groups: bool = True) -> None:
        self._header = header
        self._named = {
            role: [column_headed(header, heading) for heading in headings]
            for role, headings in named.items()
        }
        taken = {at for role in named if role is not Role.NUMBER for at in self._named[role]}
        self._labels = {
            at: fold_label(cell) for at, cell in enumerate(header.cells) if at not in taken
        }
        self.number = self._single(Role.NUMBER, *_MEMBER_NUMBERS)
        self.all_have_numbers = self.number is not None
        if self.number is None:
            self.number = self._single(Role.NUMBER, *_OTHER_NUMBERS)
        # A ballot style is a group by another name.
        style = None if Role.GROUP in named else self._single(Role.STYLE, _STYLE)
        group = self._single(Role.GROUP, _GROUP) if with_groups and style is None else None
        self.group = group if style is None else style
        self.weights = self._named.get(Role.WEIGHT, self._matching(_WEIGHT))
        self.language = self._find_language()
        main = self._matching(_MAIN_EMAIL)
        others = [at for at in self._matching(_EMAIL) if at not in main]
        self.emails = self._named.get(Role.EMAIL, main + others or self._matching(_FOREIGN_EMAIL))
        self._full, self._first, self._middle, self._last, self._suffix = (
            None if Role.NAME in named else self._single(Role.NAME, *patterns)
            for patterns in (_FULL_NAME, _FIRST_NAME, _MIDDLE_NAME, _LAST_NAME, _SUFFIX)
        )
        parts = (self._full, self._first, self._middle, self._last, self._suffix)
        self.names = self._named.get(Role.NAME, [at for at in parts if at is not None])
        self._address_lines = self._find_address()
        if self.number is None and not self.names and not self.emails:
            cause = f"no column is headed 'number', 'name' or 'email'; {advice(Role.NAME)}"
            raise InputError(cause, place=header.place())
        self.by_role = {
            Role.NUMBER: [] if self.number is None else [self.number],
            Role.NAME: self.names,
            Role.EMAIL: self.emails,
            Role.ADDRESS: [at for line in self._address_lines for at in line],
            Role.GROUP: [] if group is None else [group],
            Role.STYLE: [] if style is None else [style],
            Role.WEIGHT: self.weights,
            Role.LANGUAGE: [] if self.language is None else [self.language],
        }

    def name(self, row: Row) -> str:
        if Role.NAME in self._named:
            return _joined(row, self.names)
        full = row.cell(self._full)
        if full and self._first is not None and self._last is not None:
            return tidy(full)
        # Beside "Surname" alone, or "First name" alone, "Name" may be the other half or the whole.
        before, after = (self._first, self._middle), (self._middle, self._last, self._suffix)
        if self._last is None:
            parts = [*before, self._full, self._suffix]
        else:
            parts = [self._first, self._full, *after]
        return _joined(
            row, [at for at in parts if at == self._full or not _is_part(row.cell(at), full)]
        )

    def address(self, row: Row) -> str:
        lines: list[str] = []
        for columns in self._address_lines:
            # "Address" may be whole already, with the town in a column of its own for sorting.
            said = {fold(part) for line in lines for part in line.split(",")}
            cells = (cell for at in columns if fold(cell := row.cell(at)) not in said)
            lines += filter(None, map(tidy, " ".join(cells).splitlines()))
        return "\n".join(lines)

    def describe(self, also_read: Collection[int]) -> Iterator[str]:
        def listed(columns: Collection[int]) -> str:
            return ", ".join(quote(self._header.cell(at)) for at in columns)

        roles = [f"{role} from {listed(ats)}" for role, ats in self.by_role.items() if ats]
        yield f"Read: {'; '.join(roles)}."
        read = {*also_read, *(at for columns in self.by_role.values() for at in columns)}
        if others := [at for at, cell in enumerate(self._header.cells) if cell and at not in read]:
            yield f"Only copied to the mail merge: {listed(others)}."

    def _matching(self, pattern: str) -> list[int]:
        return [at for at, label in self._labels.items() if re.fullmatch(pattern, label)]

    def _single(self, role: Role, *patterns: str) -> int | None:
        """The column that was named, or else the one that fits the first pattern that any fits."""
        if role in self._named:
            if len(self._named[role]) > 1:
                raise InputError(f"only one column can be the {role}")
            return next(iter(self._named[role]), None)
        for found in filter(None, map(self._matching, patterns)):
            self._require_one(role, found)
            return found[0]
        return None

    def _require_one(self, role: Role, found: Sequence[int]) -> None:
        if len(found) > 1:
            first, second = (quote(self._header.cell(at)) for at in found[:2])
            cause = f"{first} and {second} could both be the {role}; {advice(role)}"
            raise InputError(cause, place=self._header.place(found[1]))

    def _find_language(self) -> int | None:
        """Two that fit stop nothing, since no vote depends on it."""
        if Role.LANGUAGE in self._named:
            return self._single(Role.LANGUAGE)
        return next((at for pattern in _LANGUAGES for at in self._matching(pattern)), None)

    def _find_address(self) -> list[list[int]]:
        """The columns that make up each line."""
        if Role.ADDRESS in self._named:
            return [[at] for at in self._named[Role.ADDRESS]]
        return next(filter(None, (self._address_by(*patterns) for patterns in _ADDRESSES)), [])

    def _address_by(self, street: str, *others: str) -> list[list[int]]:
        streets = {
            kind: found for kind in _ADDRESS_KINDS if (found := self._matching(f"{kind}({street})"))
        }
        if not streets:
            return []
        self._require_one(Role.ADDRESS, [found[0] for found in streets.values()])
        [(kind, (first, *more))] = streets.items()
        house, place, country = (self._matching(f"({kind})?({pattern})") for pattern in others)
        # Anywhere else, "Nr." may be the member's.
        house += [at for at in self._matching("nr|n[uú]mero") if at == first + 1]
        # The list's own order says whether the house's number and the postcode come first.
        return [sorted([*house, first]), *([at] for at in more), place, country]


def advice(role: Role) -> str:
    return f'name the column with --column "{role}=HEADING"'


def _joined(row: Row, columns: Sequence[int | None]) -> str:
    return tidy(" ".join(map(row.cell, columns)))


def _is_part(part: str, name: str) -> bool:
    words, whole = (fold(text).replace(",", " ").split() for text in (part, name))
    return len(words) < len(whole) and set(words) <= set(whole)
