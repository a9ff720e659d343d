"""Where the cursor is on the plot."""

import math
from functools import lru_cache

from polyselect.lab.state import Lab
from polyselect.lab.window import Window
from polyselect.present.plot.chart import Chart
from polyselect.present.plot.grid import Grid
from polyselect.present.text.numbers import resolved, short, x_text
from polyselect.present.text.spans import Line
from polyselect.present.views.view import Room


@lru_cache(maxsize=2)
def placement(window: Window, log: str, room: Room) -> tuple[Grid, int]:
    """Return the plot's grid, and the width of the margin to its left."""
    grid, margin, _ = Chart(window, (), log=log).placed(room.width, room.height)
    return grid, margin


class Cursor:
    """The cursor's position is held as fractions of the plot, so that it survives a resize."""

    def __init__(self) -> None:
        self.centre()
        self.in_use = False  # until it is first moved, it is shown only where there are points to place

    def centre(self) -> None:
        self._across = self._down = 0.5

    def cell(self, grid: Grid) -> tuple[int, int]:
        return round(self._across * (grid.columns - 1)), round(self._down * (grid.rows - 1))

    def move_to(self, cell: tuple[int, int], grid: Grid) -> None:
        column, row = grid.clamped(*cell)
        self.in_use = True
        self._across, self._down = column / (grid.columns - 1), row / (grid.rows - 1)


def place_line(lab: Lab, x: float, y: float) -> Line:
    """Describe a place on the plot, in the data's own units."""
    window, texts = lab.window, {}
    for axis, value, span in (("x", x, window.right - window.left), ("y", y, window.top - window.bottom)):
        texts[axis] = short(math.exp(min(value, 700)), 4) if axis in lab.request.log else resolved(value, span)
    if lab.samples and (lab.samples.labels.clock or lab.samples.labels.timed) and "x" not in lab.request.log:
        texts["x"] = x_text(x, lab.samples)
    # Padded, so that the numbers hold still as they change.
    return [("x ", "dim"), (texts["x"].ljust(5), "text"), (" y ", "dim"), (texts["y"].ljust(5), "text")]
