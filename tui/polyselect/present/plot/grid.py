"""The one mapping between coordinates and cells, and the ticks along it."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from polyselect.core.data.clock import DAY, date_text
from polyselect.lab.window import Window
from polyselect.present.text.numbers import round_numbers

Ticks = tuple[tuple[float, str], ...]


class Grid(NamedTuple):
    """Cell (0, 0) is at the top left. Whole numbers are the centres of cells."""

    window: Window
    columns: int
    rows: int

    def column(self, x: Any) -> Any:
        return (x - self.window.left) / (self.window.right - self.window.left) * (self.columns - 1)

    def row(self, y: Any) -> Any:
        return (self.window.top - y) / (self.window.top - self.window.bottom) * (self.rows - 1)

    def x(self, column: Any) -> Any:
        return self.window.left + column / (self.columns - 1) * (self.window.right - self.window.left)

    def y(self, row: Any) -> Any:
        return self.window.top - row / (self.rows - 1) * (self.window.top - self.window.bottom)

    def cell(self, x: float, y: float) -> tuple[int, int]:
        """It may be outside the grid."""
        column, row = (math.floor(max(-1e9, min(place, 1e9)) + 0.5) for place in (self.column(x), self.row(y)))
        return column, row

    def clamped(self, column: int, row: int) -> tuple[int, int]:
        return max(0, min(column, self.columns - 1)), max(0, min(row, self.rows - 1))

    def coordinates(self, column: int, row: int) -> tuple[float, float]:
        """The roundest numbers that lie in the cell."""
        x = next(
            (x for x in round_numbers(self.x(column), self.x(1) - self.x(0)) if self.cell(x, 0)[0] == column), None
        )
        y = next((y for y in round_numbers(self.y(row), self.y(0) - self.y(1)) if self.cell(0, y)[1] == row), None)
        return self.x(column) if x is None else x, self.y(row) if y is None else y


def ticks(low: float, high: float, most: int, clock: str = "") -> Ticks:
    """At most `most` round positions, with labels."""
    if clock:
        unit = 1 if clock == "days" or high - low < 3 * DAY else DAY
        marks = whole_ticks(low / unit, high / unit, max(2, most * 2 // 3))
        days = [(at * unit, date_text(at * unit, clock)) for at, _ in marks]
        shows_time = clock == "seconds" and unit != DAY
        return tuple((at, text[-8:] if shows_time else text[:10]) for at, text in days)
    step = _step((high - low) / max(most, 2), (1, 2, 2.5, 5, 10))
    marks_at = [index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    size = max(abs(low), abs(high))
    digits = min(15, 2 + math.floor(math.log10(size)) - math.floor(math.log10(step)))
    shortest = max(digits, 6) if size < 1e6 else digits
    return tuple((at, f"{at:.{shortest}g}".replace("e+0", "e").replace("e-0", "e-")) for at in marks_at)


def whole_ticks(low: float, high: float, most: int) -> Ticks:
    step = max(1, round(_step((high - low) / max(most, 2), (1, 2, 5, 10))))
    return tuple((at, str(at)) for at in range(math.ceil(low / step) * step, math.floor(high) + 1, step))


def _step(least: float, multiples: tuple[float, ...]) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(multiple * power for multiple in multiples if multiple * power >= least * (1 - 1e-9))
