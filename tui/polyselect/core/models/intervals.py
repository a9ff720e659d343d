"""Reading a fit in both directions: y at a given x, and x for a given y."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from polyselect.core.checks import InputError, real
from polyselect.core.data.clock import x_number
from polyselect.core.models.curve import Curve
from polyselect.core.numerics.arrays import Bools, Floats, finite
from polyselect.core.numerics.newton import EPSILON

Interval = tuple[float | None, float | None]

_NEARBY = 0.5  # data ranges: solutions farther out are listed only when there is no other


class Prediction(NamedTuple):
    x: float
    y: float | None
    confidence: Interval | None
    prediction: Interval | None
    extrapolation: bool


class Solution(NamedTuple):
    y: float
    x: float
    interval: Interval | None  # an end is None where the data do not bound it
    extrapolation: bool


def predict(fit: Curve, x: float | str) -> Prediction:
    x = x_number(x, fit.data.labels.clock)
    y = float(fit(x))
    confidence, prediction = (
        (y - half, y + half) if finite(y + half) is not None else None
        for half in (float(halves[0]) for halves in fit.half_widths(np.array([x])))
    )
    low, high = fit.data.x_range
    return Prediction(x, finite(y), confidence, prediction, not low <= x <= high)


def solve(fit: Curve, y: float | str) -> list[Solution]:
    """The interval is the stretch around each solution over which the prediction band contains `y`."""
    y = real("y", y)
    if fit.degree == 0 or not fit.data.rss(0)[0]:
        raise InputError("the fit is flat, so it cannot give an x for a y")
    low, high = fit.data.x_range
    span, target = high - low, y - fit.ladder.offset

    def miss(x: Floats) -> Floats:
        return fit.deviation(x) - target

    def excluded(x: Floats) -> Bools:
        return np.abs(miss(x)) > fit.half_widths(x)[1]

    grid = _search_grid(fit)
    misses = miss(grid)
    grid, misses = grid[np.isfinite(misses)], misses[np.isfinite(misses)]
    # A touch at a turning point, or at the very end of the data, has no change of sign to find.
    rounding = 16 * EPSILON * max(abs(y), abs(fit.ladder.offset), float(np.abs(fit.deviation(fit.data.x[:99])).max()))
    signs = np.where(np.abs(misses) <= rounding, 0, np.sign(misses))
    crossings = np.flatnonzero(signs[:-1] * signs[1:] < 0)
    crossed = _boundary(lambda x: np.sign(miss(x)) != signs[crossings], grid[crossings], grid[crossings + 1])
    touched = grid[(signs == 0) & (np.append(1, signs[:-1]) != 0)]
    roots = np.sort(np.concatenate([crossed, touched]))
    beyond = np.maximum(low - roots, roots - high) / span
    if roots.size:
        roots = roots[beyond <= max(_NEARBY, beyond.min())]

    outside = grid[excluded(grid)]
    ends = np.full((2, len(roots)), np.nan)
    for side, index in enumerate([np.searchsorted(outside, roots) - 1, np.searchsorted(outside, roots, "right")]):
        bounded = (index >= 0) & (index < len(outside))
        ends[side, bounded] = _boundary(excluded, roots[bounded], outside[index[bounded]])
    has_band = np.isfinite(fit.half_widths(roots)[1])
    slack = 1e-12 * span
    return [
        Solution(y, x, (finite(left), finite(right)) if banded else None, not low - slack <= x <= high + slack)
        for x, left, right, banded in zip(roots.tolist(), ends[0], ends[1], has_band, strict=True)
    ]


def _search_grid(fit: Curve) -> Floats:
    """Dense over the data, ever wider beyond it, and with the turning points, so that no root hides in a gap."""
    low, high = fit.data.x_range
    span = high - low
    far = span * np.geomspace(1e-3, 1e12, 700)
    nodes = np.unique([low, high, *fit.ladder.basis.nodes[: fit.degree]])
    between = np.interp(np.linspace(0, len(nodes) - 1, 8 * len(nodes)), np.arange(len(nodes)), nodes)
    parts = [low - far, np.linspace(low, high, 801), between, high + far]
    with np.errstate(all="ignore"):
        t = np.polynomial.chebyshev.chebpts1(fit.degree + 1)
        series = fit.deviation(low + (t + 1) / 2 * span) @ np.polynomial.chebyshev.chebvander(t, fit.degree)
        series[0] /= 2  # the curve in Chebyshev polynomials, up to a factor
        if np.isfinite(series).all():
            turns = np.polynomial.Chebyshev(series).trim(1e-14 * np.abs(series).max()).deriv().roots()
            parts.append(low + (turns.real + 1) / 2 * span)
    return np.unique(np.concatenate(parts))


def _boundary(holds: Callable[[Floats], Bools], false_at: Floats, true_at: Floats) -> Floats:
    """Bisect for where `holds` turns true."""
    for _ in range(64 if len(true_at) else 0):
        middle = (false_at + true_at) / 2
        inside = holds(middle)
        false_at, true_at = np.where(inside, false_at, middle), np.where(inside, middle, true_at)
    return true_at
