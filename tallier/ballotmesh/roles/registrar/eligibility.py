"""Which rows of a list get a vote. Where the list casts doubt on that, the registrar must say."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from ballotmesh.model.imports.rows import Row
from ballotmesh.protocol.roll.scope import RollScope
from ballotmesh.roles.registrar.columns import (
    Columns,
    Named,
    Role,
    advice,
    column_headed,
    fold_label,
)
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import fold, quote

# Members who differ in one of these columns may differ in their right to vote.
_STATUS_HEADING = re.compile(
    "(member|membership|voting|voter)?(status|standing)|membership(state|enabled)"
    "|(is)?(active|inactive|lapsed|expired|suspended|archived|resigned|deceased|eligible)"
    "(member|tovote)?|(can|may)vote|voting(member|rights?)?|(in)?goodstanding"
)
_PAID_HEADING = re.compile("(dues|fees?|subs|subscription)?paid(up)?")
_UNPAID = re.compile("no?|false|0", re.IGNORECASE)
# In a column of any heading.
_LAPSED = re.compile(
    "(lapsed|inactive|expired|suspended|resigned|deceased|expelled|cancell?ed|former|unpaid"
    "|ineligible|non.?voting)( member)?",
    re.IGNORECASE,
)
# Not three zeros, which may be a thousand.
_ZERO_DECIMALS = re.compile(r"[.,](0{1,2}|0{4,})$")
_VALUES_SHOWN = 8


@dataclass(frozen=True)
class ListOptions:
    """What the registrar says about a list."""

    columns: Named = field(default_factory=dict)
    # A row is taken only if it has one of the values under each of these headings.
    only: Mapping[str, Sequence[str]] = field(default_factory=dict)
    any_status: bool = False
    ignore_weights: bool = False
    # Groups that are rightly spelt, though no ballot names them.
    groups: Sequence[str] = ()
    # "." or ",". Without it, the weights themselves must show which.
    decimal_mark: str = ""
    round_to: Decimal | None = None
    accept_rare_weights: bool = False
    # Otherwise, members who all have the same weight get one vote each.
    keep_equal_weights: bool = False
    # For members with none of their own. Without it, the ballot's main one.
    language: str = ""


class Eligibility:
    def __init__(
        self, header: Row, columns: Columns, options: ListOptions, scope: RollScope
    ) -> None:
        self._header, self._options, self._scope = header, options, scope
        self._wanted: dict[int, set[str]] = {}
        for heading, values in options.only.items():
            self._wanted.setdefault(column_headed(header, heading), set()).update(map(fold, values))
        self._unseen = {(at, value) for at, values in self._wanted.items() for value in values}
        personal = {at for role in (Role.NUMBER, Role.NAME) for at in columns.by_role[role]}
        labels = {
            at: fold_label(cell)
            for at, cell in enumerate(header.cells)
            if not (options.any_status or at in self._wanted or at in personal)
        }
        self._statuses = {
            at: Counter[str]() for at, label in labels.items() if _STATUS_HEADING.fullmatch(label)
        }
        self._patterns = {
            at: _UNPAID if _PAID_HEADING.fullmatch(label) else _LAPSED
            for at, label in labels.items()
        }
        # The first row of each column that marks a member as lapsed.
        self._lapsed: dict[int, Row] = {}
        # The first row with each of a column's first two weights.
        self._weights: dict[int, dict[str, Row]] = {at: {} for at in columns.weights}
        self._left_out = 0

    @property
    def filtered_columns(self) -> list[int]:
        return list(self._wanted)

    @property
    def has_weights(self) -> bool:
        """After the last row: whether the members' votes are to be weighed."""
        if self._options.ignore_weights or not self._weights:
            return False
        return self._options.keep_equal_weights or any(self._unequal_weights())

    def admits(self, row: Row) -> bool:
        found = [(at, fold(row.cell(at))) for at in self._wanted]
        self._unseen.difference_update(found)
        if not all(value in self._wanted[at] for at, value in found):
            self._left_out += 1
            return False
        for at, counts in self._statuses.items():
            if (value := fold(row.cell(at))) in counts or len(counts) <= _VALUES_SHOWN:
                counts[value] += 1
        for at, cell in enumerate(row.cells):
            if at in self._patterns and self._patterns[at].fullmatch(cell):
                self._lapsed.setdefault(at, row)
        for at, weights in self._weights.items():
            if len(weights) < 2:
                weights.setdefault(_ZERO_DECIMALS.sub("", row.cell(at)) or "1", row)
        return True

    def conclude(self) -> Iterator[str]:
        """After the last row: the notices, or a refusal that names every doubt."""
        for at, value in sorted(self._unseen):
            cause = f"no row has {quote(value)} under {self._heading(at)}; check --only"
            raise InputError(cause)
        doubts = list(self._status_doubts())
        if unequal := list(self._unequal_weights()):
            if self._options.ignore_weights:
                yield "The members' weights were ignored: each has one vote."
            elif not self._scope.suite.takes_weights:
                remedy = (
                    "To weigh them, the officer must choose --suite p256: in a new election, or "
                    "with `ballotmesh panel --again` for a meeting."
                )
                doubts += [*unequal, f"{remedy} If one vote each is right, add --ignore-weights."]
            elif why := self._scope.why_no_weights:
                doubts += [*unequal, f"{why}. If one vote each is right, add --ignore-weights."]
            elif len(self._weights) > 1:
                headings = " or ".join(map(self._heading, self._weights))
                doubts += [*unequal, f"{headings} could be the weight; {advice(Role.WEIGHT)}."]
        if doubts:
            raise InputError("\n".join(["not every row may have the same vote:", *doubts]))
        if self._wanted:
            yield f"Rows left out by --only: {self._left_out:,}."

    def _status_doubts(self) -> Iterator[str]:
        doubtful = {}
        for at, row in self._lapsed.items():
            doubtful[at] = f"{quote(row.cell(at))} in {row.place()}"
        for at, counts in self._statuses.items():
            if len(counts) > 1:
                shown = [f"{quote(text)} ({n:,})" for text, n in counts.most_common(_VALUES_SHOWN)]
                doubtful[at] = ", ".join(shown) + (", ..." if len(counts) > len(shown) else "")
        for at, values in doubtful.items():
            yield f"  {self._heading(at)} has {values}"
        if doubtful:
            heading = self._header.cell(next(iter(doubtful)))
            yield (
                f'Give --only "{heading}=VALUE" for each value that may vote, or --any-status if'
                " these make no difference."
            )

    def _unequal_weights(self) -> Iterator[str]:
        for at, weights in self._weights.items():
            if len(weights) > 1:
                rows = (f"{quote(weight)} in {row.place()}" for weight, row in weights.items())
                yield f"  {self._heading(at)} is {', but '.join(rows)}"

    def _heading(self, column: int) -> str:
        return quote(self._header.cell(column))
