"""What a plot shows, apart from how it is drawn: in a terminal (raster) or in a report (svg)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from polyselect.core.numerics.arrays import BLOCK, Floats, Ints, blocks
from polyselect.lab.window import Window
from polyselect.present.plot.grid import Grid, Ticks, ticks, whole_ticks

DENSE = 400  # with more dots than this, curves go on top of them

Path = list[tuple[float, float]]


class Curves(NamedTuple):
    label: str
    role: str
    stroke: str  # "solid", "dashed" or "dotted"
    values: Callable[[Floats], list[Floats]]


class Dots(NamedTuple):
    label: str
    role: str  # also chooses the marker
    x: Floats
    y: Floats


class Mark(NamedTuple):
    letter: str
    role: str
    x: float
    y: float


class Chart(NamedTuple):
    window: Window
    layers: tuple[Curves | Dots, ...]  # in the order of the legend
    x_name: str = "x"
    y_name: str = "y"
    clock: str = ""
    y_marks: Ticks | None = None
    marks: tuple[Mark, ...] = ()
    whole_x: bool = False

    def x_ticks(self, most: int) -> Ticks:
        if self.whole_x:
            return whole_ticks(*self.window[:2], 2 * most)
        return ticks(*self.window[:2], most, self.clock)

    def y_ticks(self, most: int) -> Ticks:
        if self.y_marks is None:
            return ticks(*self.window[2:], most)
        return tuple(tick for tick in self.y_marks if self.window.bottom <= tick[0] <= self.window.top)

    def placed(self, width: int, height: int) -> tuple[Grid, int, Ticks]:
        """In a terminal: the grid, the columns to its left, and the y ticks. The last line is the x axis."""
        rows = max(2, height - 1)
        y_ticks = self.y_ticks(max(4, rows * 2 // 5))
        margin = min(max([5, *(len(label) for _, label in y_ticks)]) + 1, max(1, width - 4))
        return Grid(self.window, max(2, width - margin), rows), margin, y_ticks

    def back_to_front(self) -> list[Curves | Dots]:
        def height(layer: Curves | Dots) -> int:
            if isinstance(layer, Curves):
                return 2 if layer.stroke == "solid" else 1
            if len(layer.x) > DENSE:
                return 0
            return 4 if layer.role in ("points", "outlier") else 3

        return sorted(self.layers, key=height)


def by_degree(label: str, role: str, stroke: str, values: Floats) -> Curves:
    return Curves(label, role, stroke, lambda x: [np.interp(x, np.arange(len(values)), values, np.nan, np.nan)])


def paths(curves: Curves, grid: Grid, samples: int) -> Iterator[Path]:
    """The visible stretches of the curves, in cell coordinates.

    Clipped, not clamped: a clamped curve would draw a false line along the edge, and plotext aborts the process
    when it is given a far-off or non-finite point.
    """
    columns = np.linspace(0, grid.columns - 1, samples)
    low, high = -0.49, grid.rows - 0.51
    with np.errstate(all="ignore"):
        all_rows = [np.clip(grid.row(y), -1e9, 1e9) for y in curves.values(grid.x(columns))]
    for rows in all_rows:
        path: Path = []
        for (x0, y0), (x1, y1) in pairwise(zip(columns.tolist(), rows.tolist(), strict=True)):
            if y0 == y0 and y1 == y1 and max(y0, y1) >= low and min(y0, y1) <= high:
                start, end = min(max(y0, low), high), min(max(y1, low), high)
                slope = (x1 - x0) / (y1 - y0) if y1 != y0 else 0.0
                path = path or [(x0 + (start - y0) * slope, start)]
                path.append((x1 + (end - y1) * slope, end))
                if end == y1:
                    continue
            if path:
                yield path
                path = []
        if path:
            yield path


def counts(dots: Dots, grid: Grid) -> Ints:
    """How many dots fall in each cell."""
    total = np.zeros(grid.rows * grid.columns, np.intp)
    for part in blocks(len(dots.x), 8 * BLOCK):
        with np.errstate(all="ignore"):
            column, row = grid.column(dots.x[part]) + 0.5, grid.row(dots.y[part]) + 0.5
        inside = (column >= 0) & (column < grid.columns) & (row >= 0) & (row < grid.rows)
        cells = row[inside].astype(np.intp) * grid.columns + column[inside].astype(np.intp)
        total += np.bincount(cells, minlength=len(total))
    return total.reshape(grid.rows, grid.columns)
