"""Data and fits as files for other programs. In CSV, text stays text and numbers keep every digit."""

from __future__ import annotations

import codecs
import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from polyselect.core.checks import InputError
from polyselect.core.data.clock import date_text
from polyselect.core.data.samples import Data
from polyselect.core.models.fit import Fit
from polyselect.core.numerics.arrays import BLOCK, Floats, blocks
from polyselect.files import disk
from polyselect.files.store.data_file import as_json


def save(data: Data, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Write a data set file (.json) or a table (.csv)."""
    target = disk.as_path(path)
    as_text = as_csv if disk.with_ending(target, ".json", ".csv") == ".csv" else as_json
    if not overwrite and os.path.lexists(target):
        raise InputError(f"{target} exists: pass overwrite=True to replace it")
    disk.write(target, as_text(data))


def as_csv(data: Data, *extra: tuple[str, Floats]) -> Iterator[bytes]:
    columns = [(data.labels.x, data.x), (data.labels.y, data.y), *data.weighting.items(), *extra]
    yield csv_rows([[name for name, _ in columns]])
    for rows in blocks(data.n, 4 * BLOCK):
        cells: list[list[float] | list[str]] = [column[rows].tolist() for _, column in columns]
        if data.labels.clock:
            cells[0] = [date_text(x, data.labels.clock, 6) for x in data.x[rows].tolist()]
        # msgspec prints the shortest digits that read back exactly, ten times faster than repr.
        nested = msgspec.json.encode(list(zip(*cells, strict=True)))
        yield nested[2:-2].replace(b"],[", b"\n").replace(b"null", b"").replace(b'"', b"") + b"\n"


def fit_as_csv(fit: Fit) -> Iterator[bytes]:
    return as_csv(fit.data, ("fitted", fit.fitted), ("residual", fit.residuals))


def csv_file(rows: Iterable[Sequence[object]]) -> bytes:
    """Excel needs the mark at the start to read it as UTF-8."""
    return codecs.BOM_UTF8 + csv_rows(rows)


def csv_rows(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode(errors="replace")


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
