"""Tables of names and not of numbers, as rosters and keys are."""

from __future__ import annotations

from pathlib import Path

from polyselect.files.streams import file_opener
from polyselect.files.tables.options import Options
from polyselect.files.tables.table import sheet_of
from polyselect.files.tables.text import TextSheet


def text_rows(path: Path, options: Options) -> list[tuple[int, list[str]]]:
    """Every row, with its line number."""
    sheet = sheet_of(file_opener(path, 10**8), path.name, options)
    if isinstance(sheet, TextSheet):
        first_lines = list(sheet.lines.values())[:20]
        sheet.delimiter = max(",;\t", key=lambda mark: sum(mark in line for line in first_lines))
        rows = [row for line, chunk in sheet.chunks(1) for row in sheet.rows(chunk, line, strict=False)]
    else:
        rows = list(sheet.rows_from(1))
    return [(line, [c.strip() if isinstance(c, str) else f"{c:.15g}" for c in cells]) for line, cells in rows]
