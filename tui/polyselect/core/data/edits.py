"""Leaving samples out and moving them, as written in options: "3,17,20-25" and "12:0.4,1.3"."""

from __future__ import annotations

import re

import numpy as np

from polyselect.core.checks import MAX_ROWS, InputError, real, shown, whole
from polyselect.core.data.points import Point
from polyselect.core.data.samples import Data
from polyselect.core.numerics.arrays import Bools, Ints


def row_ranges(text: str) -> list[range]:
    ranges = []
    for word in re.sub(r"\s*-\s*", "-", text).replace(",", " ").split():
        first, _, last = word.partition("-")
        start = whole("a row", first, 1, 2 * MAX_ROWS)
        ranges.append(range(start, whole("the end of a range of rows", last or first, start, 2 * MAX_ROWS) + 1))
    return ranges


def with_row_switched(text: str, row: int) -> str:
    """Left out if it was in, and in if it was left out."""
    ranges = row_ranges(text)
    if any(row in rows for rows in ranges):
        halves = (
            (range(rows.start, min(rows.stop, row)), range(max(rows.start, row + 1), rows.stop)) for rows in ranges
        )
        ranges = [half for pair in halves for half in pair if half]
    else:
        ranges.append(range(row, row + 1))
    return ",".join(str(rows[0]) if len(rows) == 1 else f"{rows[0]}-{rows[-1]}" for rows in sorted(ranges, key=min))


def moves(text: str) -> dict[int, Point]:
    found = {}
    for word in text.split():
        if not (match := re.fullmatch(r"([^:,]+):([^:,]+),([^:,]+)", word)):
            raise InputError(f"a move is ROW:X,Y, such as 12:0.4,1.3, not {shown(word)}")
        found[whole("a row", match[1], 1, 2 * MAX_ROWS)] = real("x", match[2]), real("y", match[3])
    return found


def with_move(text: str, row: int, place: Point) -> str:
    return " ".join(f"{number}:{x!r},{y!r}" for number, (x, y) in (moves(text) | {row: place}).items())


def _numbers(data: Data, highest: int) -> Ints:
    numbers = np.arange(1, data.n + 1) if data.numbers is None else data.numbers
    if highest > numbers[-1]:
        raise InputError(f"there is no row {highest:,}: the last is {numbers[-1]:,}")
    return numbers


def left_out(data: Data, text: str) -> Bools:
    ranges = row_ranges(text)
    numbers, gone = _numbers(data, max((rows[-1] for rows in ranges), default=0)), np.zeros(data.n, bool)
    for rows in ranges:
        gone[slice(*np.searchsorted(numbers, (rows.start, rows.stop)))] = True
    return gone


def without(data: Data, text: str) -> Data:
    if (gone := left_out(data, text)).all():
        raise InputError("that would leave out every sample")
    return data.subset(~gone)


def moved(data: Data, text: str) -> Data:
    places = moves(text)
    numbers, x, y = _numbers(data, max(places, default=0)), data.x.copy(), data.y.copy()
    for row, (new_x, new_y) in places.items():
        x[numbers == row], y[numbers == row] = new_x, new_y
    return data.subset(slice(None), x, y)
