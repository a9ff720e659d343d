"""Batches of simulated experiments, drawn directly on the orthonormal coefficients.

For given x, the fitted coefficients are the truth's plus independent noise, and what no tried degree explains is
one χ² draw. That is the same distribution as generating and fitting, at a cost that does not grow with n.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from polyselect.core.numerics.arrays import Floats, Ints
from polyselect.core.numerics.ladder import left_out_squares
from polyselect.core.numerics.newton import leja_steps
from polyselect.core.selection.criteria import USUAL_HIGHEST, Criterion, Evidence

_WALK_PAST_TRUTH = 10  # first-worse takes ten false steps in a row less than once in ten million runs


class Rules(NamedTuple):
    """How selection is run on each simulated data set."""

    search: str
    estimate_noise: bool = False
    max_degree: int | None = None

    def highest(self, criterion: Criterion, n: int, noise: float, true_degree: int) -> int:
        known = noise > 0 and not self.estimate_noise
        usual, reach = criterion.highest(self.search, n, n, known, self.max_degree)
        return max(usual, min(reach, true_degree + _WALK_PAST_TRUTH))

    def exact(self, n: int, noise: float, true_degree: int) -> bool:
        """Whether the true degree wins for certain, by fitting exactly."""
        return not noise and true_degree <= min(n - 2, true_degree if self.max_degree is None else self.max_degree)


class Designs:
    """The orthonormal polynomials of a batch of designs. `x` has one design to a row."""

    def __init__(self, x: Floats, degree: int) -> None:
        self._newton = np.empty((len(x), degree + 1, x.shape[1]))
        for index, (_, _, column) in enumerate(leja_steps(x.T, degree, np.ones_like(x).T)):
            self._newton[:, index] = column.T
        self._lower = np.linalg.cholesky(self._newton @ self._newton.transpose(0, 2, 1))

    def project(self, values: Floats) -> Floats:
        """The orthonormal coefficients of each row of `values`, degrees down axis 0."""
        products = (self._newton @ values[:, :, None])[:, :, 0].T
        for j in range(len(products)):  # forward substitution, for all designs at once
            known = np.einsum("bk,kb->b", self._lower[:, j, :j], products[:j])
            products[j] = (products[j] - known) / self._lower[:, j, j]
        return np.asarray(products)

    def orthonormal(self) -> Floats:
        """Indexed by degree, design and sample."""
        return np.ascontiguousarray((np.linalg.inv(self._lower) @ self._newton).transpose(1, 0, 2))


class Draws:
    """Standard noise for a batch. Each part has its own stream, so batch sizes do not change the result."""

    def __init__(self, key: list[int], n: int, depth: int) -> None:
        self._n, self._depth = n, depth
        self._coefficients, self._tails, self._directions = (np.random.RandomState([*key, part]) for part in (1, 2, 3))

    def advance(self, count: int, q: Floats | None = None) -> None:
        """Draw the next `count` experiments. With the polynomials `q`, also the residuals that LOO needs."""
        freedom = self._n - self._depth - 1
        self.z = np.ascontiguousarray(self._coefficients.standard_normal((count, self._depth + 1)).T)
        self.tail = self._tails.chisquare(freedom, count) if freedom else np.zeros(count)
        if q is not None:
            self.q = np.broadcast_to(q, (len(q), count, self._n))
            self.rest = np.zeros((count, self._n))
            if freedom:
                rest = self._directions.standard_normal((count, self._n))
                rest -= np.einsum("jbi,jb->bi", self.q, np.einsum("jbi,bi->jb", self.q, rest))
                self.rest = rest * np.sqrt(self.tail / np.einsum("bi,bi->b", rest, rest))[:, None]

    def evidence(self, signal: Floats, noise: float, estimate_noise: bool) -> Evidence:
        """Of data whose truth has the orthonormal coefficients `signal`."""
        z = self.z * noise
        z[: len(signal)] += signal[: len(z)]
        rss = np.empty_like(z)
        rss[-1] = self.tail * noise**2
        np.square(z[1:], out=rss[:-1])
        for degree in range(self._depth - 1, -1, -1):
            rss[degree] += rss[degree + 1]
        known = None if estimate_noise else noise or None
        return Evidence(self._n, rss, known, lambda: left_out_squares(self.q, z, self.rest * noise) / self._n)


def simulated_answers(evidence: Evidence, criterion: Criterion, rules: Rules, noise: float, true_degree: int) -> Ints:
    if rules.exact(evidence.n, noise, true_degree):
        return np.full(evidence.rss.shape[1], true_degree)
    size = rules.highest(criterion, evidence.n, noise, true_degree) + 1
    tried = evidence._replace(rss=evidence.rss[:size], loo_mse=lambda: evidence.loo_mse()[:size])
    return criterion.answers(criterion.scores(tried), rules.search)


def depth_needed(rules: Rules, n: int, true_degree: int) -> int:
    """How many coefficients to draw: the same for all criteria, so that adding one changes no other's result."""
    tried = max(USUAL_HIGHEST, true_degree + _WALK_PAST_TRUTH) if rules.max_degree is None else rules.max_degree
    return min(n - 1, max(tried, true_degree))
