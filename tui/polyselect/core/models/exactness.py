"""Telling whether a fit whose residuals are only rounding is exact, or just lucky."""

import math

import numpy as np

from polyselect.core.data.samples import Samples
from polyselect.core.data.ties import last_digit
from polyselect.core.models.model import Model
lazy from polyselect.core.numerics.powers import Powers, refinement

_FEW_SPARE = 4
_RARE_LUCK = 0.01  # the chance of a fluke that is accepted: a lower one doubts more fits that really are exact


def fits_exactly(model: Model, degree: int) -> bool:
    """Exact means up to rounding, with a distinct x to spare. With known noise, nothing counts as exact."""
    if model.known_noise or degree >= model.counts.saturated:
        return False
    rss = model.rss(degree)
    return not rss[-1] and not _may_be_luck(model, int(rss.argmin()))


def exact_degree(model: Model, top: int) -> int | None:
    """Return the lowest degree up to `top` that fits exactly."""
    top = min(top, model.counts.saturated - 1)
    return int(model.rss(top).argmin()) if top >= 0 and fits_exactly(model, top) else None


def _may_be_luck(model: Model, degree: int) -> bool:
    """One spare sample, written to few digits, often falls on the curve through the others.

    So do a few, where y varies only in the last digits of a float.
    """
    spare = model.noisy_counts.freedom(degree)
    if degree == 0 or spare > _FEW_SPARE:
        return False
    if (model.rounding_rss / model.rss(degree)[-2]) ** (max(spare, 1) / 2) > _RARE_LUCK**2:
        return True
    if spare > 1:
        return False
    unweighted = Model(Samples(model.rows.x, model.rows.y), model.through)
    scatter = math.sqrt(unweighted.rss(degree)[-2] / 2)
    return last_digit(model.samples.y) > _RARE_LUCK * scatter and not _is_arithmetic(unweighted, degree)


def _is_arithmetic(model: Model, degree: int) -> bool:
    """A formula in whole numbers, such as x³, was worked out and not measured."""
    ladder = model.ladder(degree)
    coefficients = Powers(ladder.curve(degree), refinement(ladder, degree)[0]).coefficients()
    if coefficients is None or abs(coefficients[-1]) < 0.5:
        return False
    values = np.concatenate([coefficients, model.samples.x])
    return bool(np.abs(values).max() < 1e6 and np.abs(values - np.rint(values)).max() < 1e-9)
