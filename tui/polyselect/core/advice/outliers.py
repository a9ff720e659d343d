"""Finding outliers, by a greedy search for the rows whose down-weighting most raises the evidence."""

import math
from collections.abc import Iterator

import numpy as np

from polyselect.core.advice.averaging import Averages
from polyselect.core.advice.subsample import Subsample
from polyselect.core.data.samples import Samples
from polyselect.core.models import tuning
from polyselect.core.models.noise_models import Growth, Outliers
from polyselect.core.models.posterior import Posterior
from polyselect.core.numerics.arrays import BLOCK, Bools, Floats, blocks
from polyselect.core.progress import checkpoint

_MOST = 1 / 6  # of the rows: more than that are the noise itself
_ROUNDS = 16
_MASKED = 2.0  # in log evidence: a round may lose this much, since outliers can mask each other
_FEWEST_STEPS = 3  # of a coarse y: a row that is nearer, such as a count of 2 among zeros, is no mistake
_NEAR = 3.0  # standard deviations: nearer rows are not examined, which saves time on long data


def _prices(n: int, counts: Floats | int) -> Floats:
    """Return the cost in log evidence of naming the first, second, ... outlier among n rows."""
    return np.asarray(np.log(n / counts) + 1)


def suspects(
    subsample: Subsample, rows: Floats, gain: float, averages: Averages, version: int
) -> Iterator[tuple[float, Floats, Averages]]:
    """Yield ever larger sets of outliers: the log evidence after the price of naming them, and each row's factor.

    `rows` are that version of the `averages`, and `gain` is by how much it multiplies the variance of the rounding.
    """
    n, x, most = subsample.n, subsample.x, max(1, math.floor(_MOST * subsample.n))
    factors, count, price = np.ones(n), 0, 0.0
    around = np.concatenate([[2 * x[0] - x[1]], x, [2 * x[-1] - x[-2]]])
    surcharges = (around[2:] - around[:-2]) * (tuning.PRICE_OF_THE_RANGE / 2 / (x[-1] - x[0]))
    for _ in range(_ROUNDS):
        checkpoint(0)
        gains, shrinks = averages.gains_as_outliers(version, rows * factors)
        new_price = _prices(n, count + 1) if count < most else np.inf
        gains -= np.where(factors < 1, 2 * _MASKED, new_price + surcharges)  # or it would be shrunk without end
        if subsample.step:
            gains[_are_near(subsample, averages.moments(version).mean)] = -np.inf
        if gains.max() < -_MASKED:
            return
        best = (-gains).argsort()[: max(1, min(n // 40, most - count))]
        chosen = best[gains[best] >= min(0, gains[best[0]])]
        for row in chosen[factors[chosen] == 1].tolist():
            count += 1
            price += float(_prices(n, count) + surcharges[row])
            surcharges[max(0, row - 1) : row + 2] += tuning.PRICE_OF_A_NEIGHBOUR
        factors = factors.copy()
        factors[chosen] *= shrinks[chosen]
        averages, version = subsample.averages((rows * factors)[None], np.array([gain])), 0
        yield float(averages.evidence[0] + np.log(factors).sum()) - price, factors, averages


def _are_near(subsample: Subsample, curve: Floats) -> Bools:
    """Tell which rows are within a few steps of the curve, and of a neighbour, since a curve can bend to one row."""
    reach, jumps = _FEWEST_STEPS * subsample.step, np.abs(np.diff(subsample.y))
    misses = np.abs(subsample.residuals(curve)) / subsample.root_weights * subsample.units.scale
    return np.asarray((misses < reach) & (np.minimum(np.append(np.inf, jumps), np.append(jumps, np.inf)) < reach))


def among_all_rows(samples: Samples, posterior: Posterior, growth: Growth | None, step: float) -> Outliers:
    """Find the outliers of long data, by their distance from the posterior of the subsample.

    `step` is that of a coarse y, or 0.
    """
    noise = posterior.usual_noise
    distances = np.empty(samples.n)
    for rows in blocks(samples.n, 4 * BLOCK):
        distances[rows] = samples.y[rows] - posterior.offset - posterior.mean_at_samples(samples.x[rows])
    sizes = np.broadcast_to(noise * growth(samples.x) if growth else noise, samples.n)
    if samples.root_weights is not None:
        sizes = sizes / samples.root_weights
    far = np.flatnonzero(np.abs(distances) > np.maximum(_NEAR * sizes, _FEWEST_STEPS * step))
    doubt = np.concatenate([np.zeros(0), *(posterior.at(samples.x[far[part]])[2] for part in blocks(len(far)))])
    surprises = np.abs(distances[far]) / np.sqrt(sizes[far] ** 2 + doubt)
    order = np.argsort(-surprises)
    far, surprises = far[order], np.clip(surprises[order], 1, 1e100)
    gains = (surprises**2 - 1) / 2 - np.log(surprises)
    worth = np.flatnonzero(gains > _prices(samples.n, np.arange(1.0, len(far) + 1)))
    count = worth[-1] + 1 if len(worth) else 0
    return Outliers(far[:count], 1 / surprises[:count], growth=growth)
