"""Actions that first ask for a value or a choice."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from polyselect.app.actions import selecting
from polyselect.app.actions.points import sketch
from polyselect.app.actions.viewing import with_data
from polyselect.app.dialogs.basic import Choice, Picker, Question
from polyselect.core.checks import InputError, real
from polyselect.core.data.clock import x_value
from polyselect.core.data.samples import Data
from polyselect.core.data.truths import as_points, points_text
from polyselect.core.models.fit import Fit
from polyselect.core.selection.criteria import CRITERIA
from polyselect.present.text import fit_summary as results
from polyselect.present.text.spans import Line

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp


def type_points(app: LabApp) -> None:
    def put(points: object) -> None:
        lab = sketch(app).with_recipe(points=points)
        visible = all(lab.window.bottom <= y <= lab.window.top for _, y in lab.points)
        app.change(lab if visible else lab.refitted(), object())
        app.did("place")

    about = "x,y pairs with spaces between them, x from 0 to 1. Type to replace them all, or press an arrow to edit."
    app.open_dialog(
        Question("Points", about, lambda text: partial(put, as_points(text)), points_text(sketch(app).points))
    )


def choose_criterion(app: LabApp) -> None:
    def choose(key: str) -> None:
        if app.lab.view == "study":
            app.change(replace(app.lab, criterion=key))
        else:
            selecting.select(app, key)

    choices = [Choice(c.name, c.brief, {"enter": partial(choose, key)}) for key, c in CRITERIA.items()]
    choices.append(
        Choice("All", "each one's answer, and how clear it is", {"enter": partial(selecting.summarise, app)})
    )
    at = list(CRITERIA).index(app.lab.criterion or "aic")
    app.open_dialog(Picker("Select by", choices, at=at))


def _ask_the_fit(app: LabApp, title: str, about: str, read: Callable[[str], Callable[[Fit], list[Line]]]) -> None:
    lab = with_data(app)

    def show(lines: list[Line]) -> None:
        app.change(replace(app.lab, view="fit"))
        app.announcer.forget()
        app.log_panel.add(lines, lab)

    def answer(text: str) -> Callable[[], object]:
        lines_for = read(text)
        return lambda: app.work(title, lambda: lines_for(lab.fit()), show)

    app.open_dialog(Question(title, f"{about}, by the fit of degree {lab.degree_in_use}", answer))


def predict(app: LabApp) -> None:
    clock = app.lab.samples.labels.clock if app.lab.samples else ""

    def read(text: str) -> Callable[[Fit], list[Line]]:
        x = x_value(text, clock)
        return lambda fit: results.prediction_lines(fit, fit.predict(x))

    _ask_the_fit(app, "Predict", f"The {'date' if clock else 'x'} at which to predict y", read)


def solve(app: LabApp) -> None:
    def read(text: str) -> Callable[[Fit], list[Line]]:
        y = real("y", text)
        return lambda fit: results.solution_lines(fit, y, fit.solve(y))

    _ask_the_fit(app, "Solve", "The measured y for which to find x", read)


def choose_weights(app: LabApp) -> None:
    lab = app.lab
    if lab.recipe:
        raise InputError("generated data has the same noise everywhere, so it needs no weights")
    data = lab.raw_data()

    def choose(rule: str | None) -> None:
        source = tuple(word for word in data.labels.source if not word.startswith(("--weights=", "--sigma=")))
        labels = data.labels._replace(source=source + (f"--weights={rule}",) * bool(rule and source))
        weighted = Data(data.x, data.y, noise=data.noise if data.sigma is None else None, weights=rule, labels=labels)
        app.change(replace(lab, samples=weighted, saved=False), object())
        selecting.summarise(app)

    spreads = {
        None: "the noise is the same everywhere",
        "1/x": "the noise variance is proportional to x",
        "1/x2": "the noise variance is proportional to x squared",
    }
    choices = [Choice(rule or "none", about, {"enter": partial(choose, rule)}) for rule, about in spreads.items()]
    app.open_dialog(Picker("Weights (for a column, open the file with O)", choices))
