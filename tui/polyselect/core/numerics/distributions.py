"""Tails and quantiles. scipy takes longer to import than the whole app, so the normal's do without it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from polyselect.core.numerics.arrays import Floats

LEVEL = 0.95
NORMAL_QUANTILE = 1.959963984540054  # at (1 + LEVEL) / 2

_erfc = np.frompyfunc(math.erfc, 1, 1)


def normal_tail(z: Any) -> Floats:
    return np.asarray(_erfc(z / math.sqrt(2)) / 2, dtype=float)


def f_tail(statistic: Any, numerator: Any, denominator: Any) -> Floats:
    from scipy.special import fdtrc

    return np.asarray(fdtrc(numerator, denominator, statistic))


def t_quantile(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + LEVEL) / 2))
