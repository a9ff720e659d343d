"""Excel workbooks, through python-calamine."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from polyselect.core.checks import InputError, shown
from polyselect.core.numerics.arrays import BLOCK, Floats, blocks
from polyselect.files.tables.cells import HEAD_ROWS, Cell, Row, is_value
from polyselect.files.tables.options import Options
from polyselect.files.tables.xlsx_survey import survey

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    SyntaxError,
    EOFError,
    RuntimeError,
    OSError,
    ValueError,
    KeyError,
)


class WorkbookSheet:
    """The chosen sheet, or else the first that holds a table."""

    delimiter = ""
    quoted = False

    def __init__(self, raw: bytes, name: str, options: Options, skip: int) -> None:
        try:
            errors = survey(raw, name)
            book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
            titles = book.sheet_names
            visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            for title in visible or titles if options.sheet is None else [_find(titles, str(options.sheet))]:
                sheet = book.get_sheet_by_name(title)
                self._top = sheet.start[0] if sheet.start else 0
                self._margin = [""] * (sheet.start[1] if sheet.start else 0)
                self._cells, self._errors = sheet.to_python(), errors.get(title, {})
                self.head = list(islice(self._rows(skip + 1), HEAD_ROWS))
                self.remark = f"sheet {shown(title)} of {len(titles)}" if len(titles) > 1 else ""
                if sum(sum(map(is_value, cells)) > 1 for _, cells in self.head[:50]) > 1:
                    break
            if not titles:
                raise InputError(f"{name} has no sheets")
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"{name} cannot be read as an xlsx workbook: {error}") from None

    def _rows(self, first_line: int) -> Iterator[Row]:
        for index in range(max(0, first_line - 1 - self._top), len(self._cells)):
            line, cells = self._top + index + 1, [*self._margin, *map(_cell, self._cells[index])]
            for column, code in self._errors.get(line, {}).items():
                cells[column - 1 : column] = [code]
            yield line, cells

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
