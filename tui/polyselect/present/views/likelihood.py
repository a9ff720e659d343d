"""The likelihood: the bell of the noise about the curve, each sample's height on it, and their sum as logarithms."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from polyselect.core.analysis.likelihood import Likelihood, density, likelihood_of
from polyselect.lab.state import Lab
from polyselect.lab.window import Window
from polyselect.present.plot.chart import DENSE, Chart, Curves, Dots, Outlines, sticks
from polyselect.present.text.numbers import four_digits, short
from polyselect.present.text.spans import Line, columns, heads, indented, length, line_of, restyled
from polyselect.present.views.view import DEGREE_HINT, Block, Hint, Part, Picture, Printout, Room, View, read_out

_BELL = np.linspace(-2.5, 2.5, 51)  # in standard deviations
_FLOATS = 700  # the logarithm of the largest that can be held, roughly
_WIDTH = 0.16  # of the plot, for a bell that lies on its side


class LikelihoodView(View):
    key, title, about = "likelihood", "Likelihood", "how probable each sample is under the curve"
    terms = ("Log-likelihood",)
    has_key = on_the_header = False
    one_at_a_time = True

    def parts(self, lab: Lab) -> dict[str, Part]:
        return {
            "bell": lambda lab, room: room.picture(_on_its_side(lab)),
            "misses": lambda lab, room: room.picture(_upright(lab), "by the size of the miss"),
            "sum": _sum,
        }

    def blocks(self, lab: Lab) -> list[Block]:
        return [_on_its_side(lab), _upright(lab), Printout(_table(lab, 20), "")]

    def hints(self, lab: Lab) -> tuple[Hint, ...]:
        return Hint("left/right", "Sample"), DEGREE_HINT

    def moved(self, lab: Lab, across: int, down: int) -> Lab:
        return replace(lab, sample=(lab.sample + across + down) % lab.model().counts.n)

    def readings(self, lab: Lab) -> dict[str, str]:
        found, at = _chosen(lab)
        if lab.picture == "sum":
            return {"Misfit": _fixed(found.squares.sum()), "−2 ln L": _fixed((found.squares + found.constants).sum())}
        readings = {"Miss": short(float(found.fit.residuals[at]), 2), "Height": short(float(found.densities[at]))}
        log_likelihood = -float((found.squares + found.constants).sum()) / 2
        if lab.picture == "misses" and abs(log_likelihood) < _FLOATS:
            readings["L"] = short(math.exp(log_likelihood))
        return readings


def _fixed(value: float) -> str:
    return f"{value:.2f}" if abs(value) < 1e6 else four_digits(value)


def _chosen(lab: Lab) -> tuple[Likelihood, int]:
    """Return the index of the sample on show too. They are gone through from left to right."""
    model = lab.model()
    return likelihood_of(model, lab.degree_in_use), int(model.samples.order[lab.sample % model.counts.n])


def _on_its_side(lab: Lab) -> Chart:
    (found, at), window = _chosen(lab), lab.window
    samples, noise = found.fit.samples, found.noise[at]
    fitted, reach = found.fit.fitted, _BELL[-1] * float(np.median(found.noise))
    window = window._replace(bottom=min(window.bottom, fitted.min() - reach), top=max(window.top, fitted.max() + reach))
    x, y, centre = samples.x[at], samples.y[at], found.fit.curve(samples.x[at])
    way = 1 if x < (window.left + window.right) / 2 else -1
    scale = way * _WIDTH * (window.right - window.left) / density(np.zeros(1), noise)[0]
    bell = np.column_stack([x + scale * density(_BELL * noise, noise), centre + _BELL * noise])
    layers = (
        Dots("samples", "data", samples.x, samples.y),
        Curves("fit", "fit", "solid", lambda x: [found.fit.curve(x)]),
        Outlines("", "points", [np.array([[x, y], [x + scale * found.densities[at], y]])]),
        Outlines("bell of the noise", "series0", [bell, np.array([[x, bell[0, 1]], [x, bell[-1, 1]]])]),
        Dots("this sample's height", "points", samples.x[[at]], samples.y[[at]]),
    )
    remark = (
        f"This sample misses by {short(float(y - centre))}, where the bell's height is {short(found.densities[at])}."
    )
    return Chart.about(samples.labels, window, layers)._replace(remark=remark)


def _upright(lab: Lab) -> Chart:
    """Where the noise differs between samples, each miss is scaled to the noise of the one on show."""
    found, at = _chosen(lab)
    noise = float(found.noise[at])
    misses = found.fit.residuals / found.noise * noise
    heights, reach = density(misses, noise), max(3 * noise, 1.05 * float(np.abs(misses).max()))
    layers = (
        Curves("bell of the noise", "series0", "solid", lambda x: [density(x, noise)]),
        Dots("this sample", "points", misses[[at]], heights[[at]]),
        Dots("samples", "held" if len(misses) <= DENSE else "data", misses, heights),
        sticks("", "repeat", misses[:DENSE], 0 * misses[:DENSE], heights[:DENSE]),
    )
    return Chart(Window(-reach, reach, 0, float(density(np.zeros(1), noise)[0])), layers, "miss", "height")


def _table(lab: Lab, most: int) -> list[Line]:
    found, at = _chosen(lab)
    samples, costs = found.fit.samples, found.squares + found.constants
    first = max(0, min(lab.sample % samples.n - most // 2, samples.n - most))
    shown = samples.order[first : first + most].tolist()
    rows = [heads("miss", "height", "−2 ln height", "=", "(miss/noise)²", "+", "constant")]
    for row in shown:
        cells = short(found.fit.residuals[row], 2), short(float(density(found.fit.residuals[row], found.noise[row])))
        rows.append(_row(*cells, costs[row], found.squares[row], found.constants[row], "text"))
    rows.append(_row(f"all {samples.n:,}", "", costs.sum(), found.squares.sum(), found.constants.sum(), "title"))
    lines = columns(rows, 3)
    return [restyled(line, "chosen") if row == at else line for row, line in zip([-1, *shown, -1], lines, strict=True)]


def _row(miss: str, height: str, cost: float, square: float, constant: float, role: str) -> Line:
    return [(text, role) for text in (miss, height, _fixed(cost), "", _fixed(square), "", _fixed(constant))]


def _sum(lab: Lab, room: Room) -> Picture:
    lines, title = _table(lab, max(1, room.height - 2)), "−2 ln L is the sum over the samples"
    margin, describe = max(0, (room.width - length(lines[0])) // 2), partial(read_out, title, [lines[0], lines[-1]])
    return Picture(line_of(title), [indented(line, margin) for line in lines], describe=describe)
