"""Chart an analysis: the curve among its samples, and its residuals."""

from functools import lru_cache, partial

import numpy as np

from polyselect.core.analysis.analysis import Analysis, with_all_rows
from polyselect.core.data.preparation import left_out
from polyselect.core.data.samples import Samples
from polyselect.core.data.truths import Points, Truth
from polyselect.core.models.fit import Fit
from polyselect.core.models.noise_models import Outliers
from polyselect.core.models.validation import Validation
from polyselect.core.numerics.arrays import Floats
from polyselect.lab.figure_style import FigureStyle
from polyselect.lab.window import Window, around_samples, padded
from polyselect.present.plot.chart import Area, Chart, Curves, Dots, Layer, Ribbon
from polyselect.present.text.fit_summary import level_text
lazy from polyselect.present.plot.svg import figure


def fit_chart(analysis: Analysis, validation: Validation | None = None) -> Chart:
    truth = analysis.samples.recipe.truth if analysis.samples.recipe else None
    layers = [layer for group in fit_layers(analysis, validation, truth).values() for layer in group]
    return Chart.about(analysis.samples.labels, around_samples(analysis.model, truth.points if truth else ()), layers)


def samples_chart(samples: Samples) -> Chart:
    window = Window(*padded(*samples.x_range, 0), *padded(float(samples.y.min()), float(samples.y.max()), 0.005))
    return Chart.about(samples.labels, window, [Dots("samples", "data", samples.x, samples.y)])


def fit_layers(analysis: Analysis, validation: Validation | None, truth: Truth | None) -> dict[str, list[Layer]]:
    """Return the layers by the names that they can be hidden under."""
    fit, samples = analysis.fit, analysis.samples
    layers: dict[str, list[Layer]] = {"truth": []} if samples.recipe else {}
    if truth:
        points = [_dots_at(truth.points)] if truth.points else []
        layers["truth"] = [*points, Ribbon("truth", "truth", truth)]
    test = validation.samples if validation and validation.seed else None
    drawn = validation.fit if validation else fit  # without any rows that are held out
    layers["samples"] = [
        Dots("training" if test else "samples", "data", drawn.samples.x, drawn.samples.y),
        *_outliers(fit, samples.y),
        *_left_out(analysis),
    ]
    if test:
        layers["test samples"] = [Dots("test", "fresh", test.x, test.y)]
    layers["fit"] = [Curves("fit" if drawn is fit else "refit", "fit", "solid", lambda x: [drawn.curve(x)])]
    if fit.model.through:
        layers["fit"].append(Dots("fixed", "held", *np.array([fit.model.through]).T))
    if not samples.recipe and drawn.row_noise:
        layers["bands"] = [
            Area(f"{level_text(fit)} curve", "confidence", partial(band_of, drawn, 0)),
            Area(f"{level_text(fit)} new y", "prediction", partial(band_of, drawn, 1)),
        ]
    return layers


@lru_cache(maxsize=1)
def _dots_at(points: Points) -> Dots:
    """The same arrays come back each time, so that their cells are remembered."""
    return Dots("points", "points", *np.array(points).T)


def as_figure(chart: Chart, degree: int, style: FigureStyle) -> str:
    """Return the chart as SVG for a paper, where its legend must say which fit it is."""
    layers = (one._replace(label=f"degree {degree}") if one.label == "fit" else one for one in chart.layers)
    return figure(chart._replace(layers=tuple(layers)), style)


def _left_out(analysis: Analysis) -> list[Dots]:
    if not analysis.request.exclude:
        return []
    samples, x, y = with_all_rows(analysis.original, analysis.request)
    gone = left_out(samples, analysis.request.exclude)
    return [Dots("left out", "left out", x[gone], y[gone])]


def _outliers(fit: Fit, y: Floats) -> list[Dots]:
    noise_model = fit.model.noise_model
    if not isinstance(noise_model, Outliers) or not len(noise_model.rows):
        return []
    return [Dots("outlier", "outlier", fit.samples.x[noise_model.rows], y[noise_model.rows])]


def band_of(fit: Fit, kind: int, x: Floats) -> tuple[Floats, Floats]:
    centre, half = fit.curve(x), fit.half_widths(x)[kind]
    return centre - half, centre + half


def residuals_chart(analysis: Analysis, window: Window | None = None) -> Chart:
    """Chart the residuals over the range of x in `window`, or by default over that of the samples."""
    fit, samples = analysis.fit, analysis.samples
    residuals = np.zeros(samples.n) if fit.is_through_every_sample else fit.residuals

    def band(x: Floats) -> tuple[Floats, Floats]:
        edge = 2 * fit.scatter(x) if fit.row_noise else np.full(len(x), np.nan)
        return -edge, edge

    reach = float(np.fmax.reduce(band(np.array(samples.x_range))[1], initial=0))
    height = max(1.1 * reach, 1.01 * float(np.abs(residuals).max()))
    if fit.rss:
        height = max(height, 1e-200)
    elif not height:
        height = 1.0
    layers: tuple[Layer, ...] = (
        Dots("residuals", "data", samples.x, residuals),
        *_outliers(fit, residuals),
        Curves("fit", "fit", "solid", lambda x: [np.zeros_like(x)]),
        Area("2 × noise", "prediction", band),
    )
    window = (window or around_samples(analysis.model))._replace(bottom=-height, top=height)
    name = "residual in ln y" if "y" in samples.labels.log else "residual"
    return Chart.about(samples.labels._replace(y=name, log=samples.labels.log.replace("y", "")), window, layers)
