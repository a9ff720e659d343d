"""Small changes of state: the view, the degree, the seeds, the switches, undo."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from polyselect.app.fields import FIELDS, editable
from polyselect.core.checks import MAX_SEED, InputError
from polyselect.core.data.recipe import Recipe
from polyselect.core.selection.criteria import SEARCHES
from polyselect.lab.history import History
from polyselect.lab.state import Lab
from polyselect.present.text.subjects import subject_text

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp


def with_data(app: LabApp) -> Lab:
    if app.lab.empty:
        raise InputError("there is no data yet: press space to place a point")
    return app.lab


def _recipe(app: LabApp, what: str) -> Recipe:
    if not app.lab.recipe:
        raise InputError(f"{what} needs a known truth, and measured data has none")
    return app.lab.recipe


def show_view(app: LabApp, view: str) -> None:
    if app.lab.hidden and view not in ("fit", "residuals"):
        raise InputError("that view would give the answer away: press enter to commit to a degree")
    app.enter("canvas")
    app.change(replace(app.lab, view=view))


def next_zone(app: LabApp, step: int) -> None:
    zones = ["canvas", *editable(app.lab), "log"]
    app.canvas.grab = None
    app.enter(zones[(zones.index(app.zone) + step) % len(zones)])


def step_degree(app: LabApp, step: int) -> None:
    lab = with_data(app)
    if lab.degree_in_use == lab.max_degree and step > 0:
        raise InputError(f"degree {lab.max_degree} is the highest that this data allows")
    app.change(replace(lab, degree=max(0, min(lab.degree_in_use + step, lab.max_degree))))


def reseed(app: LabApp, step: int) -> None:
    seed = _recipe(app, "drawing new data").seed
    app.change(app.lab.with_recipe(seed=(seed + step) % (MAX_SEED + 1)), object())
    app.did("reseed")


def validate(app: LabApp) -> None:
    _recipe(app, "validation on new data (see LOO in the Scores view, 3, instead)")
    field, lab = FIELDS["validation"], with_data(app)
    app.change(field.put(lab, field.stepped(lab, 1)))
    app.did("validate")


def stop_validating(app: LabApp) -> None:
    app.change(replace(app.lab, validation=None))


def switch_search(app: LabApp) -> None:
    search = next(name for name in SEARCHES if name != app.lab.search_in_use)
    app.change(replace(app.lab, search=search))
    app.say(f"search {search}: it {SEARCHES[search]}", "text")


def switch_estimate(app: LabApp) -> None:
    lab = app.lab
    if not lab.recipe and lab.raw_data().noise is None and not lab.estimate_noise:
        raise InputError("the noise of this data is unknown, so it is estimated: press tab to type it in")
    app.change(replace(lab, estimate_noise=not lab.estimate_noise))
    app.say(
        "scores now " + ("use the known noise" if lab.estimate_noise else "estimate the noise from the residuals"),
        "text",
    )


def switch_sweep(app: LabApp) -> None:
    lab = app.lab
    app.change(replace(lab, view="study", sweep=not lab.sweep if lab.view == "study" else True))


def load_cell(app: LabApp) -> None:
    _recipe(app, "a study")
    app.change(with_data(app).with_study_cell(), object())
    app.say("loaded the cell into the lab: u undoes it, 5 goes back to the study", "text")
    app.did("load-cell")


def zoom(app: LabApp, factor: float) -> None:
    grid, (column, row) = app.canvas.grid, app.canvas.cursor
    window = app.lab.window.zoomed(factor, grid.x(column), grid.y(row))
    if app.lab.recipe and window.right - window.left >= 1:
        window = window._replace(left=0.0, right=1.0)  # the truth lives there, so only y zooms out further
    app.change(replace(app.lab, window=window))


def refit(app: LabApp) -> None:
    app.change(app.lab.refitted())


def undo(app: LabApp) -> None:
    if not app.history.past:
        raise InputError("there is nothing to undo")
    _travel(app, app.history.undone(), "undone")
    app.did("undo")


def redo(app: LabApp) -> None:
    if not app.history.future:
        raise InputError("there is nothing to redo")
    _travel(app, app.history.redone(), "redone")


def _travel(app: LabApp, history: History, how: str) -> None:
    app.canvas.grab = None
    app.restore(history)
    app.say(f"{how}; now {subject_text(app.lab)}", "text")
