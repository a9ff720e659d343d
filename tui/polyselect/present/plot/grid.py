"""Map between coordinates and cells, which is done nowhere else, and place the ticks on the axes."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

from polyselect.core.data.clock import date_text, time_text
from polyselect.core.data.dates import DAY
from polyselect.lab.window import Window
from polyselect.present.text.numbers import round_numbers, short

Ticks = tuple[tuple[float, str], ...]
# Steps between y labels. Each has the share of the height that is worth giving up for a rounder one.
_STEPS = {0.5: 0.0, 1: 0.0, 2: 0.0, 2.5: 0.02, 3: 0.06, 4: 0.04, 5: 0.0, 10: 0.0, 20: 0.0}


_TIME_STEPS = (5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200)  # seconds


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
        """Return the column and row of a point, which may be outside the grid."""
        column, row = (math.floor(max(-1e9, min(place, 1e9)) + 0.5) for place in (self.column(x), self.row(y)))
        return column, row

    def clamped(self, column: int, row: int) -> tuple[int, int]:
        return max(0, min(column, self.columns - 1)), max(0, min(row, self.rows - 1))

    def coordinates(self, column: int, row: int) -> tuple[float, float]:
        """Return the roundest x and y that lie in the cell, or failing that its centre."""
        xs = (x for x in round_numbers(self.x(column), self.x(1) - self.x(0)) if self.cell(x, 0)[0] == column)
        ys = (y for y in round_numbers(self.y(row), self.y(0) - self.y(1)) if self.cell(0, y)[1] == row)
        return next(xs, self.x(column)), next(ys, self.y(row))


@lru_cache(maxsize=8)
def ticks(low: float, high: float, most: int, clock: str = "") -> Ticks:
    """Return at most `most` round positions, with their labels."""
    if clock == "time" and 20 < high - low < 1e9:
        least = (high - low) / max(2, most * 2 // 3)
        step = next((step for step in _TIME_STEPS if step >= least), None) or DAY * _step(least / DAY, (1, 2, 5, 10))
        return tuple(
            (at, time_text(at).removesuffix("" if step < 60 else ":00")) for at, _ in ticks_every(step, low, high)
        )
    if clock in ("days", "seconds"):
        unit = 1 if clock == "days" or high - low < 3 * DAY else DAY
        marks = whole_ticks(low / unit, high / unit, max(2, most * 2 // 3))
        days = [(at * unit, date_text(at * unit, clock)) for at, _ in marks]
        shows_time = clock == "seconds" and unit != DAY
        return tuple((at, text[-8:] if shows_time else text[:10]) for at, text in days)
    return ticks_every(_step((high - low) / max(most, 2), (1, 2, 2.5, 5, 10)), low, high)


def log_ticks(low: float, high: float, most: int) -> Ticks:
    """Return ticks at the logarithms of round numbers."""
    low, high, decade = max(low, -600), min(high, 600), math.log(10)
    if high - low < decade:
        if low >= high:
            return ()
        return tuple((math.log(at), text) for at, text in ticks(math.exp(low), math.exp(high), most))
    digits = next((digits for digits in ((1, 2, 5), (1, 3)) if len(digits) * (high - low) / decade <= most), (1,))
    every = math.ceil((high - low) / decade / max(2, most))
    powers = range(math.floor(low / decade / every) * every, math.ceil(high / decade) + 1, every)
    values = (float(f"{digit}e{power}") for power in powers for digit in digits)
    return tuple((math.log(at), short(at, 5)) for at in values if at and low <= math.log(at) <= high)


@lru_cache(maxsize=16)
def on_rows(low: float, high: float, rows: int, whole: bool) -> tuple[float, float, float]:
    """Return the ends and step of the tightest range around `low` and `high` whose ticks fall evenly on rows."""
    power = 10.0 ** math.floor(math.log10((high - low) / 3))
    choices = []
    for multiple, penalty in _STEPS.items():
        step = multiple * power
        if whole and (step < 1 or step % 1):
            continue
        for apart in range(2, max(3, rows)):
            height = step / apart
            first, last = math.floor(low / height + 0.4), math.ceil(high / height - 0.4)  # the end rows reach further
            if last - first < rows:
                first -= (rows - 1 - (last - first)) // 2
                count = rows / apart
                too_few = max(0, 3 - count) * (0.1 if whole else 1)
                clutter = 0.1 * abs(math.log(count / (1.2 * math.sqrt(rows)))) + too_few
                cost = math.log(height) + penalty + clutter
                choices.append((cost, first * height, (first + rows - 1) * height, step))
    return min(choices)[1:] if choices else (low, high, max(power * 10, whole))


@lru_cache(maxsize=8)
def ticks_every(step: float, low: float, high: float) -> Ticks:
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
