"""Bayesian model averaging over the degrees (Hoeting, Madigan, Raftery and Volinsky 1999).

The curve is a sum of the samples' own orthonormal polynomials up to some degree, whose coefficients are independent and
normal, as under Zellner's g-prior. Each is scaled by its polynomial's size over the whole x range, so a term that would
swing in a gap is held near 0. The variances fall with the degree, and share an unknown scale. Every integral is then a
sum.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polyselect.core.models import tuning
from polyselect.core.models.evidence import log_marginal, within_floats
from polyselect.core.models.model import Counts
from polyselect.core.models.moments import Moments, from_each_up, kept_of
from polyselect.core.models.posterior import Units
from polyselect.core.numerics.arrays import Floats
from polyselect.core.numerics.ladder import Ladder

_MOST_DECADES = 64  # weights can make the best rows that much more precise than the curve is tall
_USUAL_DECADES = 6  # each power of ten of the scale has one over this as its prior chance


@lru_cache(maxsize=64)
def prior(top: int, decades: int) -> tuple[Floats, Floats]:
    """Return the variances of terms 0 to `top` at each scale, over the noise's, and the log prior of each degree."""
    degrees = np.arange(top + 1.0)
    shapes = np.maximum(degrees, 1) ** -np.array(tuning.DECAYS)[:, None]
    variances = (10.0 ** np.arange(decades)[:, None, None] * shapes).reshape(-1, top + 1)
    logs = (
        -tuning.PARSIMONY * np.log1p(degrees)
        - (degrees / tuning.HIGH_DEGREE) ** 2
        - math.log(_USUAL_DECADES * len(shapes))
    )
    logs[0] = math.log(tuning.FLAT / len(variances))
    return variances, logs


class Terms(NamedTuple):
    """The orthonormal polynomials of several whitenings, or versions, of the same rows, and y's part in each."""

    z: Floats
    inverses: Floats  # take them to the basis
    sizes: Floats  # their mean squares over the x range
    rss: Floats  # of least squares, by degree
    log_volumes: Floats  # of the constant

    @classmethod
    def of(cls, factors: Floats, on_range: Floats, fixed: int) -> Terms:
        """`factors` are triangular, of [basis, y], with y spanning about 1.

        `on_range` has the basis at quadrature nodes, times the roots of their weights.
        """
        size = factors.shape[2] - 1
        inverses = np.linalg.inv(factors[:, :size, :size])
        inverses[:, :fixed] = 0  # a constant that is fixed has no variance
        squares = np.zeros((len(factors), size + 1))
        squares[:, : factors.shape[1]] = factors[:, :, -1] ** 2  # a degree that meets every row has no last one
        rss, log_volumes = from_each_up(squares[:, 1:]), np.log(np.abs(factors[:, 0, 0]))
        return cls(factors[:, :size, -1], inverses, _sizes(inverses, on_range), rss, log_volumes)

    @classmethod
    def of_ladder(cls, ladder: Ladder, on_range: Floats, units: Units) -> Terms:
        """Return the one version that a ladder has factored already, up to the last degree of `on_range`."""
        size, unit = len(on_range), units.scale * units.root_weight
        inverses = ladder.inverse[None, :size, :size] * units.root_weight
        z, rss = ladder.z[None, :size] / unit, (np.sqrt(ladder.rss[None, :size]) / unit) ** 2
        log_volume = math.log(abs(ladder.triangle[0, 0]) / units.root_weight)
        return cls(z, inverses, _sizes(inverses, on_range), rss, np.array([log_volume]))

    def up_to(self, degree: int) -> Terms:
        z, inverses, sizes, rss, log_volumes = self
        size = degree + 1
        return Terms(z[:, :size], inverses[:, :size, :size], sizes[:, :size], rss[:, :size], log_volumes)

    def first(self) -> Terms:
        return Terms(*[array[:1] for array in self])


def _sizes(inverses: Floats, on_range: Floats) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        values = inverses.mT @ on_range[: inverses.shape[1]]
        sizes = np.fmin(np.vecdot(values, values), np.inf)
    sizes[:, 0] = np.inf
    return np.asarray(sizes)


class Averages:
    """Arrays run over version, scale and degree. `floors` are added to each degree's RSS, and `least_rss` bounds it.

    Most versions lose on their evidence, so the rest is worked out on request.
    """

    def __init__(
        self, terms: Terms, counts: Counts, floors: Floats, noise: float | None = None, least_rss: Floats | None = None
    ) -> None:
        size = terms.z.shape[1]
        self.terms, self._counts, self._freedom = terms, counts, max(counts.freedom(0), 1)
        self._noise = within_floats(noise) if noise else None
        if self._noise:
            least = self._noise**2
        else:
            least = (terms.rss[:, -1].min() + floors[0]) / max(counts.freedom(size - 1), 1)
        variances, log_prior = prior(size - 1, min(_MOST_DECADES, max(2, 1 + math.ceil(-math.log10(least)))))
        self._ratios = variances / terms.sizes[:, None]  # of each coefficient's prior variance to its noise
        lost = terms.z[:, None] ** 2 / (1 + self._ratios)
        lost[..., 0] = 0  # the constant's prior is flat
        self._rss = lost.cumsum(axis=2) + (terms.rss + floors[:size])[:, None]
        if least_rss is not None:
            np.maximum(self._rss, least_rss[:, None, None], out=self._rss)
        self._logs = log_marginal(self._rss, self._freedom, self._noise) - np.log1p(self._ratios).cumsum(axis=2) / 2
        self._logs += log_prior
        peaks = self._logs.max(axis=(1, 2), keepdims=True)
        self._odds = np.exp(self._logs - peaks)
        self._total_odds = self._odds.sum(axis=(1, 2))
        self.evidence: Floats = peaks.ravel() + np.log(self._total_odds) - terms.log_volumes
        self._moments: dict[int, Moments] = {}

    def moments(self, version: int) -> Moments:
        if version not in self._moments:
            z, inverse = self.terms.z[version], self.terms.inverses[version]
            shares = self._odds[version] / self._total_odds[version]
            noises = np.asarray(self._noise**2 if self._noise else self._rss[version] / self._freedom)
            rows = self._counts.n + self._counts.fixed
            self._moments[version] = Moments(z, inverse, self._ratios[version], shares, noises, rows)
        return self._moments[version]

    def gains_as_outliers(self, version: int, rows: Floats) -> tuple[Floats, Floats]:
        """Return the log evidence gained by down-weighting each of its rows, and the factor to do it by.

        Every degree is refitted, in effect, so a row cannot hide by bending a high degree towards itself.
        """
        scale = self._odds[version].sum(axis=1).argmax()
        rss, before = self._rss[version, scale, :, None], self._logs[version, scale, :, None]
        q = self.terms.inverses[version].T @ rows[:-1]
        shrunk = q * kept_of(self._ratios[version, scale])[:, None]
        free = np.maximum(1 - (shrunk * q).cumsum(axis=0), 1e-12)  # 1 - leverage
        squares = (rows[-1] - (shrunk * self.terms.z[version, :, None]).cumsum(axis=0)) ** 2
        others = np.maximum(rss - squares / free, 1e-14 * rss) / self._counts.freedom(1)
        weights = 1 / np.maximum(squares / (free * free * others), tuning.FAR_OFF**2)
        volumes = weights + (1 - weights) * free
        shares_of_rss = np.maximum(1 - (1 - weights) * squares / (volumes * rss), 1e-14)
        logs = before + (np.log(weights / volumes) - self._freedom * np.log(shares_of_rss)) / 2
        gains = np.logaddexp.reduce(logs) - np.logaddexp.reduce(before)
        return gains, np.sqrt(weights[logs.argmax(axis=0), np.arange(self._counts.n)])
