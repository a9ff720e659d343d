"""Writing CSV in which text stays text and numbers keep every digit."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import orjson

from polyselect.core.arrays import BLOCK, Floats, blocks


def csv_rows(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode(errors="replace")


def csv_columns(columns: Sequence[tuple[str, Floats]]) -> Iterator[bytes]:
    yield csv_rows([[name for name, _ in columns]])
    for rows in blocks(len(columns[0][1]), 4 * BLOCK):
        # orjson prints the shortest digits that read back exactly, ten times faster than repr.
        nested = orjson.dumps(np.column_stack([c[rows] for _, c in columns]), option=orjson.OPT_SERIALIZE_NUMPY)
        yield nested[2:-2].replace(b"],[", b"\n").replace(b"null", b"") + b"\n"


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
