"""The Fit view: the points, the truth, the data and the curve."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from polyselect.core.data.allowances import AUTO, Outliers
from polyselect.core.models.fit import Fit
from polyselect.core.numerics.arrays import Floats
from polyselect.core.selection.fitting import ChosenFit
from polyselect.core.selection.registry import CLASSIC
from polyselect.lab import cached
from polyselect.lab.state import HOME_VIEW, Lab
from polyselect.present.plot.chart import Chart, Curves, Dots
from polyselect.present.text.fit_summary import fit_lines, inspector_lines, validation_line
from polyselect.present.text.simulations import odds_line
from polyselect.present.text.spans import with_keys
from polyselect.present.text.subjects import command
from polyselect.present.text.trace import trace_lines
from polyselect.present.views.view import (
    DEGREE_HINT,
    MEASURED_HINTS,
    Block,
    Hint,
    Picture,
    Printout,
    Room,
    View,
)

_SKETCHING_HINTS = (
    *(Hint("space", "Place"), Hint("x", "Delete"), DEGREE_HINT, Hint("a", "AIC"), Hint("b", "BIC")),
    *(Hint("v", "Validate"), Hint("g", "Grab"), Hint("r", "Reseed"), Hint("u", "Undo"), Hint("tab", "Fields")),
    Hint("o", "Open"),
)


class FitView(View):
    key, title, about = HOME_VIEW, "Fit", "points, data and the curve"
    has_cursor = only_the_fit = True

    def pictures(self, lab: Lab, room: Room) -> Iterator[Picture]:
        chart = fit_chart(lab)
        lines, outside = room.draw(chart)
        title = with_keys("No points: move the cursor and press `space`") if lab.empty else room.legend(chart)
        notable = outside > lab.n // 50  # a few stragglers of a large sample are no reason to refit
        yield Picture(title, lines, f"{outside:,} off the plot: f shows all" if notable else "")

    def blocks(self, lab: Lab) -> list[Block]:
        fit = lab.fit()
        lines, options = inspector_lines(fit) if lab.recipe else fit_lines(fit), ["--plot"]
        if validation := lab.validated(fit):
            lines.append(validation_line(fit, validation))
            options += ["--validate", str(validation.seed)]
        blocks: list[Block] = [fit_chart(lab), Printout(lines, inspect_command(lab, *options))]
        if fit.data.true_degree is not None:
            odds = odds_line(cached.odds_of(lab))
            blocks.append(Printout([odds], command(lab, "odds", "--search", lab.search_in_use)))
        criteria = CLASSIC if lab.recipe else ()
        return blocks + [trace_printout(lab, key) for key in dict.fromkeys([*criteria, lab.criterion_in_use()])]

    def hints(self, lab: Lab) -> tuple[Hint, ...]:
        return _SKETCHING_HINTS if lab.recipe else MEASURED_HINTS


def inspect_command(lab: Lab, *options: str) -> str:
    fit = lab.fit()
    if fit.belief and not lab.recipe:
        return command(lab, "inspect", *options)
    if lab.advised and fit.data is not lab.data():
        lab = lab.with_preparation(assume=lab.preparation.assume or AUTO)
    return command(lab, "inspect", "--degree", str(fit.degree), *options)


def trace_printout(lab: Lab, criterion: str) -> Printout:
    selection = lab.select(criterion)
    return Printout(
        trace_lines(selection), command(lab, "select", "--criterion", criterion, "--search", selection.search)
    )


def fit_chart(lab: Lab) -> Chart:
    if lab.empty:
        return Chart(lab.window, ())
    fit = lab.fit()
    data = fit.data
    layers: list[Curves | Dots] = [Dots("data", "data", data.x, data.y)]
    if truth := lab.visible_truth:
        if truth.points:
            layers.insert(0, Dots("points", "points", *np.array(truth.points).T))
        layers.append(Curves("truth", "truth", "dotted", lambda x: [truth(x)]))
    layers.append(Curves("fit", "fit", "solid", lambda x: [fit(x)]))
    layers += singled_out(fit, data.y)
    if fresh := lab.fresh_data():
        layers.append(Dots("validation", "fresh", fresh.x, fresh.y))
    if not lab.recipe and fit.noise:
        layers.append(Curves("confidence", "truth", "dashed", _band(fit, 0)))
        layers.append(Curves("prediction", "band", "dotted", _band(fit, 1)))
    return Chart(lab.window, tuple(layers), *data.labels[:3])


def singled_out(fit: ChosenFit, y: Floats) -> list[Dots]:
    """The rows that count for little."""
    allowance = fit.data.allowance
    if not isinstance(allowance, Outliers) or not len(allowance.rows):
        return []
    return [Dots("outlier", "outlier", fit.data.x[allowance.rows], y[allowance.rows])]


def _band(fit: Fit, kind: int) -> Callable[[Floats], list[Floats]]:
    def edges(x: Floats) -> list[Floats]:
        centre, half = fit(x), fit.half_widths(x)[kind]
        return [centre - half, centre + half]

    return edges
