"""The rows on which the noise is judged: all that can show it, or of long data an even share."""

import math
from functools import lru_cache

import numpy as np

from polyselect.core.advice.averaging import Averages, Terms
from polyselect.core.checks import USUAL_HIGHEST
from polyselect.core.data.samples import Samples
from polyselect.core.data.ties import coarse_step, last_digit
from polyselect.core.models.model import Counts, Model
from polyselect.core.models.posterior import Units
from polyselect.core.numerics.arrays import Floats, Ints
from polyselect.core.numerics.ladder import triangle_of, with_fixed_constant
from polyselect.core.numerics.legendre import gauss

MOST_ROWS = 2000  # enough to show a growth of a fifth, or a correlation of 0.15
_RUN = 8  # neighbours are taken together, to show their correlation


class Subsample:
    """The rows are in the order of x, and in `units`. `rows` has a line for each polynomial and for y, weighted."""

    def __init__(self, given: Model) -> None:
        samples = given.samples
        places = _places(samples)
        self.whole = len(places) == samples.n
        if len(given.noiseless_rows):
            others = places[~np.isin(samples.order[places], given.noiseless_rows)]
            places = others if len(others) else places
        self.places, self.n = places, len(places)  # in the order of x, among all the rows
        self.indices = samples.order[places]
        self.model = given if self.n == samples.n else Model(samples.subset(self.indices), given.through)
        self.x, self.y = samples.x[self.indices], samples.y[self.indices]
        self.counts, self.x_range = self.model.counts, given.x_range
        self.top = min(USUAL_HIGHEST, self.counts.max_degree, self.counts.highest_leaving(1))

        self.starts = self.model.samples.level_starts  # where each distinct x begins
        self.readings = np.concatenate([self.starts[1:], [self.n]]) - self.starts
        self.knots, self.knot_shares = self.x[self.starts], self.readings / self.n
        if given.through and given.through[0] not in self.knots:
            at = int(np.searchsorted(self.knots, given.through[0]))
            self.knots = np.insert(self.knots, at, given.through[0])
            self.knot_shares = np.insert(self.knot_shares, at, 0)

        self.root_weights: Floats = np.ones(self.n)
        usual = 1.0
        if samples.root_weights is not None:
            weights = samples.root_weights[self.indices]
            usual = float(weights.max() * np.sqrt(np.mean((weights / weights.max()) ** 2)))
            self.root_weights = weights / usual
        self.ladder = self.model.ladder(self.top)
        self.units = Units(self.ladder.offset, given.y_span or abs(self.ladder.offset) or 1.0, usual)

        nodes, weights = self.quadrature(self.top)
        with np.errstate(over="ignore", invalid="ignore"):
            values = self.ladder.basis.at(np.concatenate([self.x, nodes]), self.top, spare_rows=1)
            self._on_range = values[:-1, self.n :] * np.sqrt(weights)
        rows = values[:, : self.n]
        rows[: self.counts.fixed] = 0
        rows[-1] = (self.y - self.units.offset) / self.units.scale
        self.rows = rows * self.root_weights

        digit = last_digit(self.y)
        self._digit = digit / self.units.scale * float(self.root_weights.min())
        self._rounding = max((math.sqrt(self.model.rounding_rss) / self.units.scale / usual) ** 2, 1e-200)
        self._floors = self.floors(self.counts, self.top)
        self.step = coarse_step(self.y, digit)  # in y's own units

    def quadrature(self, degree: int) -> tuple[Floats, Floats]:
        """Return nodes in the x range, and weights that average a polynomial of this degree or a curve like it."""
        (low, high), (nodes, weights) = self.x_range, gauss(degree + USUAL_HIGHEST)
        return low + nodes * (high - low), weights

    def floors(self, counts: Counts, top: int) -> Floats:
        """Return what to add to the RSS of each degree. With few rows to spare, a smaller RSS would be luck."""
        return self._rounding + self._digit**2 / 4 * _luck(counts, top)

    @property
    def rounding_variance(self) -> float:
        """Rounding a coarse y adds this (Sheppard 1898). Rows that agree better only round alike."""
        return float(self.step / self.units.scale * self.root_weights.min()) ** 2 / 12

    def rounding_rss(self, counts: Counts) -> float:
        return float(self.rounding_variance * counts.freedom(0))

    def up_to(self, degree: int) -> Floats:
        return np.concatenate([self.rows[: degree + 1], self.rows[-1:]])

    def factors(self, versions: Floats) -> Floats:
        """Return the triangular factor of each version of the rows."""
        factors = triangle_of(versions[:, self.counts.fixed :])
        return with_fixed_constant(factors) if self.counts.fixed else factors

    def averages(self, versions: Floats, gains: Floats) -> Averages:
        """`gains` say by how much each version multiplies the variance of the rounding."""
        return Averages(
            self._terms(versions), self.counts, self._floors, least_rss=gains * self.rounding_rss(self.counts)
        )

    def averages_of_means(self, versions: Floats, counts: Counts) -> Averages:
        return Averages(self._terms(versions), counts, self.floors(counts, self.top))

    def _terms(self, versions: Floats) -> Terms:
        return Terms.of(self.factors(versions), self._on_range, self.counts.fixed)

    def evidence_of_stated(self, noise: float, plain: Terms) -> float:
        in_units = noise / self.units.scale / self.units.root_weight
        return float(Averages(plain, self.counts, self._floors, in_units).evidence[0])

    def residuals(self, coefficients: Floats) -> Floats:
        """Return the weighted residuals about one curve, or about each of several."""
        return np.asarray(self.rows[-1] - coefficients @ self.rows[: coefficients.shape[-1]])


@lru_cache(maxsize=8)
def _luck(counts: Counts, top: int) -> Floats:
    return np.asarray(0.1 ** (counts.freedom(np.arange(top + 1.0)).clip(1, 100) - 1))


def _places(samples: Samples) -> Ints:
    """Choose runs of neighbours, and single rows spread by value so that the tails of x are among them."""
    if samples.n <= MOST_ROWS:
        return np.arange(samples.n)
    by_value = np.searchsorted(samples.x, np.linspace(*samples.x_range, 4 * USUAL_HIGHEST), sorter=samples.order)
    starts = np.linspace(0, samples.n - _RUN, MOST_ROWS // _RUN - 10).astype(np.intp)
    return np.union1d(starts[:, None] + np.arange(_RUN), np.minimum(by_value, samples.n - 1))
