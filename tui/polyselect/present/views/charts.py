"""The chart of each view."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from polyselect.core.data.samples import Data
from polyselect.core.models.fit import Fit, Validation
from polyselect.core.numerics.arrays import Floats
from polyselect.core.selection.comparison import Comparison
from polyselect.core.simulation.repeats import Repeats, fresh_errors
from polyselect.lab.state import Lab, fresh_data
from polyselect.lab.window import Window, padded
from polyselect.present.plot.chart import Chart, Curves, Dots, Mark
from polyselect.present.plot.grid import whole_ticks
from polyselect.present.text.numbers import short

LETTERS = {"aic": "A", "bic": "B", "aicc": "C", "loo": "L", "f": "F"}
_SCORE_STYLES = {
    "aic": ("fit", "solid"),
    "bic": ("truth", "dotted"),
    "aicc": ("fresh", "dashed"),
    "loo": ("points", "dashed"),
}
_ERROR_DECADES = 2  # above the larger of degree 0's error and the best: wild fits run off the top


def validation_of(lab: Lab, fit: Fit) -> Validation | None:
    if lab.validation is None or not lab.recipe:
        return None
    if lab.validation == 0:
        return fit.validate(0)
    return fit.validate_on(fresh_data(lab.recipe, lab.validation), lab.validation)


def fit_chart(lab: Lab) -> Chart:
    if lab.empty:
        return Chart(lab.window, ())
    fit = lab.fit()
    data = fit.data
    layers: list[Curves | Dots] = [Dots("data", "data", data.x, data.y)]
    if lab.recipe and not lab.hidden:
        truth = lab.recipe.truth
        layers.insert(0, Dots("points", "points", *np.array(lab.points).T))
        layers.append(Curves("truth", "truth", "dotted", lambda x: [truth(x)]))
    layers.append(Curves("fit", "fit", "solid", lambda x: [fit(x)]))
    if lab.recipe and lab.validation:
        fresh = fresh_data(lab.recipe, lab.validation)
        layers.append(Dots("validation", "fresh", fresh.x, fresh.y))
    if not lab.recipe and fit.noise:
        layers.append(Curves("confidence", "truth", "dashed", _band(fit, 0)))
        layers.append(Curves("prediction", "band", "dotted", _band(fit, 1)))
    return Chart(lab.window, tuple(layers), *data.labels[:3])


def _band(fit: Fit, kind: int) -> Callable[[Floats], list[Floats]]:
    def edges(x: Floats) -> list[Floats]:
        centre, half = fit(x), fit.half_widths(x)[kind]
        return [centre - half, centre + half]

    return edges


def residuals_chart(lab: Lab) -> Chart:
    fit = lab.fit()
    data = fit.data
    residuals = fit.residuals if fit.rss else np.zeros(data.n)

    def band(x: Floats) -> list[Floats]:
        edge = 2 * (fit.noise or np.nan) * np.sqrt(data.variance_factor(x))
        return [edge, -edge]

    reach = float(np.fmax.reduce(band(np.array(data.x_range))[0], initial=0))
    height = max(1.5 * reach, 1.05 * float(np.abs(residuals).max()), 1e-200 * bool(fit.rss)) or 1.0
    layers = (
        Dots("residuals", "data", data.x, residuals),
        Curves("fit", "fit", "solid", lambda x: [np.zeros_like(x)]),
        Curves("2 × noise" if data.known_noise else "2 × residual SD", "truth", "dashed", band),
    )
    window = lab.window._replace(bottom=-height, top=height)
    return Chart(window, layers, data.labels.x, "residual", data.labels.clock)


def _by_degree(label: str, role: str, stroke: str, values: Floats) -> Curves:
    return Curves(label, role, stroke, lambda x: [np.interp(x, np.arange(len(values)), values, np.nan, np.nan)])


def scores_chart(comparison: Comparison, criteria: tuple[str, ...]) -> Chart:
    """Each score's distance behind the best, on an axis that is linear near 0 and logarithmic far from it."""
    heights = {key: np.log10(1 + comparison.differences(key) / 2) for key in _SCORE_STYLES}
    selections = comparison.selections
    layers = tuple(_by_degree(selections[key].name, *_SCORE_STYLES[key], heights[key]) for key in criteria)
    marks = []
    for key, selection in selections.items():
        height = heights[key][selection.degree] if key in criteria else 0.0
        role = _SCORE_STYLES[key][0] if key in criteria else "text"
        marks.append(Mark(LETTERS[key], role, selection.degree, float(np.nan_to_num(height))))
    top = max(float(np.fmax.reduce(np.concatenate([heights[key] for key in criteria]), initial=1.0)), 1.0)
    levels = [0, 2, *(10.0**power for power in range(1, min(300, math.ceil(top) + 1), math.ceil(top / 4)))]
    y_marks = tuple((math.log10(1 + level / 2), short(level, 4)) for level in levels)
    last = max(1, *(len(selection.scores) - 1 for selection in selections.values()))
    return Chart(Window(0, last, 0, top), layers, "degree", "behind the best", y_marks=y_marks, marks=tuple(marks))


def errors_chart(data: Data, top: int) -> Chart:
    """The error on the fitted data can only fall; on fresh data it makes a U."""
    if data.recipe:
        label, fresh = "fresh", fresh_errors(data, top)
    else:
        label, fresh = "left out", data.ladder(top).loo_mse[: top + 1]
    training = data.rss(top) / data.n
    with np.errstate(all="ignore"):
        logs = np.log10(np.where(training > 0, [training, fresh], np.nan))
    known = logs[np.isfinite(logs)] if np.isfinite(logs).any() else np.zeros(1)
    low, high = float(known.min()), min(float(known.max()), float(known[0]) + _ERROR_DECADES)
    low, high = padded(min(low, math.floor(high - 0.5)), max(high, math.ceil(low)))
    y_marks = tuple((power, short(10.0 ** max(-300, min(power, 300)), 4)) for power, _ in whole_ticks(low, high, 5))
    layers = (_by_degree("training", "data", "dotted", logs[0]), _by_degree(label, "fresh", "solid", logs[1]))
    return Chart(Window(0, max(1, top), low, high), layers, "degree", "mean squared error", y_marks=y_marks)


def repeats_chart(lab: Lab, repeats: Repeats, degree: int, curves: int) -> Chart:
    assert lab.recipe is not None
    truth = lab.recipe.truth
    fits = Curves(f"degree {degree} on fresh data", "repeat", "solid", lambda x: repeats.curves(degree, x)[:curves])
    x = np.linspace(*lab.window[:2], 2 * curves + 1)  # as markers, since a dotted line would be lost among the fits
    return Chart(lab.window, (fits, Dots("truth", "truth", x, truth(x))))
