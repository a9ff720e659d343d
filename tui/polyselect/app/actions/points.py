"""Placing, moving and deleting the points that define the truth."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from polyselect.app.actions import viewing
from polyselect.core.checks import InputError
from polyselect.core.data.truths import Point
from polyselect.lab.state import STUDY_SIZES, Lab

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp


class Grab(NamedTuple):
    point: Point
    origin: Point
    undo_step: object


def sketch(app: LabApp) -> Lab:
    """The state, if its points may be edited now."""
    lab = app.lab
    if not lab.recipe:
        raise InputError("measured data has no points to edit: press o and choose New sketch")
    if lab.hidden:
        raise InputError("the points are hidden until you commit to a degree with enter")
    if lab.view != "fit":
        raise InputError("points are edited in the Fit view: press 1")
    return lab


def arrow(app: LabApp, across: int, down: int) -> None:
    """Move whatever the view has: the cursor, a study's cell, or the row of a table."""
    lab, canvas = app.lab, app.canvas
    if lab.view == "study":
        column, row = (
            max(0, min(at + step, len(STUDY_SIZES) - 1)) for at, step in zip(lab.cell, (across, down), strict=True)
        )
        app.change(replace(lab, cell=(column, row)))
    elif lab.view != "fit":
        viewing.step_degree(app, across + down)
    elif canvas.grab:
        column, row = canvas.cursor
        taken = {canvas.grid.cell(*point)[0] for point in lab.points if point != canvas.grab.point}
        column += across
        while across and column in taken:
            column += 1 if across > 0 else -1
        drag(app, canvas.grid.clamped(column, row + down))
    else:
        canvas.cursor = canvas.cursor[0] + across, canvas.cursor[1] + down


def space(app: LabApp) -> None:
    if app.lab.view == "study":
        viewing.load_cell(app)
    elif app.canvas.grab:
        app.canvas.grab = None
    else:
        before = app.lab
        _place(app, object())
        if app.lab == before:
            app.say("there is a point here: g grabs it, x deletes it", "text")


def _place(app: LabApp, undo_step: object) -> Point:
    """A point under the cursor. One already in that column moves there: a polynomial has one y at each x."""
    lab, grid, cell = sketch(app), app.canvas.grid, app.canvas.cursor
    x, y = grid.coordinates(*cell)
    sharing = [point for point in lab.points if grid.cell(*point)[0] == cell[0]]
    moved = min(sharing, key=lambda point: abs(point[1] - y), default=None)
    if moved and grid.cell(*moved) == cell:
        return moved
    point = (moved[0] if moved else _within_domain(app, x), y)
    app.change(lab.with_recipe(points=[point, *(p for p in lab.points if p != moved)]), undo_step)
    if moved:
        app.say(f"moved the point at x = {moved[0]:g}: a polynomial has only one y at each x", "text")
    app.did("move" if moved else "place")
    return point


def _within_domain(app: LabApp, x: float) -> float:
    grid, nearest = app.canvas.grid, min(max(x, 0.0), 1.0)
    if grid.cell(nearest, 0)[0] != grid.cell(x, 0)[0]:
        raise InputError("a point's x must be from 0 to 1")
    return nearest


def press(app: LabApp) -> None:
    """A mouse button went down: take hold of the point there, placing it first if need be."""
    undo_step = object()
    point = _place(app, undo_step)
    app.canvas.grab = Grab(point, point, undo_step)


def _nearest(app: LabApp) -> Point:
    lab, grid, (column, row) = sketch(app), app.canvas.grid, app.canvas.cursor
    if not lab.points:
        raise InputError("there are no points: press space to place one")
    # A cell is twice as tall as it is wide.
    return min(lab.points, key=lambda p: math.hypot(grid.cell(*p)[0] - column, 2 * (grid.cell(*p)[1] - row)))


def grab(app: LabApp) -> None:
    canvas = app.canvas
    if canvas.grab:
        canvas.grab = None
        return
    point = _nearest(app)
    canvas.cursor, canvas.grab = canvas.grid.cell(*point), Grab(point, point, object())


def drag(app: LabApp, cell: tuple[int, int]) -> None:
    """Move the grabbed point. A coordinate that stays in its cell keeps its exact value."""
    canvas, held = app.canvas, app.canvas.grab
    assert held is not None
    places = zip(held.point, canvas.grid.coordinates(*cell), canvas.grid.cell(*held.point), cell, strict=True)
    x, y = (old if was == now else new for old, new, was, now in places)
    point = _within_domain(app, x), y
    if all(other[0] != point[0] or other == held.point for other in app.lab.points):
        _move_grabbed(app, point)
        canvas.cursor = cell
        app.did("move")


def _move_grabbed(app: LabApp, point: Point) -> None:
    held = app.canvas.grab
    assert held is not None
    lab = app.lab.with_recipe(points=[point if p == held.point else p for p in app.lab.points])
    app.canvas.grab = held._replace(point=point)
    app.change(lab, held.undo_step)


def put_back(app: LabApp) -> None:
    assert app.canvas.grab is not None
    origin = app.canvas.grab.origin
    if all(x != origin[0] or (x, y) == app.canvas.grab.point for x, y in app.lab.points):
        _move_grabbed(app, origin)
        app.canvas.cursor = app.canvas.grid.cell(*origin)
    app.canvas.grab = None


def delete(app: LabApp) -> None:
    gone = _nearest(app)
    app.change(app.lab.with_recipe(points=[point for point in app.lab.points if point != gone]), object())
    app.did("delete")


def clear(app: LabApp) -> None:
    app.change(sketch(app).with_recipe(points=()), object())
    app.say("cleared the points: u brings them back", "text")
