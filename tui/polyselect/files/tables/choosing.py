"""Which columns of a table are x, y, and sigma or weights."""

from __future__ import annotations

from polyselect.core.checks import InputError, shown
from polyselect.core.data.samples import WEIGHT_RULES
from polyselect.files.tables.layout import Column
from polyselect.files.tables.options import OptionNeeded, Options

_WHY_UNUSED = {"text": " (text)", "empty": " (empty)", "index": " (taken for row numbers)"}
_MOST_LISTED = 6


def choose(columns: list[Column], options: Options, name: str) -> dict[str, Column]:
    """The columns for x and y, and for sigma or weights if the options name one."""
    asked = {"x": options.x, "y": options.y, "sigma": options.sigma, "weights": options.weights}
    if options.weights in WEIGHT_RULES:
        del asked["weights"]
    chosen = {role: _named(columns, name, role, str(wanted)) for role, wanted in asked.items() if wanted is not None}
    free = _free_columns(columns, chosen)
    for role in ("x", "y"):
        if role not in chosen and (named := _named_for(role, free)):
            chosen[role] = named
            free.remove(named)
    for role in ("x", "y"):
        if role not in chosen:
            fitting = [column for column in free if role == "x" or column.kind == "number"]
            chosen[role] = fitting[0] if fitting else _last_resort(columns, name, role, chosen)
            free = [column for column in free if column is not chosen[role]]
    if options.x is None:
        _refuse_a_doubtful_index(columns, name, chosen["x"])
    if chosen["x"] is chosen["y"]:
        raise InputError(f"x and y are both {chosen['x'].title}")
    return {role: chosen[role] for role in asked if role in chosen}


def _free_columns(columns: list[Column], chosen: dict[str, Column]) -> list[Column]:
    """Those that could still be x or y, in order of preference."""
    free = [c for c in columns if c.kind in ("number", "date") and c not in chosen.values()]
    free = [column for column in free if column.name.lower() != "sigma"]
    if sum(column.kind == "number" for column in free) == 1 and "y" not in chosen:
        free.sort(key=lambda column: column.kind != "date")  # a date can only be x, wherever it stands
    return free


def _named_for(role: str, columns: list[Column]) -> Column | None:
    matches = [column for column in columns if column.name.lower() == role]
    return min(matches, key=lambda column: column.name != role, default=None)


def _refuse_a_doubtful_index(columns: list[Column], name: str, x: Column) -> None:
    index = next((column for column in columns if column.kind == "index"), None)
    if index and not index.whole and x.name.lower() != "x":
        raise OptionNeeded(
            f"{name} starts with an unnamed column that is not row numbers: "
            f"use --x {index.position + 1} if it is x, or else --x {x.position + 1}"
        )


def _last_resort(columns: list[Column], name: str, role: str, chosen: dict[str, Column]) -> Column:
    """A column of text, so that reading it reports the first bad cell."""
    rest = [column for column in columns if column not in chosen.values()]
    if index := next((column for column in rest if column.kind == "index"), None):
        raise OptionNeeded(
            f"{name} has one column of numbers besides {index.title}, which looks like row numbers: "
            f"if it is x, use --x {index.position + 1}"
        )
    if not (texts := [column for column in rest if column.kind == "text"]):
        raise InputError(f"{name} has no column of numbers left for {role}")
    return texts[-1]


def _named(columns: list[Column], name: str, role: str, wanted: str) -> Column:
    folded = [column for column in columns if column.name and column.name.casefold() == wanted.strip().casefold()]
    matches = [column for column in folded if column.name == wanted] or folded
    if len(matches) > 1:
        raise OptionNeeded(f"{name} has several columns named {shown(wanted)}: give --{role} a number")
    if matches:
        return matches[0]
    if wanted.isdecimal() and 0 < int(wanted[:9]) <= len(columns):
        return columns[int(wanted) - 1]
    listed = ", ".join(column.title for column in columns[:12]) + (", ..." if len(columns) > 12 else "")
    raise OptionNeeded(f"{name} has no column {shown(wanted)} for --{role}: it has {listed}")


def unused_text(columns: list[Column], used: list[Column]) -> str:
    """Every column passed over, so that a wrong choice can be seen."""
    unused = [c.title + _WHY_UNUSED.get(c.kind, "") for c in columns if c not in used and (c.name or c.sample)]
    return ", ".join(unused[:_MOST_LISTED]) + (", ..." if len(unused) > _MOST_LISTED else "")
