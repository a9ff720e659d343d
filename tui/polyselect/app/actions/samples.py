"""Moving and dropping single samples."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from polyselect.app.modes.drag import Drag
from polyselect.app.session import Session
from polyselect.core.checks import InputError
from polyselect.core.data.edits import with_row_switched
from polyselect.core.data.points import Point
from polyselect.core.data.samples import Data
from polyselect.present.views.registry import view_of


def _nearest(session: Session, data: Data) -> tuple[int, Point]:
    """Its row's number, and its place."""
    if not view_of(session.lab).has_cursor:
        raise InputError("samples are moved and dropped in the Fit view: press 1")
    grid, (column, row) = session.grid, session.cursor_cell
    with np.errstate(all="ignore"):
        index = int(np.hypot(grid.column(data.x) - column, 2 * (grid.row(data.y) - row)).argmin())
    return data.number_of(index), (float(data.x[index]), float(data.y[index]))


def grab(session: Session) -> None:
    """Or let go of the one that is held."""
    if not session.offer(lambda mode: mode.press()):
        Drag(session, *_nearest(session, session.lab.require_data().data()))


def drop(session: Session) -> None:
    session.offer(lambda mode: mode.press())
    lab = session.lab.require_data()
    number, place = _nearest(session, lab.with_preparation(exclude="").data())
    changed = lab.with_preparation(exclude=with_row_switched(lab.preparation.exclude, number))
    dropped = changed.data().n < lab.data().n
    session.cursor_cell = session.grid.cell(*place)
    session.edit(replace(changed, saved=False))
    session.say(f"dropped row {number}: D takes it back" if dropped else f"took row {number} back")
    session.did("drop-sample")
