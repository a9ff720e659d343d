"""Reading a fit in both directions: y at a given x, and x for a given y.

The interval for x is the inversion interval of calibration, which is read from the prediction band.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from polyselect.core.checks import LARGEST, InputError, real
from polyselect.core.models.fit import Fit
from polyselect.core.numerics.arrays import Bools, Floats, Ints, blocks, finite
from polyselect.core.numerics.newton import EPSILON

Interval = tuple[float | None, float | None]

_NEARBY = 0.5  # times the x range: solutions farther out are listed only when there is no other
_AT_ONCE = 500  # values of y solved together: more is faster, but each takes a copy of the search grid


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


@dataclass(frozen=True, eq=False)
class Predictions(Sequence[Prediction]):
    """Each interval is a row of two. What cannot be given is nan."""

    x: Floats
    y: Floats
    confidence: Floats
    prediction: Floats
    extrapolation: Bools

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Predictions(*(column[index] for column in vars(self).values()))
        confidence, prediction = finite_interval(*self.confidence[index]), finite_interval(*self.prediction[index])
        outside = bool(self.extrapolation[index])
        return Prediction(float(self.x[index]), finite(self.y[index]), confidence, prediction, outside)


def finite_interval(low: float, high: float) -> Interval | None:
    return (float(low), float(high)) if math.isfinite(low) and math.isfinite(high) else None


def is_outside(fit: Fit, x: Floats) -> Bools:
    low, high = fit.samples.x_range
    slack = 1e-12 * (high - low)
    return (x < low - slack) | (x > high + slack)


def checked_and_scaled(fit: Fit, axis: str, values: Floats) -> Floats:
    if not (usable := np.abs(values) <= LARGEST).all():
        real(axis, values[usable.argmin()])  # this raises the usual message
    return np.asarray(fit.samples.scaled(axis, values))


def predict(fit: Fit, own_x: Floats) -> Predictions:
    """Predict y at each x, with its intervals. Both axes are in the samples' own units."""
    x = checked_and_scaled(fit, "x", own_x)
    y = fit.curve(x)
    low, high = fit.samples.x_range
    halves = np.empty((2, len(x)))
    for rows in blocks(len(x)):
        halves[:, rows] = fit.half_widths(x[rows])
    with np.errstate(invalid="ignore", over="ignore"):
        confidence, prediction = (fit.samples.own("y", np.column_stack([y - half, y + half])) for half in halves)
    return Predictions(own_x, fit.samples.own("y", y), confidence, prediction, (x < low) | (x > high))


def solve(fit: Fit, own_y: Floats, readings: float = 1) -> list[list[Solution]]:
    """Find each x at which the curve reaches each y: those within the samples first, and then the nearest.

    A solution's interval is the stretch around it over which the band for a mean of `readings` contains its y.
    """
    if fit.degree == 0 or not fit.model.rss(0)[0]:
        raise InputError("the fit is flat, so it cannot give an x for a y")
    y = checked_and_scaled(fit, "y", own_y)
    grid = _search_grid(fit)
    curve, band = fit.curve.deviation(grid), fit.half_widths(grid, readings)[1]
    solutions: list[list[Solution]] = [[] for _ in y]
    for part in blocks(len(y), _AT_ONCE):
        owners, roots, ends = _solved(fit, y[part], grid, curve, band, readings)
        banded = np.isfinite(fit.half_widths(roots, readings)[1])
        outside = is_outside(fit, roots)
        roots, ends = fit.samples.own("x", roots), fit.samples.own("x", ends)
        for index, owner in enumerate((part.start + owners).tolist()):
            interval = (finite(ends[0, index]), finite(ends[1, index])) if banded[index] else None
            if math.isfinite(x := float(roots[index])):
                solutions[owner].append(Solution(float(own_y[owner]), x, interval, bool(outside[index])))
    return solutions


def _solved(
    fit: Fit, y: Floats, grid: Floats, curve: Floats, band: Floats, readings: float
) -> tuple[Ints, Floats, Floats]:
    """Return, for each root, the index of its y, its x, and the two ends of its interval."""
    low, high = fit.samples.x_range
    targets = y - fit.curve.offset
    misses = curve - targets[:, None]
    # A touch at a turning point, or at the very end of the data, has no change of sign to find.
    size = np.maximum(
        np.abs(y), max(abs(fit.curve.offset), float(np.abs(fit.curve.deviation(fit.samples.x[:99])).max()))
    )
    signs = np.where(np.abs(misses) <= 16 * EPSILON * size[:, None], 0, np.sign(misses))
    rows, left = np.nonzero(signs[:, :-1] * signs[:, 1:] < 0)
    crossed = _boundary(
        lambda x: np.sign(fit.curve.deviation(x) - targets[rows]) != signs[rows, left], grid[left], grid[left + 1]
    )
    touching, touched = np.nonzero((signs == 0) & (np.insert(signs[:, :-1], 0, 1, axis=1) != 0))
    owners, roots = np.append(rows, touching), np.append(crossed, grid[touched])

    beyond = np.maximum(low - roots, roots - high) / (high - low or np.ptp(fit.model.x_range))
    nearest = np.full(len(y), np.inf)
    np.minimum.at(nearest, owners, beyond)
    kept = np.flatnonzero(beyond <= np.maximum(_NEARBY, nearest[owners]))
    kept = kept[np.lexsort((roots[kept], np.where(beyond > 1e-12, beyond, 0)[kept]))]
    owners, roots = owners[kept], roots[kept]

    # Each end lies between the root and the nearest grid point on that side at which the band excludes its y.
    excluded = (np.abs(misses) > band)[owners]
    ends = np.full((2, len(roots)), np.nan)
    for side, beside in enumerate((grid < roots[:, None], grid > roots[:, None])):
        outside = excluded & beside
        bounded = outside.any(axis=1)
        first, last = outside.argmax(axis=1), -1 - outside[:, ::-1].argmax(axis=1)
        far = grid[last] if side == 0 else grid[first]
        excludes = partial(_excludes, fit, readings, targets[owners[bounded]])
        ends[side, bounded] = _boundary(excludes, roots[bounded], far[bounded])
    return owners, roots, ends


def _excludes(fit: Fit, readings: float, targets: Floats, x: Floats) -> Bools:
    return np.abs(fit.curve.deviation(x) - targets) > fit.half_widths(x, readings)[1]


def derivative(fit: Fit, curve: Callable[[Floats], Floats], x: Floats) -> Floats:
    """Differentiate by a central difference, which is good to about nine digits and works for the posterior too."""
    low, high = fit.samples.x_range
    reach = np.maximum(np.maximum((high - low) or 1.0, np.abs(x - low)), 2**22 * np.spacing(np.abs(x)))
    step = 2 ** (np.floor(np.log2(reach)) - 20)  # a power of two is added without rounding
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(((curve(x + step) - curve(x - step)).T / ((x + step) - (x - step))).T)


def turning_points(fit: Fit) -> Floats:
    """Return each x within the samples at which the curve turns, on the scale that is fitted."""
    low, high = fit.samples.x_range
    if fit.degree < 2 or not fit.model.rss(0)[0]:
        return np.zeros(0)
    grid = _search_grid(fit)
    grid = grid[(low <= grid) & (grid <= high)]
    grid = np.sort(np.append(grid, (grid[1:] + grid[:-1]) / 2))
    slopes = derivative(fit, fit.curve.deviation, grid)
    is_clear = np.abs(slopes) > 1e-8 * np.abs(slopes).max()  # a slope that only touches 0 is no turn
    grid, rises = grid[is_clear], slopes[is_clear] > 0
    before = np.flatnonzero(rises[1:] != rises[:-1])
    return _boundary(
        lambda x: (derivative(fit, fit.curve.deviation, x) > 0) != rises[before], grid[before], grid[before + 1]
    )


def stretch_around(fit: Fit, x: float, is_excluded: Callable[[Floats], Bools]) -> Interval:
    """Return, in x's own units, the nearest place on each side of `x` that is excluded, or None if there is none."""
    grid = _search_grid(fit)
    grid = grid[is_excluded(grid)]
    ends = []
    for beyond in (grid[grid < x][-1:], grid[grid > x][:1]):
        end = fit.samples.own("x", _boundary(is_excluded, np.full(len(beyond), x), beyond))
        ends.append(finite(end[0]) if len(end) else None)
    return ends[0], ends[1]


def worked_back(fit: Fit) -> Floats:
    """Return the x that the curve gives for each sample's y, on the same side of any turn, or nan if there is none."""
    samples, found = fit.samples, np.full(fit.n, np.nan)
    if fit.degree == 0 or not fit.model.rss(0)[0]:
        return found
    grid = _search_grid(fit)
    curve = fit.curve.deviation(grid)
    moves = np.flatnonzero(np.diff(curve))
    rises = np.diff(curve)[moves] > 0
    edges = [0, *moves[1:][rises[1:] != rises[:-1]], len(grid) - 1]
    for first, last in pairwise(edges):
        rows = np.flatnonzero((grid[first] <= samples.x) & (samples.x <= grid[last]))
        order = slice(None, None, 1 if curve[last] > curve[first] else -1)
        heights, places = curve[first : last + 1][order], grid[first : last + 1][order]
        y = samples.y[rows] - fit.curve.offset
        x = np.interp(y, heights, places, left=np.nan, right=np.nan)
        for _ in range(3):  # Newton's steps
            with np.errstate(all="ignore"):
                step = (fit.curve.deviation(x) - y) / derivative(fit, fit.curve.deviation, x)
            x = np.clip(x - np.where(np.isfinite(step), step, 0), grid[first], grid[last])
        found[rows] = x
    return np.asarray(samples.own("x", found))


def _search_grid(fit: Fit) -> Floats:
    """Return x values between which no root can hide: dense over the samples, wider beyond, and at turning points."""
    low, high = fit.samples.x_range
    span = high - low
    far = span * np.geomspace(1e-3, 1e12, 700)
    nodes = np.unique([low, high, *fit.curve.basis.nodes[: fit.degree]])
    between = np.interp(np.linspace(0, len(nodes) - 1, 8 * len(nodes)), np.arange(len(nodes)), nodes)
    parts = [low - far, np.linspace(low, high, 801), between, high + far]
    with np.errstate(all="ignore"):
        t = np.polynomial.chebyshev.chebpts1(fit.degree + 1)
        series = fit.curve.deviation(low + (t + 1) / 2 * span) @ np.polynomial.chebyshev.chebvander(t, fit.degree)
        series[0] /= 2  # the curve in Chebyshev polynomials, up to a factor
        if np.isfinite(series).all():
            turns = np.polynomial.Chebyshev(series).trim(1e-14 * np.abs(series).max()).deriv().roots()
            parts.append(low + (turns.real + 1) / 2 * span)
    grid = np.unique(np.concatenate(parts))
    return grid[np.isfinite(fit.curve.deviation(grid))]


def _boundary(holds: Callable[[Floats], Bools], false_at: Floats, true_at: Floats) -> Floats:
    """Bisect for where `holds` turns true."""
    if not len(true_at):
        return true_at
    for _ in range(64):
        middle = (false_at + true_at) / 2
        inside = holds(middle)
        false_at, true_at = np.where(inside, false_at, middle), np.where(inside, middle, true_at)
    return true_at
