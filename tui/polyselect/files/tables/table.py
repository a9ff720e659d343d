"""Choosing a table's columns and turning their cells into data."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from polyselect.core import dates
from polyselect.core.arrays import Floats
from polyselect.core.checks import MAX_ROWS, InputError, one_of, shown, whole
from polyselect.core.data import WEIGHT_RULES, Data, Labels
from polyselect.files.tables.cells import AmbiguousMark, Cell, Row, decimal_marks, is_comment, is_missing, number, tidy
from polyselect.files.tables.layout import Column, find_layout
from polyselect.files.tables.options import Options
from polyselect.files.tables.text import TextSheet, decode

if TYPE_CHECKING:
    from polyselect.files.tables.workbook import WorkbookSheet

Parser = Callable[[Cell], float | None]

_COMPACT_DATE = re.compile(r"(19|20)[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])")


class Table:
    """A table whose layout is known. `read` takes the chosen columns from it."""

    def __init__(self, raw: bytes, name: str, options: Options) -> None:
        self.name = name
        skip = whole("skip", options.skip or 0, 0, MAX_ROWS)
        self._sheet: TextSheet | WorkbookSheet
        if raw.startswith(b"PK\x03\x04"):
            from polyselect.files.tables import workbook

            self._sheet = workbook.WorkbookSheet(raw, name, options, skip)
        elif raw.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{name} is an old or password-protected workbook: save it as plain xlsx or CSV")
        else:
            self._sheet = TextSheet(decode(raw, name, options.encoding), name, options, skip)
        self.layout = find_layout(self._sheet.head, name, self._sheet.delimiter, self._sheet.quoted)

    def choose(self, options: Options) -> dict[str, Column]:
        """The columns for x and y, and for sigma or weights if the options name one."""
        asked = {"x": options.x, "y": options.y, "sigma": options.sigma, "weights": options.weights}
        if options.weights in WEIGHT_RULES:
            del asked["weights"]
        chosen = {role: self._named(role, str(wanted)) for role, wanted in asked.items() if wanted is not None}
        free = [c for c in self.layout.columns if c.kind in ("number", "date") and c not in chosen.values()]
        free = [column for column in free if column.name.lower() != "sigma"]
        if sum(column.kind == "number" for column in free) == 1 and "y" not in chosen:
            free.sort(key=lambda column: column.kind != "date")  # a date can only be x, wherever it stands
        for role in ("x", "y"):
            match = [column for column in free if column.name.lower() == role]
            if role not in chosen and match:
                chosen[role] = min(match, key=lambda column: column.name != role)
                free.remove(chosen[role])
        for role in ("x", "y"):
            if role not in chosen:
                fitting = [column for column in free if role == "x" or column.kind == "number"]
                chosen[role] = fitting[0] if fitting else self._last_resort(role, chosen)
                free = [column for column in free if column is not chosen[role]]
        if chosen["x"] is chosen["y"]:
            raise InputError(f"x and y are both {chosen['x'].title}")
        return {role: chosen[role] for role in asked if role in chosen}

    def reference(self, position: int) -> str:
        """How an option names this column: by its name if that is enough, or else by number."""
        name = self.layout.columns[position].name
        unique = name and name not in WEIGHT_RULES and [column.name for column in self.layout.columns].count(name) == 1
        return name if unique else str(position + 1)

    def _last_resort(self, role: str, chosen: dict[str, Column]) -> Column:
        """A column of text, so that reading it reports the first bad cell."""
        rest = [column for column in self.layout.columns if column not in chosen.values()]
        if index := next((column for column in rest if column.kind == "index"), None):
            raise InputError(
                f"{self.name} has one column of numbers besides {index.title}, which looks like row numbers: "
                f"if it is x, use --x {index.position + 1}"
            )
        if not (texts := [column for column in rest if column.kind == "text"]):
            raise InputError(f"{self.name} has no column of numbers left for {role}")
        return texts[-1]

    def _named(self, role: str, wanted: str) -> Column:
        columns = self.layout.columns
        folded = [column for column in columns if column.name and column.name.casefold() == wanted.strip().casefold()]
        matches = [column for column in folded if column.name == wanted] or folded
        if len(matches) > 1:
            raise InputError(f"{self.name} has several columns named {shown(wanted)}: give --{role} a number")
        if matches:
            return matches[0]
        if wanted.isdecimal() and 0 < int(wanted[:9]) <= len(columns):
            return columns[int(wanted) - 1]
        listed = ", ".join(column.title for column in columns[:12]) + (", ..." if len(columns) > 12 else "")
        raise InputError(f"{self.name} has no column {shown(wanted)} for --{role}: it has {listed}")

    def read(self, options: Options) -> Data:
        chosen = self.choose(options)
        columns = list(chosen.values())
        decimals = [self._decimal(column, options) for column in columns]
        parsers = [_number_parser(decimal) for decimal in decimals]
        if order := self._date_order(columns[0], options):
            parsers[0] = lambda cell: dates.seconds(_as_text(cell), order)
        reader = _RowReader(self, columns, parsers, self._sheet.delimiter)
        parts = self._sheet.body(
            self.layout.first_line,
            [column.position for column in columns],
            len(self.layout.columns),
            decimals[0] if len(set(decimals)) == 1 and not order else None,
            reader.read,
        )
        values = dict(zip(chosen, np.concatenate(list(parts)).T, strict=True))
        if not len(values["x"]):
            raise InputError(f"{self.name} has no row with values in all of {', '.join(c.title for c in columns)}")
        clock = ""
        if order:
            clock = "seconds" if (values["x"] % dates.DAY).any() else "days"
            values["x"] = values["x"] / (dates.DAY if clock == "days" else 1)
        note = self._note(chosen, len(values["x"]), reader, clock)
        return Data(
            values["x"],
            values["y"],
            noise=options.noise,
            sigma=values.get("sigma"),
            weights=values.get("weights", options.weights),
            labels=Labels(chosen["x"].name or "x", chosen["y"].name or "y", clock, note=note),
        )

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

    def _date_order(self, column: Column, options: Options) -> str | None:
        if options.dates:
            order = one_of("dates", options.dates, (*dates.ORDERS, "none"))
            return None if order == "none" else order
        texts = [_as_text(cell) for cell in column.sample]
        if len(texts) > 2 and all(map(_COMPACT_DATE.fullmatch, texts)):
            raise InputError(
                f"{self.name}, {column.title}: {texts[0]} may be a date or a number: use --dates ymd or --dates none"
            )
        if column.kind != "date":
            return None
        orders = dates.likely_orders(texts)
        if len(orders) > 1:
            choices = " or ".join(f"--dates {order}" for order in orders)
            raise InputError(
                f"{self.name}, line {self.layout.first_line}: dates such as {shown(texts[0])} can be read in "
                f"more than one order: use {choices}"
            )
        return orders[0]

    def _note(self, chosen: dict[str, Column], count: int, reader: _RowReader, clock: str) -> str:
        roles = [f"{role} = {column.title}" for role, column in chosen.items()]
        if clock:
            roles[0] += f" (in {clock} from 1970-01-01)"
        where = ", ".join(filter(None, [self.name, self._sheet.remark]))
        note = f"Used {count:,} row{'s' * (count != 1)} of {where}: {', '.join(roles)}."
        if reader.missing:
            note += f" Left out {reader.missing:,} with a missing value."
        if reader.comments:
            note += f" Skipped {reader.comments:,} comment line{'s' * (reader.comments != 1)}."
        unused = [c.title for c in self.layout.columns if c.kind in ("number", "date") and c not in chosen.values()]
        if unused:
            note += f" Not used: {', '.join(unused[:4])}{', ...' * (len(unused) > 4)}."
        return note


class _RowReader:
    """Reads rows cell by cell, counting those it leaves out and naming the place of anything wrong."""

    def __init__(self, table: Table, columns: list[Column], parsers: list[Parser], delimiter: str) -> None:
        self._name, self._width, self._delimiter = table.name, len(table.layout.columns), delimiter
        self._fields = list(zip(columns, parsers, strict=True))
        self.missing = self.comments = 0

    def read(self, rows: Iterator[Row]) -> Floats:
        kept = []
        for line, cells in rows:
            if not any(cell != "" and (not isinstance(cell, str) or tidy(cell)) for cell in cells):
                continue
            if is_comment(cells):
                self.comments += 1
                continue
            if len(cells) != self._width:
                cells = self._evened(line, cells)
            values = [self._value(line, column, parse, cells[column.position]) for column, parse in self._fields]
            if None in values:
                self.missing += 1
            else:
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

    def _value(self, line: int, column: Column, parse: Parser, cell: Cell) -> float | None:
        try:
            value = parse(cell)
            if (value is not None and math.isfinite(value)) or is_missing(cell):
                return value
            problem = "is not a date" if column.kind == "date" and column is self._fields[0][0] else "is not a number"
        except AmbiguousMark:
            problem = "may have a decimal mark or a thousands separator: use --decimal point or --decimal comma"
        place = f"column {column.position + 1}" + (f" ({column.title})" if column.name else "")
        raise InputError(f"{self._name}, line {line}, {place}: {shown(cell)} {problem}")


def _number_parser(decimal: str | None) -> Parser:
    return lambda cell: number(cell, decimal)


def _as_text(cell: Cell) -> str:
    return tidy(cell) if isinstance(cell, str) else f"{cell:.15g}"
