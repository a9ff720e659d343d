"""Reading rows cell by cell, where numpy cannot read them whole."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from polyselect.core.checks import InputError, shown
from polyselect.core.numerics.arrays import Floats
from polyselect.files.tables.cells import AmbiguousMark, Cell, Row, is_comment, is_missing, number, tidy
from polyselect.files.tables.layout import Column, Layout
from polyselect.files.tables.options import OptionNeeded


class Field(NamedTuple):
    column: Column
    parse: Callable[[Cell], float | None]
    expected: str = "a number"


class RowReader:
    """Counts the rows it leaves out, and names the place of anything wrong."""

    def __init__(self, name: str, layout: Layout, delimiter: str, fields: list[Field]) -> None:
        self._name, self._width, self._delimiter = name, len(layout.columns), delimiter
        self._fields, self._first_clean_line = fields, layout.first_clean_line
        self.missing = self.comments = 0

    def read(self, rows: Iterator[Row]) -> Floats:
        """A missing value is nan."""
        kept = []
        for line, cells in rows:
            if not any(cell != "" and (not isinstance(cell, str) or tidy(cell)) for cell in cells):
                continue
            if is_comment(cells):
                self.comments += 1
                continue
            if len(cells) != self._width:
                cells = self._evened(line, cells)
            values = [self._value(line, field, cells[field.column.position]) for field in self._fields]
            if None in values:
                self.missing += 1
            kept.append(values)
        return np.array(kept, float).reshape(-1, len(self._fields))

    def _evened(self, line: int, cells: list[Cell]) -> list[Cell]:
        """Pad a short row, unless its cells could have slid into the wrong columns."""
        extra = cells[self._width : self._width + 1]
        split = self._delimiter in (",", " ") and any(number(cell, "point") is not None for cell in extra)
        gap = self._delimiter == " " and 1 < len(cells) < self._width and number(cells[0], "point") is not None
        if split or gap:
            raise InputError(
                f"{self._name}, line {line}: {len(cells)} cells where the table has {self._width} columns"
                + (", perhaps from a comma inside a number" if split and self._delimiter == "," else "")
            )
        return cells + [""] * (self._width - len(cells))

    def _value(self, line: int, field: Field, cell: Cell) -> float | None:
        try:
            value = field.parse(cell)
        except AmbiguousMark:
            raise OptionNeeded(
                f"{self._quoted(line, field, cell)} may have a decimal mark or a thousands separator: "
                "use --decimal point or --decimal comma"
            ) from None
        if (value is not None and math.isfinite(value)) or is_missing(cell):
            return value
        problem, clean = f"{self._quoted(line, field, cell)} is not {field.expected}", self._first_clean_line
        if line < clean:
            raise OptionNeeded(f"{problem}. If the data starts on line {clean}, use --skip {clean - 1}")
        if field.column.position == 0 and self._delimiter:
            raise InputError(f"{problem}. To leave the line out, start it with #")
        raise InputError(problem)

    def _quoted(self, line: int, field: Field, cell: Cell) -> str:
        column = field.column
        title = f" ({column.title})" if column.name else ""
        return f"{self._name}, line {line}, column {column.position + 1}{title}: {shown(cell)}"
