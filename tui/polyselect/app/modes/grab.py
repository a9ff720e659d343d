"""A point that the cursor carries."""

from __future__ import annotations

from polyselect.app.modes.carrying import Carrying
from polyselect.app.session import Session
from polyselect.core.checks import InputError
from polyselect.core.data.points import Point
from polyselect.lab.state import Lab
from polyselect.present.plot.grid import Grid
from polyselect.present.views.registry import view_of
from polyselect.present.views.view import Hint


def within_domain(x: float, grid: Grid) -> float:
    nearest = min(max(x, 0.0), 1.0)
    if grid.cell(nearest, 0)[0] != grid.cell(x, 0)[0]:
        raise InputError("a point's x must be from 0 to 1")
    return nearest


class Grab(Carrying):
    hints = (Hint("arrows", "Move"), Hint("space", "Drop"), Hint("esc", "Put back"))

    def __init__(self, session: Session, point: Point, undo_step: object) -> None:
        super().__init__(session, point)
        self._origin, self._undo_step = point, undo_step

    def changed(self, lab: Lab) -> None:
        if not view_of(lab).has_cursor or self.carried not in lab.points:
            self.wind_up()

    def cancel(self) -> bool:
        if self._carry_to(self._origin):
            self._session.cursor_cell = self._session.grid.cell(*self._origin)
        self.wind_up()
        return True

    def move(self, across: int, down: int) -> bool:
        """It hops over a column that another point has."""
        grid, (column, row) = self._session.grid, self._session.cursor_cell
        taken = {grid.cell(*point)[0] for point in self._session.lab.points if point != self.carried}
        column += across
        while across and column in taken:
            column += 1 if across > 0 else -1
        self.drag((column, row + down))
        return True

    def drag(self, cell: tuple[int, int]) -> None:
        grid = self._session.grid
        cell = grid.clamped(*cell)
        x, y = self._place_in(cell)
        if self._carry_to((within_domain(x, grid), y)):
            self._session.cursor_cell = cell
            self._session.did("move")

    def _carry_to(self, point: Point) -> bool:
        lab = self._session.lab
        others = [other for other in lab.points if other != self.carried]
        if any(x == point[0] for x, _ in others):
            return False
        moved = lab.with_recipe(truth=[point, *others])
        self.carried = point
        self._session.change(moved, self._undo_step)
        return True
