"""The posterior of the true curve, as a mixture over degrees and noise models."""

import copy
import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polyselect.core.data.samples import Samples
from polyselect.core.models import tuning
from polyselect.core.models.moments import Moments
from polyselect.core.models.noise_models import NoiseModel
from polyselect.core.numerics.arrays import Floats
from polyselect.core.numerics.newton import Basis, Polynomial

_LIKELY = 0.85  # the chance of the degrees up to the highest likely one


class Units(NamedTuple):
    """The averaging works in these units: y is offset + scale × its value, and a typical row has weight 1."""

    offset: float
    scale: float
    root_weight: float


class Component(NamedTuple):
    share: float
    noise_model: NoiseModel
    moments: Moments


class Posterior:
    """`knots` are the distinct x that there are samples at, or a spread of them, in order."""

    def __init__(self, units: Units, basis: Basis, knots: Floats, components: Sequence[Component]) -> None:
        self._units, self._knots, self._components = units, knots, components
        self._basis, self.offset = basis, units.offset
        self._places: Floats | None = None
        self.chances = np.zeros(max(len(moments.chances) for _, _, moments in components))
        for share, _, moments in components:
            self.chances[: len(moments.chances)] += share * moments.chances

    @cached_property
    def _columns(self) -> Floats:
        """The first holds the mean of the coefficients, and the rest a root of their covariance."""
        size = max(len(moments.mean) for _, _, moments in self._components)
        mean, parts = np.zeros((size, 1)), []
        for share, _, moments in self._components:
            own = len(moments.mean)
            mean[:own, 0] += share * moments.mean
            part = np.zeros((size, 1 + own))
            part[:own, 0], part[:own, 1:] = moments.mean, moments.root
            parts.append(part)
        for part, component in zip(parts, self._components, strict=True):
            part[:, :1] -= mean
            part *= math.sqrt(component.share)
        return np.concatenate([mean, *parts], axis=1) * self._units.scale

    @cached_property
    def freedom(self) -> float:
        return max(1.0, sum(share * moments.freedom for share, _, moments in self._components))

    @property
    def usual_noise(self) -> float:
        """A row with weight 1 has this standard deviation."""
        variance = sum(share * moments.noise_variance for share, _, moments in self._components)
        return math.sqrt(variance) * self._units.scale * self._units.root_weight

    @property
    def highest_likely(self) -> int:
        return int(np.searchsorted(np.cumsum(self.chances), _LIKELY * self.chances.sum()))

    def chance(self, degree: int) -> float:
        return min(1.0, float(self.chances[degree])) if degree < len(self.chances) else 0.0

    def in_x(self, places: Floats, knots: Floats, polynomial: Posterior, chance: float) -> Posterior:
        """Return as a function of x this posterior, which is one of the `places` that the `knots` were moved to.

        The degrees then share only the `chance` that the curve is a polynomial in x, as that posterior has them.
        """
        other = copy.copy(self)
        other._components = [one._replace(noise_model=one.noise_model.moved(places, knots)) for one in self._components]
        other._knots, other._places, other.chances = knots, places, chance * polynomial.chances
        return other

    def mean_at_samples(self, x: Floats) -> Floats:
        """Return the mean less its offset. At the samples there is no gap, so this is quicker than `at`."""
        return Polynomial(self._basis, self._columns[:, 0]).deviation(self._placed(x))

    def _placed(self, x: Floats) -> Floats:
        return x if self._places is None else np.interp(x, self._knots, self._places)

    def _of_the_polynomials(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        values = self._basis.at(self._placed(x), len(self._columns) - 1).T @ self._columns
        return values[:, 0], values[:, 1:], np.vecdot(values[:, 1:], values[:, 1:])

    @cached_property
    def at_knots(self) -> tuple[Floats, Floats, Floats]:
        """These are the mean less its offset, a root of the covariance, and the variance."""
        return self._of_the_polynomials(self._knots)

    def at(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the mean less its offset, a root of the covariance, and the variance, at any x among the knots.

        In a gap the polynomials can swing. They are weighed there against a straight line between its ends, about which
        the truth is taken to wander as a Brownian bridge does, by as much over the range as it varies at the samples.
        """
        knots, (at_knots, _, variance_at_knots) = self._knots, self.at_knots
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            mean, root, variance = self._of_the_polynomials(x)
            if len(knots) < 2:
                return mean, root, variance
            right = knots[1:-1].searchsorted(x) + 1
            low, high = knots[right - 1], knots[right]
            bridge = (x - low) / (high - low) * ((high - x) / (knots[-1] - knots[0])) * self._variation
            line, floor = np.interp(x, knots, at_knots), np.interp(x, knots, variance_at_knots)
            excess = variance - floor
            trust = np.where(excess > 0, bridge / (excess + bridge), 1.0)
            tamed = floor + trust * excess
            if not (is_finite := np.isfinite(variance)).all():
                mean, tamed = np.where(is_finite, mean, line), np.where(is_finite, tamed, floor + bridge)
                root, variance = np.where(is_finite[:, None], root, 1.0), np.where(is_finite, variance, root.shape[1])
            shrinkage = np.sqrt(np.where(variance > 0, tamed / variance, 1.0))
        return line + trust * (mean - line), root * shrinkage[:, None], tamed

    @cached_property
    def _variation(self) -> float:
        curve = self.at_knots[0]
        centred = curve - curve.sum() / len(curve)
        return float(centred @ centred) / len(curve) * tuning.BRIDGE

    def noise_variance(self, x: Floats, samples: Samples) -> Floats:
        """Return the noise variance of a new sample that is no outlier.

        It is a geometric mean over the components, so that an unlikely wide noise does not decide it.
        """
        unit, variance = self._units.scale * self._units.root_weight, samples.variance_factor(x)
        for share, noise_model, moments in self._components:
            own = moments.noise_variance * unit**2 + noise_model.among_readings**2
            variance = variance * (own * noise_model.size(x) ** 2) ** share
        return variance

    def errors_of(self, curve: Polynomial, x: Floats) -> Floats:
        """Return a root of the expected squared distance from `curve` to the truth: the doubt, and the bias."""
        mean, root, _ = self.at(x)
        return np.column_stack([root, curve.deviation(x) + (curve.offset - self.offset) - mean])
