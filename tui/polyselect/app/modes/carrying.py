"""What carrying a point and carrying a sample share."""

from __future__ import annotations

from polyselect.app.mode import Mode
from polyselect.app.session import Session
from polyselect.core.data.points import Point


class Carrying(Mode):
    carried: Point

    def __init__(self, session: Session, place: Point) -> None:
        self._session, self.carried = session, place
        session.cursor_cell = session.grid.cell(*place)
        session.modes.append(self)

    def wind_up(self) -> None:
        self._session.modes.remove(self)

    def focus_moved(self) -> None:
        self.wind_up()

    def press(self) -> bool:
        self.wind_up()
        return True

    def confirm(self) -> bool:
        self.wind_up()
        return not any(mode.invites_enter for mode in self._session.modes)

    def _place_in(self, cell: tuple[int, int]) -> Point:
        """A coordinate that stays in its cell keeps its exact value."""
        grid = self._session.grid
        places = zip(self.carried, grid.coordinates(*cell), grid.cell(*self.carried), cell, strict=True)
        x, y = (old if was == now else new for old, new, was, now in places)
        return x, y
