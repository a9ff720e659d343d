"""What one cell holds: a number, a date, nothing, or text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from polyselect.files.tables.dates import looks_like_date

Cell = str | float  # workbooks hold real numbers
Row = tuple[int, list[Cell]]  # with its line number

HEAD_ROWS = 1000  # the layout and the number format are judged on this many

_MISSING = re.compile(r"|n/?a|n\.a\.|#n/a|<na>|nan|nat|null|none|missing|[.?]|:?[-–—]+:?", re.IGNORECASE)
_PLAIN = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:(?:,[0-9]{2})+,[0-9]{3}|([ ',])[0-9]{3}(?:\1[0-9]{3})*)(?:\.[0-9]*)?")
_EITHER_WAY = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_FORTRAN = re.compile(r"(?<=[0-9.])[dD](?=[+-][0-9]+$)")
_TYPOGRAPHY = str.maketrans("−–‐‑’\u00a0\u202f\u2009", "----'   ", "\u200b\u200e\u200f\ufeff")
_TYPOGRAPHY |= {ord(character) + 0xFEE0: ord(character) for character in "0123456789+-.,"}  # full-width forms
_SWAP_MARKS = str.maketrans(".,", ",.")


class AmbiguousMark(ValueError):
    """Such as 1,234: a thousand times apart in the two conventions."""


def tidy(cell: str) -> str:
    return (cell if cell.isascii() else cell.translate(_TYPOGRAPHY)).strip()


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_MISSING.fullmatch(tidy(cell)))


def is_comment(cells: list[Cell]) -> bool:
    first = cells[0]
    return isinstance(first, str) and first.lstrip().startswith(("#", "%", "//", "```")) and not _is_error_code(first)


def _is_error_code(cell: str) -> bool:
    return bool(re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", cell.strip()))


def is_value(cell: Cell) -> bool:
    return number(cell, "point") is not None or looks_like_date(str(cell))


def _with_point(text: str) -> float | None:
    if _PLAIN.fullmatch(text):
        return float(text)
    return float(re.sub("[ ',]", "", text)) if _GROUPED.fullmatch(text) else None


def number(cell: Cell, decimal: str | None) -> float | None:
    """The cell's number, or None. `decimal` ("point" or "comma") decides only what could be read either way."""
    if not isinstance(cell, str):
        return cell
    if decimal == "point" and _PLAIN.fullmatch(cell):
        return float(cell)
    text = _FORTRAN.sub("e", tidy(cell))
    if _EITHER_WAY.fullmatch(text):
        if decimal is None:
            raise AmbiguousMark
        return _with_point(text if decimal == "point" else text.translate(_SWAP_MARKS))
    value = _with_point(text)
    return _with_point(text.translate(_SWAP_MARKS)) if value is None else value


def decimal_marks(cells: Iterable[Cell]) -> set[str]:
    """The conventions that these cells give away."""
    marks = set()
    for text in {tidy(cell) for cell in cells if isinstance(cell, str)}:
        point, comma = _with_point(text) is not None, _with_point(text.translate(_SWAP_MARKS)) is not None
        if point != comma:
            marks.add("point" if point else "comma")
    return marks
