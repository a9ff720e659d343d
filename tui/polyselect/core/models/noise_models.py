"""What a fit can assume about the noise. Each model whitens the rows, after which least squares applies."""

from dataclasses import dataclass, field, replace

import numpy as np

from polyselect.core.numerics.arrays import Floats, Ints

SAMPLES = "samples"  # what scores are of, when no row is changed
AUTO = "auto"  # judge the kind from the data


@dataclass(frozen=True, eq=False)
class Growth:
    """The size of the noise is interpolated between the knots, and stays level beyond them."""

    knots: Floats
    log_sizes: Floats

    def __call__(self, x: Floats) -> Floats:
        return np.asarray(np.exp(np.interp(x, self.knots, self.log_sizes)))


@dataclass(frozen=True, eq=False)
class NoiseModel:
    """This base class is the model of plain noise, which needs no whitening."""

    kind = "plain"
    growth: Growth | None = field(default=None, kw_only=True)  # outliers and replicates can have it too
    correlation: float = field(default=0.0, kw_only=True)  # between neighbours in x
    among_readings: float = field(default=0.0, kw_only=True)  # the noise of a reading, besides that of a fitted row

    @property
    def scores_of(self) -> str:
        """Whatever is worked out from the whitened rows is labelled with this."""
        return "weighted rows" if self.growth else SAMPLES

    def root_weights(self, x: Floats) -> Floats | None:
        """Return the factor by which each row is multiplied, or None if they are all 1."""
        return 1 / self.growth(x) if self.growth else None

    def size(self, x: Floats) -> Floats:
        """Return the standard deviation of a new sample at `x`, relative to that of a typical one."""
        return self.growth(x) if self.growth else np.ones_like(x)

    def moved(self, old: Floats, new: Floats) -> NoiseModel:
        """Return the same noise for an x whose `old` values have moved to the `new` ones."""
        if not self.growth:
            return self
        return replace(self, growth=Growth(np.interp(self.growth.knots, old, new), self.growth.log_sizes))


class Growing(NoiseModel):
    kind = "growing"


@dataclass(frozen=True, eq=False)
class Outliers(NoiseModel):
    kind = "outliers"
    rows: Ints
    factors: Floats  # each shrinks its row's miss to about the usual noise

    @property
    def scores_of(self) -> str:
        return "weighted rows" if len(self.rows) or self.growth else SAMPLES

    def root_weights(self, x: Floats) -> Floats:
        weights = 1 / self.size(x)
        weights[self.rows] *= self.factors
        return weights


class Correlated(NoiseModel):
    kind = "correlated"

    @property
    def scores_of(self) -> str:
        return "decorrelated rows"


@dataclass(frozen=True, eq=False)
class Replicates(NoiseModel):
    """The readings at one x share an error, such as that of preparing a standard, so their means are fitted."""

    kind = "replicates"
    ratio: float  # the variance of a reading's own error over that of the shared one
    centres: Floats | None = None  # the x of each row's mean, where the readings' own differ a little

    @property
    def scores_of(self) -> str:
        return "means"


PLAIN_NOISE = NoiseModel()
ASSUMPTIONS = {
    AUTO: "judge the kind of noise from the data",
    NoiseModel.kind: "the same everywhere, and independent",
    Growing.kind: "the scatter changes with x or with the curve",
    Outliers.kind: "a few rows are far off, and count for little",
    Correlated.kind: "neighbours in x miss in the same direction",
    Replicates.kind: "the readings at one x share an error, so their means are fitted",
}
