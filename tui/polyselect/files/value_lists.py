"""The values to predict at or solve for: typed, in a file with one a line, or in a table of samples."""

import math
import re
from collections.abc import Iterable

import numpy as np

from polyselect.core.checks import MAX_ROWS, InputError, as_float, real, shown
from polyselect.core.data.clock import x_values
from polyselect.core.data.labels import Labels
from polyselect.core.data.samples import Samples
from polyselect.core.models.estimates import Unknown
from polyselect.core.numerics.arrays import Floats
from polyselect.files import disk
from polyselect.files.streams import file_opener
from polyselect.files.tables.cells import (
    AmbiguousMark,
    Cell,
    Row,
    decimal_marks,
    is_comment,
    is_missing,
    is_value,
    number,
    quantity,
    tidy,
)
from polyselect.files.tables.column_choice import SERIAL
from polyselect.files.tables.options import Options
from polyselect.files.tables.series import REPLICATE, some_of
from polyselect.files.tables.table import sheet_of

_ID = re.compile(r"|name|label|code|unknown|patient|probe|[eé]chantillon|muestra", re.IGNORECASE)


def values_in(words: Iterable[str], axis: str, labels: Labels) -> Floats:
    """Return the values that the words give. A word that starts with @ names a file of them."""
    values = []
    for word in words:
        if word.startswith("@"):
            values += _one_column(word[1:], _rows_of(word[1:]), axis, labels)
        else:
            values.append(_typed(word, axis, labels))
    return np.array(values)


def unknowns_in(words: Iterable[str], labels: Labels) -> list[Unknown]:
    """Return the samples to solve for. In a table, the readings of one can run along its row, or down several."""
    unknowns = []
    for word in words:
        if word.startswith("@"):
            unknowns += _unknowns_of(word[1:], _of_this_series(word[1:], labels), labels)
        else:
            unknowns.append(Unknown("", [_typed(word, "y", labels)]))
    return unknowns


def unknowns_by_group(words: Iterable[str], samples: Samples) -> dict[str, list[Unknown]] | None:
    """Return each group's own unknowns, or None unless they come in one table that has the groups' column."""
    assert samples.groups
    first, *others = words
    rows = _rows_of(first[1:]) if first.startswith("@") and not others else []
    if not (tables := _split(rows, samples.groups.column)):
        return None
    names, found = (*samples.groups.names, *samples.groups.emptied), dict[str, list[Unknown]]()
    for label, table in tables.items():
        alike = [label] if label in names else [name for name in names if _are_alike(name, label)]
        if len(alike) != 1:
            raise InputError(
                f"{first[1:]}, line {table[1][0]}: there is no group {shown(label)} among {some_of(names)}"
            )
        found.setdefault(alike[0], []).extend(_unknowns_of(first[1:], table, samples.labels))
    return found


def _split(rows: list[Row], column: str) -> dict[str, list[Row]]:
    """Return a table for each label in the column of this name, without that column. With none, there are none."""
    tables: dict[str, list[Row]] = {}
    for at, (line, cells) in enumerate(rows):
        names = [tidy(cell).casefold() for cell in cells]
        if len(names) > 1 and column.casefold() in names:
            place, label = names.index(column.casefold()), ""
            heading = line, [*cells[:place], *cells[place + 1 :]]
            for row_line, row in rows[at + 1 :]:
                label = (tidy(row[place]) if place < len(row) else "") or label  # it is often written once
                tables.setdefault(label, [heading]).append((row_line, [*row[:place], *row[place + 1 :]]))
            break
    return tables


def _are_alike(one: str, other: str) -> bool:
    """A spreadsheet writes 02 as 2, or as 2.0."""
    return one.casefold() == other.casefold() or as_float(one) == as_float(other)


def _of_this_series(name: str, labels: Labels) -> list[Row]:
    """Return the table's rows, but for those that it gives to another series than the one that was fitted."""
    rows = _rows_of(name)
    conditions = [word.removeprefix("--where=").partition("=") for word in labels.source if word.startswith("--where=")]
    for column in dict.fromkeys(column for column, _, _ in conditions):
        wanted = [value for other, _, value in conditions if other == column]
        if tables := _split(rows, column):
            own = [table for label, table in tables.items() if any(_are_alike(label, one) for one in wanted)]
            if not own:
                raise InputError(f"{name} has no sample where {column} is {shown(wanted[0])}")
            rows = [own[0][0], *(row for table in own for row in table[1:])]
    return rows


def _unknowns_of(name: str, rows: list[Row], labels: Labels) -> list[Unknown]:
    if any(len(cells) > 1 for _, cells in rows):
        return _from_table(name, rows, labels)
    return [Unknown("", [value]) for value in _one_column(name, rows, "y", labels)]


def _typed(word: str, axis: str, labels: Labels) -> float:
    if "," in word and not labels.clock:
        raise InputError(f"{shown(word)} holds a comma: write a decimal point, and give several values one by one")
    return _value(word, axis, labels, "point")


def _value(text: str, axis: str, labels: Labels, decimal: str | None) -> float:
    if axis == "x" and labels.clock and re.fullmatch(r"(19|2[01])\d\d", text):
        raise InputError(f"x is a date here: for that year, write {text}-01-01")
    value = None
    if not (axis == "x" and labels.clock):
        unit = quantity(text)[1] if text.endswith("%") else ""
        value = number(text, decimal, unit)
    if value is None and axis == "x":
        value = float(x_values(tidy(text), labels))
    return real(axis, text if value is None or math.isnan(value) else value)


def _rows_of(name: str) -> list[Row]:
    """Return the lines that hold something, without the empty cells that end them."""
    sheet = sheet_of(file_opener(disk.as_path(name), 20 * MAX_ROWS), name, Options())
    rows = []
    for line, cells in sheet.rows_from(1):
        while cells and not tidy(cells[-1]):
            cells = cells[:-1]
        if cells and not is_comment(cells):
            rows.append((line, cells))
    # With no heading to say otherwise, 0,52 is a number and 1 May 2024 a date, and neither is several cells.
    whole: list[Row] = [(line, [sheet.delimiter.join(map(tidy, cells))]) for line, cells in rows]
    has_headings = bool(rows) and len(rows[0][1]) > 1 and not is_value(whole[0][1][0])
    if has_headings and (sheet.delimiter == "," or len(rows) == 1):
        return rows
    is_one_column = sheet.delimiter in (",", " ") and all(is_value(cells[0]) for _, cells in whole[1:1000])
    return whole if is_one_column else rows


def _decimal(cells: list[Cell]) -> str | None:
    if len(marks := decimal_marks(cells[:1000])) == 1:
        return marks.pop()
    return None if any("," in tidy(cell) for cell in cells) else "point"


def _read(cell: Cell, axis: str, labels: Labels, decimal: str | None, place: str) -> float:
    try:
        return _value(tidy(cell), axis, labels, decimal) if isinstance(cell, str) else real(axis, cell)
    except AmbiguousMark:
        raise InputError(f"{place}: {shown(cell)} can be read in two ways: write it without a comma") from None
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _one_column(name: str, rows: list[Row], axis: str, labels: Labels) -> list[float]:
    if wide := next((line for line, cells in rows if len(cells) > 1), None):
        raise InputError(f"{name}, line {wide}: this takes one value on each line")
    if rows and re.fullmatch(r"[^\W\d]\D*", tidy(rows[0][1][0])):
        rows = rows[1:]  # a heading
    if not rows:
        raise InputError(f"{name} holds no values")
    decimal = _decimal([cells[0] for _, cells in rows])
    return [_read(cells[0], axis, labels, decimal, f"{name}, line {line}") for line, cells in rows]


def _from_table(name: str, rows: list[Row], labels: Labels) -> list[Unknown]:
    start = next((at for at, (_, cells) in enumerate(rows) if len(cells) > 1 and any(map(is_value, cells))), None)
    if start is None:
        raise InputError(f"{name} holds no readings")
    while start > 1 and len(rows[start - 1][1]) > 1 and all(map(is_missing, rows[start - 1][1][1:])):
        start -= 1
    width = max(len(cells) for _, cells in rows[max(0, start - 1) :])
    table = [(line, [*cells, *[""] * (width - len(cells))]) for line, cells in rows]
    names = list(map(tidy, table[start - 1][1])) if start and len(rows[start - 1][1]) > 1 else []
    body = table[start:]
    at_id, at_readings = _columns_of(name, names, [[cells[at] for _, cells in body] for at in range(width)], labels)
    decimal = _decimal([cells[at] for _, cells in body for at in at_readings])
    readings: dict[str, list[float]] = {}
    unread: dict[str, str] = {}
    sample = ""
    for line, cells in body:
        sample = f"line {line}" if at_id is None else tidy(cells[at_id]) or sample  # an ID is often written once
        values = readings.setdefault(sample, [])
        for cell in (cells[at] for at in at_readings if not is_missing(cells[at])):
            if isinstance(cell, str) and re.search(r"[<>]|^\D+$", cell):  # as instruments write: n.d., OVRFLW or <0.5
                unread[sample] = f"it reads {shown(tidy(cell))}"
            else:
                values.append(_read(cell, "y", labels, decimal, f"{name}, line {line}"))
    # The mean of the other readings would be biased.
    return [Unknown(key or "(blank)", [] if key in unread else y, unread.get(key)) for key, y in readings.items()]


def _columns_of(name: str, names: list[str], columns: list[list[Cell]], labels: Labels) -> tuple[int | None, list[int]]:
    """Return the column of IDs, if there is one, and those of the readings."""
    filled = [[cell for cell in cells if not is_missing(cell)] for cells in columns]
    numeric = [at for at, cells in enumerate(filled) if 2 * sum(map(_is_a_number, cells)) >= len(cells) > 0]
    if names:  # where most readings are words such as n.d., the heading shows what they are
        stems = {_stem(names[at]) for at in numeric} - {""} | {labels.y.casefold()}
        numeric = [at for at, cells in enumerate(filled) if at in numeric or (cells and _stem(names[at]) in stems)]
    texts = [at for at, cells in enumerate(filled) if cells and at not in numeric]
    named = [at for at, one in enumerate(names) if filled[at] and (SERIAL.fullmatch(one) or _ID.fullmatch(one))]
    at_id = next(iter([at for at in named if at in texts] + named + texts), None)
    if at_id is None and not names and all(re.fullmatch("[0-9]+", tidy(cell)) for cell in filled[0]):
        if all(re.fullmatch("[0-9]+", tidy(cell)) for at in numeric for cell in filled[at]):
            raise InputError(f"{name}: its first column may be IDs or readings: add a line of headings, such as id,y")
        at_id = 0
    numeric = [at for at in numeric if at != at_id and at not in named]
    if names and len(numeric) > 1:
        like_y = [at for at in numeric if labels.y.casefold() == _stem(names[at]) or labels.y == names[at]]
        numeric = (
            like_y or [at for at in numeric if not (REPLICATE.fullmatch(names[at]) and len(numeric) == 2)] or numeric
        )
        if len({_stem(names[at]) for at in numeric}) > 1:
            found = ", ".join(shown(names[at]) for at in numeric[:6])
            raise InputError(
                f"{name}: which of {found} are readings? Name those {shown(labels.y)}, or alike with a number"
            )
    if not numeric:
        raise InputError(f"{name} holds no readings")
    return at_id, numeric


def _is_a_number(cell: Cell) -> bool:
    return number(cell, "point", "%") is not None


def _stem(name: str) -> str:
    """Return what the names of repeated readings share, as "od" is for "OD 1" and "OD_b"."""
    return re.sub(r"([ _.#-]*[0-9]+|(^|[ _.-])[a-z])$", "", name.casefold())
