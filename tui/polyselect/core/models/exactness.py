"""Whether a fit that leaves nothing but rounding is exact, or only lucky."""

from __future__ import annotations

import math

import numpy as np

from polyselect.core.data.samples import Data
from polyselect.core.numerics.arrays import BLOCK, Floats

_DIGITS = 12  # a value with more was not rounded by anyone
_RARE_LUCK = 0.01


def last_digit(values: Floats) -> float:
    """The power of ten that the values are written to, or 0."""
    sample = values[:BLOCK]
    if not (size := float(np.abs(sample).max())) > 1e-290:
        return 0.0
    steps = 10.0 ** (math.floor(math.log10(size)) - np.arange(_DIGITS))
    counts = sample / steps[:, None]
    whole = (np.abs(counts - np.rint(counts)) <= 1e-15 * size / steps[:, None]).all(axis=1)
    return float(steps[whole.argmax()]) if whole.any() else 0.0


def fits_exactly(data: Data, degree: int) -> bool:
    """Up to rounding, with a distinct x to spare. With known noise, nothing counts as exact."""
    if data.known_noise or degree > data.distinct - 2:
        return False
    rss = data.rss(degree)
    return not rss[-1] and not _may_be_luck(data, int(rss.argmin()))


def exact_degree(data: Data, top: int) -> int | None:
    """The lowest degree up to `top` that fits exactly."""
    top = min(top, data.distinct - 2)
    return int(data.rss(top).argmin()) if top >= 0 and fits_exactly(data, top) else None


def _may_be_luck(data: Data, degree: int) -> bool:
    """One spare sample, written to few digits, often falls on the curve through the others."""
    if degree == 0 or data.n > degree + 2:
        return False
    plain = Data(data.x, data.y)
    scatter = math.sqrt(plain.rss(degree)[-2] / 2)
    return last_digit(data.y) > _RARE_LUCK * scatter and not _is_arithmetic(plain, degree)


def _is_arithmetic(data: Data, degree: int) -> bool:
    """A formula in whole numbers, such as x³, was worked out and not measured."""
    from polyselect.core.numerics.powers import Powers

    coefficients = Powers(data.ladder(degree), degree).coefficients()
    if coefficients is None or abs(coefficients[-1]) < 0.5:
        return False
    values = np.concatenate([coefficients, data.x])
    return bool(np.abs(values).max() < 1e6 and np.abs(values - np.rint(values)).max() < 1e-9)
