"""Whether the data is simpler in the logarithm of x, of y or of both."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from polyselect.core.advice.advising import Advice
from polyselect.core.advice.pilot import factors_of
from polyselect.core.models.posterior import Posteriors

_PRICE = 2.0  # of each logarithm, in log evidence
_HIGHEST = 8  # a logarithm that needs a higher degree has not made the data simple


class Logarithm(NamedTuple):
    axes: str  # "x", "y" or "xy"
    degree: int
    gain: float  # in log evidence, over the best polynomial with the best kind of noise


def best_logarithm(advice: Advice) -> Logarithm | None:
    pilot = advice.pilot
    x_allows = pilot.x[0] > 0 and pilot.x[-1] > 2 * pilot.x[0] and not advice.data.labels.clock
    y_allows = pilot.y.max() > 2 * pilot.y.min() > 0
    choices = {"x": x_allows, "y": y_allows, "xy": x_allows and y_allows}
    found = [_tried(advice, axes) for axes, allowed in choices.items() if allowed]
    return max((one for one in found if one.degree <= _HIGHEST), key=lambda one: one.gain, default=None)


def _tried(advice: Advice, axes: str) -> Logarithm:
    pilot, weights = advice.pilot, advice.pilot.root_weights
    x, y = np.log(pilot.x) if "x" in axes else pilot.x, pilot.y
    if "y" in axes:
        usual = math.exp(np.log(y).mean())  # in this unit, the evidence compares with that for y itself
        if advice.data.weighting:
            weights = weights * y / usual
        y = usual * np.log(y)
    space, rows = pilot.laid_out(x, (y - np.median(y)) / pilot.frame.scale, weights)
    posteriors = Posteriors(space, factors_of(rows[None]), pilot.n, pilot.floors(pilot.top))
    simple = posteriors.moments().chances
    gain = float(posteriors.evidence[0]) - advice.evidence - _PRICE * len(axes)
    return Logarithm(axes, int(simple.argmax()), gain)
