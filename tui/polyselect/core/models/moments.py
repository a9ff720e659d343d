"""The mean and the covariance of a curve's coefficients, averaged over the degrees and the scales of the prior."""

from functools import cached_property

import numpy as np

from polyselect.core.numerics.arrays import Floats


class Moments:
    """Each is worked out on request, since most noise models are dropped after a look at one of them."""

    def __init__(self, z: Floats, inverse: Floats, ratios: Floats, shares: Floats, noises: Floats, rows: int) -> None:
        """`z` is y's coefficient on each orthonormal polynomial, and `inverse` takes those to the basis.

        The other arrays run over scale and degree: each coefficient's prior variance over the noise's, the posterior
        probability, and the variance of the noise.
        """
        self._z, self._inverse, self._ratios, self._shares, self._rows = z, inverse, ratios, shares, rows
        self._noises = shares * noises
        self.noise_variance = float(self._noises.sum())
        self.chances: Floats = shares.sum(axis=0)  # by degree

    @cached_property
    def _parts(self) -> tuple[Floats, Floats, Floats]:
        """These are the chance that a term is in the curve, the share of it that is then kept, and their average."""
        included, kept = from_each_up(self._shares), kept_of(self._ratios)
        return included, kept, np.vecdot(included, kept, axis=0)

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(self._inverse @ (self._parts[2] * self._z))

    @property
    def root(self) -> Floats:
        """In this root of the covariance, the doubt about each term is independent of that about the others."""
        included, kept, shrinkage = self._parts
        left_out = self.chances.cumsum() - self.chances
        between = np.vecdot(included, (kept - shrinkage) ** 2, axis=0) + left_out * shrinkage**2
        return np.asarray(
            self._inverse * np.sqrt(self._z**2 * between + np.vecdot(from_each_up(self._noises), kept, axis=0))
        )

    @property
    def freedom(self) -> float:
        return self._rows - float(self._parts[2].sum())


def kept_of(ratios: Floats) -> Floats:
    """Return the share of each coefficient that the prior leaves. The constant's prior is flat."""
    kept = ratios / (1 + ratios)
    kept[..., 0] = 1
    return np.asarray(kept)


def from_each_up(values: Floats) -> Floats:
    return values[..., ::-1].cumsum(axis=-1)[..., ::-1]
