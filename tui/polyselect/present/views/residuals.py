"""The Residuals view: what the fit leaves."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from polyselect.core.models.findings import Kind
from polyselect.core.numerics.arrays import Floats
from polyselect.lab.state import Lab
from polyselect.present.plot.chart import Chart, Curves, Dots
from polyselect.present.text.fit_summary import inspector_lines
from polyselect.present.views.fit import inspect_command, singled_out
from polyselect.present.views.view import (
    Block,
    Picture,
    Printout,
    Room,
    View,
)

_SIGNS = {
    Kind.UNSUITED: "the pattern is the shape that is missed",
    Kind.TOO_LOW: "the pattern shows that the degree is too low",
    Kind.GROWING: "the funnel is growing noise",
    Kind.OUTLIERS: "far outside the band: an outlier",
    Kind.CORRELATED: "runs on one side are correlated noise",
    Kind.ONE_ROW_DECIDES: "the lone row has no residual: it decides",
}


class ResidualsView(View):
    key, title, about = "residuals", "Residuals", "what the fit leaves"
    only_the_fit = True

    def pictures(self, lab: Lab, room: Room) -> Iterator[Picture]:
        chart = residuals_chart(lab)
        yield Picture(room.legend(chart), room.draw(chart)[0], _pointer(lab))

    def blocks(self, lab: Lab) -> list[Block]:
        return [residuals_chart(lab), Printout(inspector_lines(lab.fit()), inspect_command(lab, "--plot"))]


def _pointer(lab: Lab) -> str:
    """What to look for."""
    for finding in lab.fit().found:
        if finding.kind in _SIGNS and (finding.rows or finding.kind is not Kind.OUTLIERS):
            return _SIGNS[finding.kind]
    return "a pattern means the degree is too low"


def residuals_chart(lab: Lab) -> Chart:
    fit = lab.fit()
    data = fit.data
    residuals = fit.residuals if fit.rss else np.zeros(data.n)

    def band(x: Floats) -> list[Floats]:
        edge = 2 * (fit.noise or np.nan) * np.sqrt(data.variance_factor(x))
        return [edge, -edge]

    reach = float(np.fmax.reduce(band(np.array(data.x_range))[0], initial=0))
    height = max(1.5 * reach, 1.05 * float(np.abs(residuals).max()))
    height = max(height, 1e-200) if fit.rss else height or 1.0
    layers: tuple[Curves | Dots, ...] = (
        Dots("residuals", "data", data.x, residuals),
        *singled_out(fit, residuals),
        Curves("fit", "fit", "solid", lambda x: [np.zeros_like(x)]),
        Curves("2 × noise" if data.known_noise else "2 × residual SD", "truth", "dashed", band),
    )
    window = lab.window._replace(bottom=-height, top=height)
    return Chart(window, layers, data.labels.x, "residual", data.labels.clock)
