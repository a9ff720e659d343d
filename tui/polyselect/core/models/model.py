"""The least-squares problem: the samples, a point that the curve must pass through, and a model of the noise."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from polyselect.core.checks import MAX_DEGREE, InputError, whole
from polyselect.core.data.samples import Samples
from polyselect.core.data.ties import copies
from polyselect.core.data.truths import Point
from polyselect.core.models.noise_models import PLAIN_NOISE, NoiseModel, Replicates
from polyselect.core.numerics.arrays import Bools, Floats, Ints
from polyselect.core.numerics.ladder import Ladder
from polyselect.core.numerics.legendre import Range
from polyselect.core.numerics.newton import rounding_level


class Counts(NamedTuple):
    """Every count of coefficients, and so of degrees of freedom, comes from here."""

    n: int
    distinct: int  # values of x, apart from that of a fixed point
    fixed: int = 0  # coefficients that a constraint settles

    @classmethod
    def of(cls, x: Floats, distinct: int, through: Point | None) -> Counts:
        if through is None:
            return cls(len(x), distinct)
        return cls(len(x), distinct - bool((x == through[0]).any()), 1)

    def coefficients(self, degree: Any) -> Any:
        """Count the coefficients that are estimated, for one degree or an array of them."""
        return degree + 1 - self.fixed

    def freedom(self, degree: Any) -> Any:
        return self.n - self.coefficients(degree)

    def highest_leaving(self, freedom: int) -> int:
        """Return the highest degree that leaves so many degrees of freedom, or else 0."""
        return max(0, int(self.freedom(0)) - freedom)

    @property
    def saturated(self) -> int:
        """The saturated degree has a coefficient for each distinct x."""
        return int(self.distinct - self.coefficients(0))

    @property
    def max_degree(self) -> int:
        return min(self.saturated, MAX_DEGREE)


class Model:
    """A model owns the weights, the triangular factor and the counts, which every degree's fit shares."""

    def __init__(self, samples: Samples, through: Point | None = None, noise_model: NoiseModel = PLAIN_NOISE) -> None:
        self.samples, self.through, self.noise_model = samples, through, noise_model
        self._ladders: list[Ladder] = []  # the latest, shared with the copy that `with_unknown_noise` makes

    def with_noise_model(self, noise_model: NoiseModel) -> Model:
        return self if noise_model is self.noise_model else Model(self.samples, self.through, noise_model)

    def with_unknown_noise(self) -> Model:
        other = Model(self.samples.with_noise(None), self.through, self.noise_model)
        other._ladders = self._ladders
        return other

    @cached_property
    def rows(self) -> Samples:
        """These are fitted: the samples, or under replicates their means."""
        samples, noise_model = self.samples, self.noise_model
        if not isinstance(noise_model, Replicates):
            return samples
        if noise_model.centres is not None:
            samples = samples.subset(slice(None), x=noise_model.centres)
        return samples.means(noise_model.ratio)

    @cached_property
    def free(self) -> Model:
        """The free model is the same problem without the fixed point."""
        return Model(self.samples, None, self.noise_model)

    def part(self, rows: Bools | Ints) -> Model:
        """Return some of the rows as they are weighted now, to train or test on. They are taken to be independent."""
        samples = self.rows
        sigma = None if self.root_weights is None else 1 / self.root_weights[rows]
        some = Samples(samples.x[rows], samples.y[rows], sigma=sigma, recipe=samples.recipe, labels=samples.labels)
        some.noise = samples.noise
        part = Model(some, self.through)
        part.domain = self.domain  # ridge must tame the curve where it will be tested, too
        return part

    @cached_property
    def counts(self) -> Counts:
        return Counts.of(self.rows.x, self.rows.distinct, self.through)

    @cached_property
    def noiseless_rows(self) -> Ints:
        """These rows show nothing of the noise: they are copies, or are the fixed point itself, as a blank may be."""
        rows = copies(self.rows)
        if self.through:
            at_the_point = np.flatnonzero((self.rows.x == self.through[0]) & (self.rows.y == self.through[1]))
            if len(at_the_point) < self.rows.n:
                rows = np.union1d(rows, at_the_point)
        return rows

    @cached_property
    def noisy_counts(self) -> Counts:
        """The advice counts no noiseless row, or a curve through all the others would seem to have rows to spare."""
        return self.counts._replace(n=self.counts.n - len(self.noiseless_rows))

    def checked_degree(self, value: Any) -> int:
        try:
            return whole("degree", value, 0, self.counts.max_degree)
        except InputError as error:
            if self.counts.max_degree == MAX_DEGREE:
                raise InputError(f"{error} (the limit)") from None
            count = "is 1" if self.samples.distinct == 1 else f"are {self.samples.distinct}"
            raise InputError(f"{error} (there {count} distinct x; ridge goes higher)") from None

    @cached_property
    def x_range(self) -> Range:
        """The range covers the samples and any fixed point."""
        return self._covering_the_point(self.samples.x_range)

    @cached_property
    def domain(self) -> Range:
        """Ridge works on this range. For generated samples it is that of the truth."""
        return self._covering_the_point((0.0, 1.0)) if self.samples.recipe else self.x_range

    def _covering_the_point(self, ends: Range) -> Range:
        if not self.through:
            return ends
        return min(ends[0], self.through[0]), max(ends[1], self.through[0])

    @property
    def y_span(self) -> float:
        """The span covers the samples and any fixed point."""
        if not self.through:
            return self.samples.y_span
        y = self.samples.y
        return float(np.ptp([y.min(), y.max(), self.through[1]]))

    @cached_property
    def root_weights(self) -> Floats | None:
        """Each row is multiplied by its root weight, which combines the stated weight with the noise model's."""
        stated, modelled = self.rows.root_weights, self.noise_model.root_weights(self.rows.x)
        if stated is None:
            return modelled
        return stated if modelled is None else stated * modelled

    @cached_property
    def log_jacobian(self) -> float:
        """Whitening the rows adds this to the log-likelihood."""
        weighing = 0.0 if self.root_weights is None else float(np.log(self.root_weights).sum())
        return weighing - (self.rows.n - 1) / 2 * math.log1p(-(self.noise_model.correlation**2))

    @cached_property
    def rounding_rss(self) -> float:
        """A fit whose RSS is no more than this is exact up to rounding."""
        y = self.rows.y
        level = rounding_level(self.rows.x, y)
        if self.root_weights is None or not level:
            return level * level * len(y)
        # A row with a small y is rounded finely, and is often the one with a great weight.
        levels = y * (level / float(np.abs(y).max())) * self.root_weights
        with np.errstate(over="ignore"):
            return float(levels @ levels)

    @property
    def known_noise(self) -> float | None:
        """Scores use this noise. One that is lost in the rounding of y counts as unknown, as noise 0 does."""
        noise = self.rows.noise
        return noise if noise and noise**2 * self.rows.n > self.rounding_rss else None

    def ladder(self, degree: int) -> Ladder:
        """Return the fits up to at least `degree`. Asking for more rebuilds them with room to spare."""
        known = self._ladders[0] if self._ladders else None
        if known is None or known.top < degree:
            samples, correlation = self.rows, self.noise_model.correlation
            top = min(max(degree, 2 * known.top if known else 0), self.counts.max_degree)
            rows = samples.order if correlation else slice(None)
            weights = None if self.root_weights is None else self.root_weights[rows]
            known = Ladder(
                samples.x[rows], samples.y[rows], top, weights, correlation=correlation, through=self.through
            )
            self._ladders[:] = [known]
        return known

    def rss(self, degree: int) -> Floats:
        """Return the RSS of the whitened rows for degrees 0 to `degree`, with 0 for what is only rounding."""
        rss = self.ladder(degree).rss[: degree + 1]
        return np.where(rss > self.rounding_rss, rss, 0.0)

    def variance_factor(self, x: Floats) -> Floats:
        """Return the variance of a new measurement at `x`, in units of the noise variance."""
        return self.samples.variance_factor(x) * self.noise_model.size(x) ** 2
