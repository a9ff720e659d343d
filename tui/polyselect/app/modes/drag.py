"""A sample that the cursor carries."""

from __future__ import annotations

from dataclasses import replace

from polyselect.app.modes.carrying import Carrying
from polyselect.app.session import Session
from polyselect.core.data.edits import with_move
from polyselect.core.data.points import Point
from polyselect.lab.state import Lab
from polyselect.present.views.registry import view_of
from polyselect.present.views.view import Hint


def _unmoved(lab: Lab) -> tuple[object, ...]:
    return lab.with_preparation(move="").subject


class Drag(Carrying):
    hints = (Hint("arrows", "Move the sample"), Hint("space", "Let go"), Hint("esc", "Put back"))

    def __init__(self, session: Session, row: int, place: Point) -> None:
        super().__init__(session, place)
        self._row, self._before = row, session.lab

    def changed(self, lab: Lab) -> None:
        if not view_of(lab).has_cursor or _unmoved(lab) != _unmoved(self._before):
            self.wind_up()

    def cancel(self) -> bool:
        self._session.change(self._session.lab.with_preparation(move=self._before.preparation.move), self)
        return self.press()

    def move(self, across: int, down: int) -> bool:
        column, row = self._session.cursor_cell
        self.drag((column + across, row + down))
        return True

    def drag(self, cell: tuple[int, int]) -> None:
        session, cell = self._session, self._session.grid.clamped(*cell)
        place = self._place_in(cell)
        x, y = (float(session.lab.data().own(axis, value)) for axis, value in zip("xy", place, strict=True))
        lab = session.lab.with_preparation(move=with_move(session.lab.preparation.move, self._row, (x, y)))
        lab.data()  # a weight can rule the place out
        self.carried, session.cursor_cell = place, cell
        session.change(replace(lab, saved=False), self)
        session.did("move-sample")
