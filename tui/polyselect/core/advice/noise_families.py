"""Growing and correlated noise: each is a family of changes to the rows, with one parameter."""

import math
from abc import ABC, abstractmethod

import numpy as np

from polyselect.core.advice.subsample import Subsample
from polyselect.core.models import tuning
from polyselect.core.models.noise_models import Correlated, Growing, Growth, NoiseModel
from polyselect.core.numerics.arrays import Floats
from polyselect.core.numerics.ladder import differenced

_POWERS = np.array([0.5, 1.0])  # those of counts, and of a constant percentage
_STEEPER_POWERS = np.append(_POWERS, 1.6)
_RATES = np.array([-3.0, -1.5, 1.5, 3.0])  # the logarithm of the growth over the whole range
_CORRELATIONS = np.arctanh([0.4, 0.65, 0.8, 0.9, 0.97, 0.995])
_OF_UNEVEN_X = 2  # of them: except in a series with even steps, noise that wanders further is a shape
_WIDE = 20  # the ratio of the largest x to the smallest, from which a power of x is a family of its own
_QUIETEST = 0.1  # a power of the position in the range, or of the curve, starts at this share of its highest


class Family(ABC):
    kind: str
    grid: Floats  # the values that are compared, each as likely as the others
    bounds: tuple[float, float]
    log_odds: float  # before the samples, against plain noise

    def __init__(self, subsample: Subsample) -> None:
        self.subsample = subsample

    @abstractmethod
    def versions(self, values: Floats, rows: Floats) -> tuple[Floats, Floats]:
        """Return the subsample's `rows` as changed for each value, and what each change adds to the log-likelihood."""

    @abstractmethod
    def noise_model(self, value: float) -> NoiseModel: ...

    def gains(self, values: Floats) -> Floats:
        """Return by how much each change multiplies the variance of independent errors, such as those of rounding."""
        if not self.subsample.step:
            return np.ones(len(values))
        uncorrelated = np.resize([1.0, 1.0, -1.0, -1.0], (1, self.subsample.n))
        return np.asarray((self.versions(values, uncorrelated)[0] ** 2).mean(axis=(1, 2)))

    def estimate(self, degree: int) -> float:
        """Estimate the parameter by restricted maximum likelihood (Patterson and Thompson 1971) at `degree`.

        The search is on ever finer grids, and ends at the vertex of a parabola.
        """
        (low, high), rows = self.bounds, self.subsample.up_to(degree)
        for _ in range(3):
            values = np.linspace(low, high, 9)
            logs = self._restricted_likelihood(values, rows)
            best = int(logs.argmax())
            low, high = values[max(best - 1, 0)], values[min(best + 1, len(values) - 1)]
        if not 0 < best < len(values) - 1:
            return float(values[best])
        before, peak, after = logs[best - 1 : best + 2]
        return float(values[best] + (high - low) / 4 * (after - before) / (2 * peak - before - after or 1.0))

    def _restricted_likelihood(self, values: Floats, rows: Floats) -> Floats:
        subsample, (versions, log_jacobians) = self.subsample, self.versions(values, rows)
        diagonals = np.abs(subsample.factors(versions).diagonal(axis1=1, axis2=2))
        volumes = np.log(np.maximum(diagonals[:, :-1], 1e-300)).sum(axis=1)
        rss = diagonals[:, -1] ** 2 + subsample.floors(subsample.counts, 0)[0]
        return np.asarray(log_jacobians - volumes - subsample.counts.freedom(len(rows) - 2) / 2 * np.log(rss))


class GrowthFamily(Family):
    """The logarithm of the noise is the parameter times a covariate."""

    kind = Growing.kind

    def __init__(self, subsample: Subsample, covariate: Floats, grid: Floats, odds: float) -> None:
        super().__init__(subsample)
        self._covariate, self.grid = covariate - covariate.sum() / len(covariate), grid
        self.bounds, self.log_odds = (2.5 * min(0, grid[0]), 2.5 * grid[-1]), math.log(odds)

    def versions(self, values: Floats, rows: Floats) -> tuple[Floats, Floats]:
        return rows * np.exp(values[:, None, None] * -self._covariate), np.zeros(len(values))

    def noise_model(self, value: float) -> NoiseModel:
        return Growing(growth=Growth(self.subsample.x, value * self._covariate))


class CorrelationFamily(Family):
    """The noise is AR(1) in the order of x. The parameter is the inverse hyperbolic tangent of the correlation."""

    kind, bounds = Correlated.kind, (-1.5, 3.0)

    def __init__(self, subsample: Subsample) -> None:
        super().__init__(subsample)
        x, places = subsample.x, subsample.places
        steps = (x[1:] - x[:-1]) / (places[1:] - places[:-1])
        is_even = steps.max() - steps.min() < (x[-1] - x[0]) / places[-1]
        self.grid = _CORRELATIONS if is_even else _CORRELATIONS[:_OF_UNEVEN_X]
        self.log_odds = math.log(tuning.CORRELATION) - (tuning.SHORT_SERIES / subsample.n) ** 2

    def versions(self, values: Floats, rows: Floats) -> tuple[Floats, Floats]:
        places = self.subsample.places
        correlations = np.tanh(values)[:, None, None] ** (places[1:] - places[:-1])
        versions = differenced(rows[None].repeat(len(values), axis=0), correlations)
        return versions, np.log1p(-(correlations**2)).sum(axis=(1, 2)) / -2

    def noise_model(self, value: float) -> NoiseModel:
        return Correlated(correlation=math.tanh(value))


def growths(subsample: Subsample, degree: int) -> list[Family]:
    """Return the families in which the noise grows with x, or with the least-squares curve of this degree."""
    x, ladder, odds = subsample.x, subsample.ladder, tuning.GROWTH
    along = (x - x[0]) / (x[-1] - x[0])
    families: list[Family] = [
        GrowthFamily(subsample, along, _RATES, odds),
        GrowthFamily(subsample, np.log(along + _QUIETEST), _STEEPER_POWERS, odds),
    ]
    smallest = x[x[:-1].searchsorted(0, side="right")]  # a blank is as quiet as the lowest standard
    if x[0] >= 0 and _WIDE * smallest < x[-1] < 1e12 * smallest:
        is_geometric = along[subsample.starts[len(subsample.starts) // 2]] < 0.25
        covariate = np.log(np.maximum(x, smallest))
        families.append(
            GrowthFamily(subsample, covariate, _POWERS, tuning.GROWTH_OVER_DECADES if is_geometric else odds)
        )
    if degree:
        fitted = ladder.coefficients(degree) @ subsample.rows[: degree + 1] / subsample.root_weights
        curve = np.abs(fitted + ladder.offset)
        if highest := curve.max():
            families.append(GrowthFamily(subsample, np.log(curve / highest + _QUIETEST / 5), _POWERS, odds))
    return families
