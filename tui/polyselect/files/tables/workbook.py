"""Excel workbooks, through python-calamine."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from polyselect.core.arrays import BLOCK, Floats, blocks
from polyselect.core.checks import InputError, shown
from polyselect.core.progress import checkpoint
from polyselect.files.tables.cells import HEAD_ROWS, Cell, Row, is_value
from polyselect.files.tables.options import Options

MAX_UNPACKED = 300_000_000  # bytes
MAX_CELLS = 12_000_000  # in the rectangle that a sheet's cells span, which is allocated whole

_COLUMN = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)[0-9]""")
_ROW = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]*([0-9]{4,})""")


class WorkbookSheet:
    """The chosen sheet, or else the first that holds a table."""

    delimiter = ""
    quoted = False

    def __init__(self, raw: bytes, name: str, options: Options, skip: int) -> None:
        try:
            _check_size(raw, name)
            book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
            titles = book.sheet_names
            for title in titles if options.sheet is None else [_find(titles, str(options.sheet))]:
                sheet = book.get_sheet_by_name(title)
                self._top = sheet.start[0] if sheet.start else 0
                self._margin = [""] * (sheet.start[1] if sheet.start else 0)
                self._cells = sheet.to_python()
                self.head = list(islice(self._rows(skip + 1), HEAD_ROWS))
                self.remark = f"sheet {shown(title)} of {len(titles)}" if len(titles) > 1 else ""
                if sum(sum(map(is_value, cells)) > 1 for _, cells in self.head[:50]) > 1:
                    break
            if not titles:
                raise InputError(f"{name} has no sheets")
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
            raise InputError(f"{name} cannot be read as an xlsx workbook: {error}") from None

    def _rows(self, first_line: int) -> Iterator[Row]:
        for index in range(max(0, first_line - 1 - self._top), len(self._cells)):
            yield self._top + index + 1, [*self._margin, *map(_cell, self._cells[index])]

    def body(
        self,
        first_line: int,
        columns: list[int],
        width: int,
        decimal: str | None,
        slow: Callable[[Iterator[Row]], Floats],
    ) -> Iterator[Floats]:
        rows = self._rows(first_line)
        for _ in blocks(len(self._cells)):
            yield slow(islice(rows, BLOCK))


def _cell(value: Any) -> Cell:
    if type(value) in (float, int):
        return float(value)
    return value.total_seconds() if isinstance(value, timedelta) else str(value)


def _find(titles: list[str], wanted: str) -> str:
    for title in titles:
        if title.casefold() == wanted.casefold():
            return title
    if wanted.isdecimal() and 0 < int(wanted) <= len(titles):
        return titles[int(wanted) - 1]
    raise InputError(f"there is no sheet {shown(wanted)}: the sheets are {', '.join(map(shown, titles))}")


def _check_size(raw: bytes, name: str) -> None:
    """A small file can unpack to gigabytes, or name one far cell, and running out of memory cannot be caught."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED:
            raise InputError(f"{name} unpacks to over {MAX_UNPACKED // 10**6} MB, the limit: save the sheet as CSV")
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{name} is not an xlsx workbook: save the table as xlsx or CSV")
        for member in members:
            rows, columns, tail = 999, 1, b""
            with archive.open(member) as stream:
                while part := stream.read(1 << 18):
                    checkpoint(stream.tell() / member.file_size)
                    text, tail = tail + part, part[-40:]
                    rows = max([rows, *(int(digits[:12]) for digits in set(_ROW.findall(text)))])
                    columns = max([columns, *map(_column_number, set(_COLUMN.findall(text)))])
                    if rows * columns > MAX_CELLS:
                        raise InputError(
                            f"{name} has a sheet that spans over {MAX_CELLS:,} cells, the limit: "
                            "delete its stray cells, or save it as CSV"
                        )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:8].upper())))
