"""Slopes, areas, peaks and unknown samples, in the samples' own units.

The first three are linear in the curve, or under a logarithm are made so by the delta method, and the fit gives their
standard errors.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from polyselect.core.data.clock import TIME_UNITS, UNITS
from polyselect.core.data.samples import Samples
from polyselect.core.models.fit import Fit
from polyselect.core.models.intervals import (
    Interval,
    checked_and_scaled,
    derivative,
    finite_interval,
    is_outside,
    predict,
    solve,
    stretch_around,
    turning_points,
)
from polyselect.core.numerics.arrays import Bools, Floats, finite
from polyselect.core.numerics.legendre import gauss

_FEWEST_NODES = 128  # of an area, since neither a posterior nor an exponential is a polynomial

_DISAGREE = 5  # times the noise: even a noise from five standards is passed so far only once in a hundred
_NO_LOGARITHM = "a reading is not above 0"


class Slope(NamedTuple):
    x: float
    slope: float | None
    interval: Interval | None
    per: str | None  # the unit of time, if x is dates or durations
    extrapolation: bool


class Area(NamedTuple):
    start: float  # "from" in JSON
    to: float
    area: float | None
    interval: Interval | None
    times: str | None  # the unit of time
    extrapolation: bool


class Peak(NamedTuple):
    x: float
    y: float | None
    kind: str  # "maximum" or "minimum"
    interval: Interval | None  # of x; an end is None where the data do not bound it
    y_interval: Interval | None


class Unknown(NamedTuple):
    """A sample whose x is wanted."""

    id: str  # empty for a bare value
    readings: list[float]
    reason: str | None = None  # why its readings cannot be used


class SolvedSample(NamedTuple):
    id: str
    y: float | None  # the mean of its readings, on the scale that is fitted
    readings: int
    x: float | None  # the first solution
    interval: Interval | None
    extrapolation: bool
    others: list[float]  # further solutions within the samples
    reason: str | None  # why there is no y, or why it is in doubt


def unit_of_time(samples: Samples) -> tuple[str | None, float]:
    """Return the unit that suits the range of x, and its size in x's own unit."""
    if not samples.labels.clock:
        return "second" if samples.labels.timed else None, 1.0
    own = UNITS[samples.labels.clock]
    span = (samples.whole_range[1] - samples.whole_range[0]) * own
    unit = next((name for name in ("year", "day") if span >= 2 * TIME_UNITS[name]), "hour")
    return unit, TIME_UNITS[unit] / own


def slopes(fit: Fit, own_x: Floats) -> list[Slope]:
    x, log = checked_and_scaled(fit, "x", own_x), fit.samples.labels.log
    unit, size = unit_of_time(fit.samples)
    fitted = derivative(fit, fit.curve.deviation, x)

    def measure(curve: Callable[[Floats], Floats]) -> Floats:
        change = derivative(fit, curve, x)
        return change + fitted[:, None] * curve(x) if "y" in log else change

    with np.errstate(over="ignore", invalid="ignore"):
        factor = size * (np.exp(fit.curve(x)) if "y" in log else 1) / (own_x if "x" in log else 1)
        values, halves = factor * fitted, factor * fit.quantile * fit.standard_error(measure)
        rows = zip(own_x.tolist(), values, values - halves, values + halves, is_outside(fit, x).tolist(), strict=True)
    return [
        Slope(at, finite(value), finite_interval(low, high), unit, outside) for at, value, low, high, outside in rows
    ]


def area(fit: Fit, own_start: float | None, own_end: float | None) -> Area:
    """Integrate by Gauss's rule. An end that is None is that of the samples.

    Where y is an exponential, the interval is even in the logarithm of the area.
    """
    low, high = (float(fit.samples.own("x", end)) for end in fit.samples.x_range)
    own_start, own_end = low if own_start is None else own_start, high if own_end is None else own_end
    ends, log = checked_and_scaled(fit, "x", np.array([own_start, own_end])), fit.samples.labels.log
    nodes, weights = gauss(max(fit.degree // 2, _FEWEST_NODES))
    x = ends[0] + nodes * (ends[1] - ends[0])
    unit, size = unit_of_time(fit.samples)
    with np.errstate(over="ignore", invalid="ignore"):
        weights = weights * (ends[1] - ends[0]) / size * (np.exp(x) if "x" in log else 1)
        heights = fit.samples.own("y", fit.curve(x))
        value = float(weights @ heights)
        gradient = weights * heights if "y" in log else weights
        half = fit.quantile * float(fit.standard_error(lambda curve: gradient @ curve(x)))
        bounds: Any = (value - half, value + half)
        if "y" in log and value:
            bounds = sorted(value * np.exp([-half / value, half / value]))
    return Area(own_start, own_end, finite(value), finite_interval(*bounds), unit, bool(is_outside(fit, ends).any()))


def peaks(fit: Fit) -> list[Peak]:
    """Find each turn within the samples. Its interval is the stretch of x over which the slope's interval holds 0."""

    def is_sloping(x: Floats) -> Bools:
        half = fit.quantile * fit.standard_error(lambda curve: derivative(fit, curve, x))
        return np.asarray(np.abs(derivative(fit, fit.curve.deviation, x)) > half)

    turns, found = turning_points(fit), []
    bounds = [fit.samples.x_range[0], *turns]
    for before, x, there in zip(bounds, turns, predict(fit, fit.samples.own("x", turns)), strict=False):
        kind = "maximum" if fit.curve.deviation(x) > fit.curve.deviation(before) else "minimum"
        interval = stretch_around(fit, x, is_sloping) if there.confidence else None
        found.append(Peak(there.x, there.y, kind, interval, there.confidence))
    return found


def solved_samples(fit: Fit, samples: Sequence[Unknown], readings: float) -> list[SolvedSample]:
    """Solve for the mean of each sample's readings. One that has a single value is the mean of `readings`."""
    if "y" in fit.samples.labels.log:
        samples = [Unknown(one.id, [], _NO_LOGARITHM) if min(one.readings, default=1) <= 0 else one for one in samples]
    by_count: dict[float, list[int]] = {}
    for place, (_, values, _) in enumerate(samples):
        if values:
            by_count.setdefault(len(values) if len(values) > 1 and readings < math.inf else readings, []).append(place)
    solved = [SolvedSample(one.id, None, 0, None, None, False, [], one.reason or "no readings") for one in samples]
    for count, places in by_count.items():
        scaled = [checked_and_scaled(fit, "y", np.array(samples[place].readings)).mean() for place in places]
        means = fit.samples.own("y", np.array(scaled))
        for place, mean, found in zip(places, means.tolist(), solve(fit, means, count), strict=True):
            solved[place] = solved[place]._replace(
                y=mean, reason=None, readings=int(count) if count < math.inf else len(samples[place].readings)
            )
            if found:
                first, others = found[0], [one.x for one in found[1:] if not one.extrapolation]
                solved[place] = solved[place]._replace(
                    x=first.x, interval=first.interval, extrapolation=first.extrapolation, others=others
                )
                solved[place] = solved[place]._replace(reason=_disagreement(fit, first.x, samples[place].readings))
    return solved


def _disagreement(fit: Fit, x: float, readings: list[float]) -> str | None:
    """The interval takes the readings to scatter as the standards do."""
    if len(readings) < 2 or not fit.row_noise:
        return None
    noise = float(fit.scatter(fit.samples.scaled("x", np.array([x])))[0])
    scatter = float(np.std(fit.samples.scaled("y", np.array(readings)), ddof=1))
    return f"its readings scatter {scatter / noise:.0f} times the noise" if scatter > _DISAGREE * noise > 0 else None
