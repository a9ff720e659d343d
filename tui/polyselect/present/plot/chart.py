"""A chart says what a plot shows. `raster` draws it in a terminal, and `svg` in a report."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from polyselect.core.data.labels import Labels
from polyselect.core.numerics.arrays import BLOCK, Floats, Ints, blocks
from polyselect.lab.window import Window
from polyselect.present.plot.grid import Grid, Ticks, log_ticks, on_rows, ticks, ticks_every, whole_ticks

DENSE = 150  # with more dots than this, each is drawn small, and curves cover them

_AXIS_LINE_FROM = 22  # rows


class Curves(NamedTuple):
    label: str
    role: str
    stroke: str  # "solid", "dashed", "dotted", or "faint" for a crowd that lies behind the others
    values: Callable[[Floats], list[Floats]]


class Dots(NamedTuple):
    label: str
    role: str  # also chooses the marker
    x: Floats
    y: Floats


class Ribbon(NamedTuple):
    """A ribbon is a broad curve behind the rest, which can be followed where another lies on it."""

    label: str
    role: str
    values: Callable[[Floats], Floats]


class Area(NamedTuple):
    label: str
    role: str
    edges: Callable[[Floats], tuple[Floats, Floats]]  # the lower and the upper


class Outlines(NamedTuple):
    """Outlines are paths that need not run from left to right, such as sticks and squares."""

    label: str
    role: str
    pieces: list[Floats]  # each has a row of x and y for each corner


class Mark(NamedTuple):
    text: str
    role: str
    x: float
    y: float


Layer = Curves | Dots | Ribbon | Area | Outlines


class Placement(NamedTuple):
    grid: Grid
    margin: int  # columns to the left of the grid
    y_ticks: Ticks


class Chart(NamedTuple):
    window: Window
    layers: tuple[Layer, ...]  # in the order of the legend
    x_name: str = "x"
    y_name: str = "y"
    clock: str = ""
    y_label: Callable[[int], str] | None = None  # for an axis that is labelled at whole numbers
    marks: tuple[Mark, ...] = ()
    x_label: Callable[[int], str] | None = None
    chosen_x: float | None = None  # is shaded from top to bottom
    log: str = ""  # the axes that hold natural logarithms, and are labelled in their own units
    x_value: Callable[[float], float] | None = None  # undoes any other scale that the axis has
    y_value: Callable[[float], float] | None = None
    remark: str = ""  # ends its description

    @classmethod
    def about(cls, labels: Labels, window: Window, layers: Iterable[Layer]) -> Chart:
        return cls(window, tuple(layers), labels.x, labels.y, "time" if labels.timed else labels.clock, log=labels.log)

    def x_ticks(self, most: int) -> Ticks:
        if self.x_label:
            return tuple((at, self.x_label(int(at))) for at, _ in whole_ticks(*self.window[:2], 2 * most))
        return log_ticks(*self.window[:2], most) if "x" in self.log else ticks(*self.window[:2], most, self.clock)

    def y_ticks(self, most: int) -> Ticks:
        if "y" in self.log:
            return log_ticks(*self.window[2:], most)
        if self.y_label:
            return self._labelled(whole_ticks(*self.window[2:], most))
        return ticks(*self.window[2:], most)

    def _labelled(self, marks: Ticks) -> Ticks:
        return tuple((at, self.y_label(round(at))) for at, _ in marks) if self.y_label else marks

    def placed(self, width: int, height: int) -> Placement:
        """Place the chart in a terminal. Below the grid come the x labels, and in a tall plot an axis line too."""
        rows = max(2, height - (2 if height >= _AXIS_LINE_FROM else 1))
        bottom, top, step = on_rows(self.window.bottom, self.window.top, rows, whole=bool(self.y_label))
        y_ticks = self._labelled(ticks_every(step, bottom, top))
        if "y" in self.log:
            bottom, top, y_ticks = *self.window[2:], self.y_ticks(rows // 2)
        margin = min(max([4, *(len(label) for _, label in y_ticks)]) + 1, max(1, width - 4))
        return Placement(
            Grid(self.window._replace(bottom=bottom, top=top), max(2, width - margin), rows), margin, y_ticks
        )

    def back_to_front(self) -> list[Layer]:
        last_first = self.layers[::-1]  # of two alike, the one named first is in front
        return sorted(last_first, key=_z_order)

    def magnified(self, times: int) -> Chart:
        """Zoom a chart by degree about its first mark, which is the best degree."""
        if not (times and self.marks):
            return self
        (left, right, bottom, top), (_, _, x, y), factor = self.window, self.marks[0], 0.5**times
        right = max(left + (right - left) * factor**0.5, x + 1) if times > 0 else right
        return self._replace(window=Window(left, right, y + (bottom - y) * factor, y + (top - y) * factor))


def _z_order(layer: Layer) -> int:
    if isinstance(layer, Area | Ribbon):
        return 0
    if isinstance(layer, Outlines):
        return 1
    if isinstance(layer, Curves):
        return {"faint": 1, "solid": 5}.get(layer.stroke, 2)
    return {"others": 0, "fresh": 3, "data": 4}.get(layer.role, 6)


def through(label: str, role: str, stroke: str, values: Floats, at: Floats | None = None) -> Curves:
    """Join the values with straight lines. Without `at`, they are at degrees 0, 1, 2 and so on."""
    knots = np.arange(len(values)) if at is None else at
    return Curves(label, role, stroke, lambda x: [np.interp(x, knots, values, np.nan, np.nan)])


def sticks(label: str, role: str, x: Floats, start: Floats, end: Floats) -> Outlines:
    """Join each start to its end with an upright line. Of many, an even share is drawn."""
    shown = slice(None, None, 1 + len(x) // DENSE)
    return Outlines(label, role, list(np.array([[x, start], [x, end]])[..., shown].transpose(2, 0, 1)))


def corners(outlines: Outlines, grid: Grid) -> Iterator[Floats]:
    """Yield each piece in cell coordinates, cut off at the edges of the plot."""
    for piece in outlines.pieces:
        cells = np.column_stack([grid.column(piece[:, 0]), grid.row(piece[:, 1])])
        inside = cells.clip(-0.49, (grid.columns - 0.51, grid.rows - 0.51))
        if np.isfinite(cells).all() and ((inside == cells).any(axis=0) | (np.ptp(inside, axis=0) > 0)).all():
            yield inside


def paths(curves: Curves, grid: Grid, samples: int) -> Iterator[Floats]:
    """Yield the visible stretches of the curves, as rows of cell coordinates.

    They are clipped, because plotext aborts the process when it is given a far-off or non-finite point. Clamping
    would draw a false line along the edge.
    """
    columns, x = _across(grid, samples)
    low, high = -0.49, grid.rows - 0.51
    with np.errstate(all="ignore"):
        all_rows = [grid.row(y) for y in curves.values(x)]
    for rows in all_rows:
        if low <= rows.min() and rows.max() <= high:  # the usual case, and several times quicker
            yield np.array([columns, rows]).T
            continue
        path: list[tuple[float, float]] = []
        for (x0, y0), (x1, y1) in pairwise(zip(columns.tolist(), rows.clip(-1e9, 1e9).tolist(), strict=True)):
            if y0 == y0 and y1 == y1 and max(y0, y1) >= low and min(y0, y1) <= high:  # nan is unequal to itself
                start, end = min(max(y0, low), high), min(max(y1, low), high)
                slope = (x1 - x0) / (y1 - y0) if y1 != y0 else 0.0
                if not path:
                    path.append((x0 + (start - y0) * slope, start))
                path.append((x1 + (end - y1) * slope, end))
                if end == y1:
                    continue
            if path:
                yield np.array(path)
                path = []
        if path:
            yield np.array(path)


@lru_cache(maxsize=4)
def _across(grid: Grid, samples: int) -> tuple[Floats, Floats]:
    columns = np.linspace(0, grid.columns - 1, samples)
    return columns, grid.x(columns)


def places(dots: Dots, grid: Grid, across: int, down: int) -> Iterator[tuple[Ints, Ints]]:
    """Yield, in blocks, the rows and columns of the dots in view, with each cell split `across` by `down`."""
    rows, columns = down * grid.rows, across * grid.columns
    for part in blocks(len(dots.x), 8 * BLOCK):
        with np.errstate(all="ignore"):
            column, row = across * (grid.column(dots.x[part]) + 0.5), down * (grid.row(dots.y[part]) + 0.5)
        inside = (column >= 0) & (column < columns) & (row >= 0) & (row < rows)
        yield row[inside].astype(np.intp), column[inside].astype(np.intp)


def counts(dots: Dots, grid: Grid, across: int = 1, down: int = 1) -> Ints:
    """Count the dots in each part of each cell."""
    rows, columns = down * grid.rows, across * grid.columns
    total = np.zeros(rows * columns, np.intp)
    for row, column in places(dots, grid, across, down):
        total += np.bincount(row * columns + column, minlength=len(total))
    return total.reshape(rows, columns)
