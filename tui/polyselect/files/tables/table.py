"""A table from its bytes to data, with a note on what was used."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from polyselect.core.checks import MAX_ROWS, InputError, one_of, shown, whole
from polyselect.core.data.samples import WEIGHT_RULES, Data, Labels
from polyselect.core.numerics.arrays import Floats
from polyselect.files.tables.cells import decimal_marks, number
from polyselect.files.tables.choosing import choose, unused_text
from polyselect.files.tables.layout import Column, find_layout
from polyselect.files.tables.options import Options
from polyselect.files.tables.rows import Field, RowReader
from polyselect.files.tables.text import TextSheet, decode
from polyselect.files.tables.times import on_a_clock, time_fields

if TYPE_CHECKING:
    from polyselect.files.tables.workbook import WorkbookSheet

_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected workbook: save it as plain xlsx or CSV",
    b"\x1f\x8b": "compressed: unpack it, or pipe it in with zcat and -",
}


class Table:
    """A table whose layout is known. `read` takes the chosen columns from it."""

    def __init__(self, raw: bytes, name: str, options: Options) -> None:
        skip = whole("skip", options.skip or 0, 0, MAX_ROWS)
        for signature, kind in _UNREADABLE.items():
            if raw.startswith(signature):
                raise InputError(f"{name} is {kind}")
        self._sheet: TextSheet | WorkbookSheet
        if raw.startswith(b"PK\x03\x04"):
            from polyselect.files.tables import workbook

            self._sheet = workbook.WorkbookSheet(raw, name, options, skip)
        elif options.sheet is not None:
            raise InputError(f"--sheet is for workbooks, and {name} is text")
        else:
            self._sheet = TextSheet(decode(raw, name, options.encoding), name, options, skip)
        self.name = ", ".join(filter(None, [name, self._sheet.remark]))
        self.layout = find_layout(self._sheet.head, self.name, self._sheet.delimiter, self._sheet.quoted)

    def choose(self, options: Options) -> dict[str, Column]:
        return choose(self.layout.columns, options, self.name)

    def reference(self, position: int) -> str:
        """How an option names this column: by its name if that is enough, or else by number."""
        name = self.layout.columns[position].name
        unique = name and name not in WEIGHT_RULES and [column.name for column in self.layout.columns].count(name) == 1
        return name if unique else str(position + 1)

    def read(self, options: Options) -> Data:
        chosen = self.choose(options)
        times = time_fields(chosen["x"], self.layout.columns, options.dates, self.name)
        numbers = {role: column for role, column in chosen.items() if not (role == "x" and times)}
        decimals = {role: self._decimal(column, options) for role, column in numbers.items()}
        fields = times + [Field(column, partial(number, decimal=decimals[role])) for role, column in numbers.items()]
        one_mark = len(set(decimals.values())) == 1 and not times
        table, reader = self._values(fields, decimals["y"] if one_mark else None)
        complete = ~np.isnan(table).any(axis=0)
        if reader.missing:
            table = table[:, complete]
        values = dict(zip(numbers, table[len(times) :], strict=True))
        titles, clock = {role: column.title for role, column in chosen.items()}, ""
        if times:
            values["x"], clock, unit = on_a_clock(table[: len(times)].sum(axis=0), chosen["x"], self.name)
            titles["x"] = f"{' and '.join(field.column.title for field in times)} ({unit})"
        thousands = [remark for role, column in numbers.items() for remark in _thousands(column, decimals[role])]
        note = self._note(len(values["x"]), titles, reader, thousands[:1], [field.column for field in fields])
        return Data(
            values["x"],
            values["y"],
            noise=options.noise,
            sigma=values.get("sigma"),
            weights=values.get("weights", options.weights),
            labels=Labels(chosen["x"].name or "x", chosen["y"].name or "y", clock, note=note),
            numbers=np.flatnonzero(complete) + 1 if reader.missing else None,
        )

    def _values(self, fields: list[Field], decimal: str | None) -> tuple[Floats, RowReader]:
        """A row for each field. With one `decimal` mark for all, plain stretches are read in bulk."""
        layout = self.layout
        reader = RowReader(self.name, layout, self._sheet.delimiter, fields)
        positions = [field.column.position for field in fields]
        parts = self._sheet.body(layout.first_line, positions, len(layout.columns), decimal, reader.read)
        table = np.concatenate(list(parts)).T
        if table.shape[1] == reader.missing:
            titles = ", ".join(field.column.title for field in fields)
            raise InputError(f"{self.name} has no row with values in all of {titles}")
        return table, reader

    def _note(
        self, rows: int, titles: dict[str, str], reader: RowReader, remarks: list[str], used: list[Column]
    ) -> str:
        roles = ", ".join(f"{role} = {title}" for role, title in titles.items())
        note = [f"Used {_counted(rows, 'row')} of {self.name}: {roles}."]
        if reader.missing:
            note.append(f"Left out {reader.missing:,} with a missing value.")
        if reader.comments:
            note.append(f"Skipped {_counted(reader.comments, 'comment line')}.")
        note += remarks
        line, cells = self.layout.rows[0]
        if line == 1 and cells == [str(position) for position in range(len(cells))]:
            note.append("Line 1 was read as data: if it is pandas' default header, use --skip 1.")
        if unused := unused_text(self.layout.columns, used):
            note.append(f"Not used: {unused}.")
        return " ".join(note)

    def _decimal(self, column: Column, options: Options) -> str | None:
        """The column's decimal mark, or else the table's; None if nothing gives it away."""
        if options.decimal:
            return one_of("decimal", options.decimal, ("point", "comma"))
        numbers = (other.sample[:100] for other in self.layout.columns if other.kind == "number")
        marks = decimal_marks(column.sample[:200]) or set().union(*map(decimal_marks, numbers))
        if len(marks) == 1:
            return marks.pop()
        commas = any("," in cell for cell in column.sample if isinstance(cell, str))
        return None if marks or commas or self._sheet.delimiter == ";" else "point"


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _thousands(column: Column, decimal: str | None) -> list[str]:
    """Own up to reading a mark as a thousands separator where the cell alone would allow either."""
    mark = {"point": ",", "comma": "."}.get(decimal or "", "")
    cells = (cell for cell in column.sample if mark and isinstance(cell, str) and mark in cell)
    return [f"Read {shown(c)} as {number(c, decimal):g}." for c in cells if number(c, "point") != number(c, "comma")]


def text_rows(raw: bytes, name: str, options: Options) -> list[tuple[int, list[str]]]:
    """Every row with its line number, for a table of names and not of numbers."""
    if raw.startswith(b"PK"):
        from polyselect.files.tables import workbook

        rows = list(workbook.WorkbookSheet(raw, name, options, 0)._rows(1))
    else:
        text = decode(raw, name, options.encoding)
        mark = max(",;\t", key=lambda mark: sum(mark in line for line in text.splitlines()[:20]))
        sheet = TextSheet(text, name, options._replace(delimiter=mark), 0)
        rows = list(sheet._rows(sheet._text.split("\n"), 1, strict=False))
    return [(line, [c.strip() if isinstance(c, str) else f"{c:.15g}" for c in cells]) for line, cells in rows]
