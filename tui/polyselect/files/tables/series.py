"""Tables that hold several series: picking one with --where, labelling them with --by, and asking which is meant."""

import re
from typing import NamedTuple

import numpy as np

from polyselect.core.checks import InputError, as_float, shown
from polyselect.core.data.groups import Groups
from polyselect.core.numerics.arrays import Floats, Ints
from polyselect.files.tables.cells import HEAD_ROWS, Cell, tidy
from polyselect.files.tables.column_choice import SERIAL, Choice, column_named, reference
from polyselect.files.tables.layout import Column
from polyselect.files.tables.options import OptionNeeded, Options

_BLANK = "(blank)"
REPLICATE = re.compile(r"(rep(licate|eat)?|trial|reading|injection)s?[ _.]?(no|nr|#|id)?\.?", re.IGNORECASE)
_GROUPING = re.compile(r"(group|batch|sensor|station|site|channel|series|plot|lot|patient|day)s?", re.IGNORECASE)


class SeveralSeries(OptionNeeded):
    pass


class Condition(NamedTuple):
    column: Column
    values: list[str]  # any of which will do

    def holds(self, cell: Cell) -> bool:
        text = _label(cell)
        return any(text == _label(value) or as_float(text) == as_float(value) for value in self.values)


class Labeller:
    """Gives each different label in a column a code."""

    def __init__(self, column: Column, columns: list[Column]) -> None:
        self.column, self._title = column, reference(columns, column)
        self._codes: dict[str, int] = {}

    def code(self, cell: Cell) -> int:
        return self._codes.setdefault(_label(cell), len(self._codes))

    def groups(self, codes: Floats) -> Groups:
        return Groups.of(self._title, list(self._codes), codes.astype(np.intp))


def _label(cell: Cell) -> str:
    return " ".join(tidy(cell).split()) or _BLANK


def conditions_in(columns: list[Column], options: Options, name: str) -> list[Condition]:
    conditions: dict[int, Condition] = {}
    for word in options.each("where"):
        if "=" not in word:
            raise InputError(f"--where takes COLUMN=VALUE, not {shown(word)}")
        with_a_sign = [column.name for column in columns if "=" in column.name and word.startswith(f"{column.name}=")]
        title = with_a_sign[0] if with_a_sign else word.partition("=")[0]
        column = column_named(columns, name, "where", title)
        conditions.setdefault(column.position, Condition(column, [])).values.append(word[len(title) + 1 :])
    return list(conditions.values())


def no_such_rows(conditions: list[Condition], name: str) -> InputError:
    asked = " and ".join(f"{one.column.title} is {' or '.join(map(shown, one.values))}" for one in conditions)
    column = next((one.column for one in conditions if not any(map(one.holds, one.column.sample))), None)
    if column is None:
        return OptionNeeded(f"{name} has no row of data where {asked}")
    labels = list(dict.fromkeys(map(_label, column.sample)))
    return OptionNeeded(f"{name} has no row where {asked}: {column.title} holds {some_of(labels)}")


def some_of(names: list[str] | tuple[str, ...]) -> str:
    return ", ".join(map(shown, names[:5])) + (", ..." if len(names) > 5 else "")


def labellers_for(columns: list[Column], choice: Choice, options: Options, name: str) -> list[Labeller]:
    """Return the column of --by, or else those that might divide the rows into groups."""
    if options.by is not None:
        column = column_named(columns, name, "by", str(options.by))
        if column in choice.roles.values():
            raise InputError(f"{column.title} cannot both be fitted and name the groups")
        return [Labeller(column, columns)]
    if len(options.each("y")) > 1:
        return []
    candidates = [column for column in columns if column not in choice.roles.values() and _may_label(column)]
    candidates.sort(key=lambda column: len(set(column.sample)) == 1)
    return [Labeller(column, columns) for column in candidates[: 8 if choice.guessed else 2]]


def _may_label(column: Column) -> bool:
    is_named_so = any(pattern.fullmatch(column.name) for pattern in (SERIAL, REPLICATE, _GROUPING))
    if column.kind != "text" and not (is_named_so and column.kind != "empty"):
        return False
    return len(set(column.sample)) <= len(column.sample) / 2 or len(column.sample) > HEAD_ROWS / 2


def check_one_series(x: Floats, candidates: list[Groups], name: str) -> None:
    """Raise OptionNeeded if labels divide the rows into series that each run over much the same values of x."""
    candidates = [groups for groups in candidates if 1 < len(groups.names) <= len(x) / 3]
    if not candidates:
        return
    levels = np.unique(x, return_inverse=True)[1]
    rows, found = np.arange(len(x)), dict[str, Groups]()
    while splitting := [one for one in candidates if _splits(levels[rows], one.codes[rows])]:
        groups = splitting[0]
        sizes = np.bincount(groups.codes[rows])
        first = int(np.argmax(2 * sizes >= sizes.max()))  # that is not a scrap
        found[f"{groups.column}={groups.names[first]}"] = groups
        rows = rows[groups.codes[rows] == first]
    if not found:
        return
    groups = next(iter(found.values()))
    offers = [
        (Options(where=tuple(found)), "for one series"),
        (Options(by=groups.column), "for a fit of each"),
        (Options(pool=True), "for one fit of all"),
    ]
    if REPLICATE.fullmatch(groups.column):
        offers.reverse()
    series = f"{len(groups.names):,} series"
    raise SeveralSeries(
        f"{name}: {shown(groups.column)} splits the rows into {series} ({some_of(groups.names)})", dict(offers)
    )


def _splits(levels: Ints, codes: Ints) -> bool:
    """Return whether most values of x occur under several labels, and a label has several values of x."""
    pairs = len(np.unique(levels * (codes.max() + 1) + codes))
    return pairs >= 1.8 * len(np.unique(levels)) and pairs >= 3 * len(np.unique(codes))
