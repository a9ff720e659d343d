"""Finding the table among titles and comments: its header, its first row, and what each column holds."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from polyselect.core.checks import InputError, shown
from polyselect.files.tables.cells import Cell, Row, is_comment, is_missing, is_value, number, tidy
from polyselect.files.tables.dates import looks_like_date
from polyselect.files.tables.options import OptionNeeded

MAX_COLUMNS = 1000
_JUDGED_ROWS = 100
_INDEX_NAME = re.compile(r"|unnamed: 0|\.\.\.1|#|id|index|idx|no\.?|nr\.?|row|rownames|obs", re.IGNORECASE)
_STARTS_AS_NUMBER = re.compile(r"[-+<>~≤≥$€£(]?\s?[.,]?[0-9]")
_UNITS = re.compile(r"[(\[].*[)\]]|[^\W\d]{0,3}(/\w{1,3})?[23²³]?|%|°[CF]")


class Column(NamedTuple):
    position: int  # from 0
    name: str  # empty without a header
    kind: str  # "number", "date", "text", "empty", or "index" for row numbers
    sample: list[Cell]

    @property
    def whole(self) -> bool:
        return all((number(cell, "point") or 0.0).is_integer() for cell in self.sample[:_JUDGED_ROWS])

    @property
    def title(self) -> str:
        return shown(self.name) if self.name else f"column {self.position + 1}"


class Layout(NamedTuple):
    columns: list[Column]
    first_line: int
    first_clean_line: int  # the first with values and no text in their place
    rows: list[Row]  # the first rows of data


def find_layout(head: list[Row], name: str, delimiter: str, quoted: bool) -> Layout:
    filled = [(line, trimmed) for line, cells in head if (trimmed := _trimmed(cells))]
    rows = _without_comments(filled, name)
    width, numeric = _shape(rows, name)
    clean = _first_clean_row(rows, numeric)
    header, first = _header_above(rows, clean, numeric, name)
    data = rows[first:]
    first_line = data[0][0] if header is None else _line_after(head, rows[header][0])
    names = _commented_names(filled, first_line, width) if header is None else _names(rows, header)
    # A header one cell short is R's, which leaves row names unnamed, unless decimal commas could have split a cell.
    row_names_possible = delimiter != "," or quoted
    if header is not None and len(names) == width - 1 and row_names_possible and _has_row_names(data):
        names = ["", *names]
    elif delimiter == " " and len(names) != width:
        names = []  # a title, or names with spaces in them
    if 0 < len(names) < width and not row_names_possible:
        raise OptionNeeded(
            f"{name}, line {data[0][0]}: {width} cells under {len(names)} column names. If the commas are decimal "
            "marks, separate the columns with semicolons; if the first line is a title, use --skip"
        )
    return Layout(_columns(data, names, width), first_line, rows[clean][0], data)


def _without_comments(filled: list[Row], name: str) -> list[Row]:
    rows = [row for row in filled if not is_comment(row[1])]
    if not rows:
        raise InputError(f"{name} holds no data, only comments" if filled else f"{name} holds no data")
    if max(len(cells) for _, cells in rows) > MAX_COLUMNS:
        raise InputError(f"{name} has over {MAX_COLUMNS:,} columns, the limit: x and y must run down, not across")
    return rows


def _first_clean_row(rows: list[Row], numeric: list[int]) -> int:
    """The index of the first with values and no text in their place, or else of the first with values."""
    for index, (_, cells) in enumerate(rows):
        values, texts = _kinds(cells, numeric)
        if values > 1 and not texts:
            return index
    return next(index for index, (_, cells) in enumerate(rows) if sum(map(is_value, cells)) > 1)


def _columns(data: list[Row], names: list[str], width: int) -> list[Column]:
    columns = []
    for position in range(max(width, len(names))):
        title = names[position] if position < len(names) else ""
        sample = [cells[position] for _, cells in data if position < len(cells) and not is_missing(cells[position])]
        columns.append(Column(position, title, _kind(sample[:_JUDGED_ROWS]), sample))
    start = next(column for column in columns if column.kind != "empty" or column.name)
    if names and _is_index(start):
        columns[start.position] = start._replace(kind="index")
    return columns


def _is_index(column: Column) -> bool:
    if column.kind != "number" or not _INDEX_NAME.fullmatch(column.name):
        return False
    return not column.name or _counts(column.sample)


def _line_after(head: list[Row], line: int) -> int:
    return next((later for later, _ in head if later > line), line + 1)


def _trimmed(cells: list[Cell]) -> list[Cell]:
    end = len(cells)
    while end and isinstance(last := cells[end - 1], str) and not tidy(last):
        end -= 1
    return cells[:end]


def _shape(rows: list[Row], name: str) -> tuple[int, list[int]]:
    """The usual number of cells in a row of data, and the columns that usually hold values."""
    solid = []
    for _, cells in reversed(rows):
        if len(valued := [i for i, cell in enumerate(cells) if is_value(cell)]) > 1:
            solid.append((len(cells), valued))
            if len(solid) == _JUDGED_ROWS:
                break
    if not solid:
        line, cells = rows[min(1, len(rows) - 1)]
        found = " | ".join(map(shown, cells[:4]))
        raise InputError(f"{name} has no row with two numbers, x and y, outside comments (line {line} holds {found})")
    counts = Counter(position for _, valued in solid for position in valued)
    widths = Counter(width for width, _ in solid)
    width = max(widths, key=lambda candidate: (widths[candidate], -candidate))
    return width, [position for position, count in counts.items() if 2 * count >= len(solid)]


def _kinds(cells: list[Cell], numeric: list[int]) -> tuple[int, int]:
    """How many of a row's cells in the numeric columns are values, and how many are text."""
    present = [cells[i] for i in numeric if i < len(cells) and not is_missing(cells[i])]
    values = sum(map(is_value, present))
    return values, len(present) - values


def _header_above(rows: list[Row], first: int, numeric: list[int], name: str) -> tuple[int | None, int]:
    """Walk up from the first clean row; return the header's index, if any, and that of the first row of data."""
    if rows[first][1][:3] in (["", "0", "1"], ["", 0.0, 1.0]):  # pandas, with default column names
        return first, min(first + 1, len(rows) - 1)
    start, doubtful = first, None
    for index in range(first - 1, -1, -1):
        line, cells = rows[index]
        values, texts = _kinds(cells, numeric)
        if not values and len(cells) > 1 and (texts or any(not is_missing(cell) for cell in cells[1:])):
            return index, index + 1
        if values and texts and line + 1 == rows[index + 1][0] and len(cells) == len(rows[first][1]):
            doubtful = doubtful or rows[index]
        elif not texts and len(cells) > 1 - values and start == index + 1:
            start = index
    if doubtful:
        line, cells = doubtful
        if line == rows[first - 1][0] and re.fullmatch(r"[^\W\d]\D+", str(cells[0])) and 0 in numeric:
            return first - 1, first  # names such as conc,260,280
        position = next(i for i in sorted(numeric) if not is_value(cells[i]) and not is_missing(cells[i]))
        raise OptionNeeded(
            f"{name}, line {line}, column {position + 1}: {shown(cells[position])} is not a number. "
            f"If this line is a header or a title, use --skip {line}"
        )
    return None, start


def _names(rows: list[Row], header: int) -> list[str]:
    names = [_name(cell) for cell in rows[header][1]]
    if header and rows[header - 1][0] + 1 == rows[header][0]:
        above = [_name(cell) for cell in rows[header - 1][1]]
        units = all(map(_UNITS.fullmatch, names)) and [n.lower() for n in names[:2]] != ["x", "y"]
        if units and len(above) >= len(names) and all(above[1:]) and not any(map(is_value, above)):
            return above
    return names


def _name(cell: Cell) -> str:
    return " ".join(tidy(cell).split()) if isinstance(cell, str) else f"{cell:g}"


def _commented_names(rows: list[Row], first_line: int, width: int) -> list[str]:
    """A header in the comment just above the data, as numpy.savetxt writes it."""
    cells = next((cells for line, cells in rows if line == first_line - 1 and is_comment(cells)), [""])
    names = [_name(cell) for cell in cells]
    if len(names) > width and not names[0].strip("#%/"):
        del names[0]
    names[0] = names[0].lstrip("#%/ ")
    return names if len(names) == width and not any(map(is_value, names)) else []


def _has_row_names(rows: list[Row]) -> bool:
    labels = [cells[0] for _, cells in rows]
    return len(set(labels)) == len(labels) and (_counts(labels) or not is_value(labels[0]))


def _counts(sample: list[Cell]) -> bool:
    """Whether these look like row numbers, which filtering and sorting leave whole and distinct."""
    values = sorted(number(cell, "point") or 0.0 for cell in sample)
    return all(value.is_integer() for value in values) and all(a < b for a, b in pairwise(values))


def _kind(sample: list[Cell]) -> str:
    if not sample:
        return "empty"
    others = [str(cell) for cell in sample if number(cell, "point") is None]
    if 2 * len(others) > len(sample) and 2 * sum(map(looks_like_date, others)) > len(others):
        return "date"
    # "12 kg" counts, as does a column with many "n.d.", so that they are reported and not passed over.
    words = sum(not _STARTS_AS_NUMBER.match(tidy(text)) for text in others)
    return "number" if 4 * words <= 3 * len(sample) else "text"
