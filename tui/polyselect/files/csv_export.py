"""Writing CSV in which text stays text and numbers keep every digit."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import orjson

from polyselect.core.data.clock import date_text
from polyselect.core.numerics.arrays import BLOCK, Floats, blocks


def csv_rows(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode(errors="replace")


def csv_columns(columns: Sequence[tuple[str, Floats]], clock: str = "") -> Iterator[bytes]:
    """With a `clock`, the first column is written as the dates that it counts."""
    yield csv_rows([[name for name, _ in columns]])
    for rows in blocks(len(columns[0][1]), 4 * BLOCK):
        # orjson prints the shortest digits that read back exactly, ten times faster than repr.
        nested = orjson.dumps(np.column_stack([c[rows] for _, c in columns]), option=orjson.OPT_SERIALIZE_NUMPY)
        text = nested[2:-2].replace(b"],[", b"\n").replace(b"null", b"")
        if clock:
            pairs = zip(columns[0][1][rows].tolist(), text.split(b"\n"), strict=True)
            text = b"\n".join(date_text(x, clock, 6).encode() + line[line.index(b",") :] for x, line in pairs)
        yield text + b"\n"


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
