"""Tests of whether a fit leaves more than noise."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from polyselect.core.data.samples import Data
from polyselect.core.numerics.distributions import chi_square_tail, f_tail

_DECISIVE = 0.001
_NOTABLE_EXCESS = 1.1


class LackOfFit(NamedTuple):
    """The scatter about the fit against the scatter among repeats at the same x."""

    degree: int
    f: float
    numerator_df: int
    denominator_df: int
    p: float


def excess_scatter(data: Data, degree: int) -> float | None:
    """How many times the known noise the residuals are, if chance cannot explain it."""
    freedom = data.n - degree - 1
    if not data.known_noise or not freedom:
        return None
    ratio = math.sqrt(data.rss(degree)[-1] / freedom) / data.known_noise
    if ratio > _NOTABLE_EXCESS and chi_square_tail(freedom * ratio * ratio, freedom) < _DECISIVE:
        return ratio
    return None


def lack_of_fit(data: Data, degree: int) -> LackOfFit | None:
    """None unless x values repeat with some scatter and the fit has a distinct x to spare."""
    spare, repeats = data.distinct - degree - 1, data.n - data.distinct
    if spare < 1 or repeats < 1:
        return None
    _, first, group = np.unique(data.x, return_index=True, return_inverse=True)
    weights = np.ones(data.n) if data.root_weights is None else data.root_weights**2
    y = data.y - data.y[first][group]
    y -= (np.bincount(group, weights * y) / np.bincount(group, weights))[group]
    pure = float(weights @ y**2)
    if pure <= data.rounding_rss:
        return None
    f = max(float(data.rss(degree)[-1]) - pure, 0) / spare / (pure / repeats)
    return LackOfFit(degree, f, spare, repeats, float(f_tail(f, spare, repeats)))
