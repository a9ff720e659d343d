"""Ridge regression (Hoerl and Kennard 1970) in Legendre polynomials.

One singular value decomposition gives the fits of one degree for every λ.
"""

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from typing import Any, Literal

import numpy as np
from numpy.polynomial.legendre import legvander

from polyselect.core.checks import LARGEST, InputError, as_decimal, shown
from polyselect.core.models.candidates import Candidates
from polyselect.core.models.evidence import log_marginal
from polyselect.core.models.fit import Fit, least_squares
from polyselect.core.models.model import Model
from polyselect.core.models.noise_models import AUTO
from polyselect.core.numerics.arrays import Floats
from polyselect.core.numerics.ladder import MIN_FREEDOM, householder_factor, with_fixed_constant
from polyselect.core.numerics.legendre import gauss, mapped
from polyselect.core.numerics.newton import Basis, Polynomial, leja_basis

Ridge = float | Literal["auto"]
_TRIED = np.exp(np.arange(-60, 14, 0.1))  # the values of λ that `auto` tries, in units of the sum of the weights


def ridge_setting(value: Any) -> Ridge:
    if isinstance(value, str) and value.lower() == AUTO:
        return "auto"
    number = as_decimal(value)
    if not 0 <= number <= LARGEST:
        raise InputError(f"ridge must be a number, 0 or more, or auto, not {shown(value)}")
    return number + 0.0


def fit_of(model: Model, degree: int, ridge: Ridge | None) -> Fit:
    """Fit one degree, with a penalty if there is one."""
    if ridge is None:
        return least_squares(model, degree)
    path = ridge_path(model, degree)
    return path.fit(path.best_ridge if isinstance(ridge, str) else ridge)


class RidgePath:
    """Each fit on the path minimises RSS + λ × the sum of the squared coefficients from P1 up."""

    def __init__(self, model: Model, degree: int) -> None:
        self.model, self.degree = model, degree
        self.offset = _offset(model)
        factor = _factor(model, 20 * math.ceil(degree / 20))  # neighbouring degrees share it
        self._first = factor[0, : degree + 1]  # the row of the constant, which is not penalised
        self._mean = factor[0, -1]
        y = factor[1:, -1]
        u, sizes, vectors = np.linalg.svd(factor[1:, 1 : degree + 1], full_matrices=False)
        rank = min(int(np.count_nonzero(sizes)), model.counts.saturated)
        self._sizes, self._vectors = sizes[:rank], vectors[:rank].T
        self._z = y @ u[:, :rank]
        self._unexplained = float(np.sum((y - u[:, :rank] @ self._z) ** 2))

    def fit(self, ridge: float) -> Fit:
        model = self.model
        basis, to_newton = self._newton
        root = self._root(ridge)
        constant = model.counts.coefficients(0)
        scores = Candidates.of(model, 0)._replace(
            rss=np.array([model.rss(0)[0], self.rss(ridge)]),
            loo_mse=partial(self.loo_mse, ridge),
            effective=np.array([constant, constant + self._kept(ridge).sum()]),
        )
        curve = Polynomial(basis, to_newton @ self._coefficients(ridge), self.offset)
        return Fit(model, curve, None if root is None else to_newton @ root, scores, ridge)

    @cached_property
    def _newton(self) -> tuple[Basis, Floats]:
        """A fit is held in a Newton basis, as any other is. The matrix takes Legendre coefficients into it."""
        low, high = self.model.domain
        through = self.model.through
        x = low + gauss(self.degree)[0] * (high - low or 1.0)
        basis, pivots = leja_basis(x, self.degree, np.ones(len(x)), through[0] if through else None)
        return basis, basis.interpolate(x[pivots], _columns(self.model, x[pivots], self.degree), self.degree)

    def _kept(self, ridge: Any) -> Floats:
        """Return the shrinkage factor of each singular direction."""
        return np.asarray(self._sizes**2 / (self._sizes**2 + ridge))

    def _coefficients(self, ridge: float) -> Floats:
        rest = self._vectors @ (self._kept(ridge) * self._z / self._sizes)
        return np.append((self._mean - self._first[1:] @ rest) / self._first[0], rest)

    def _root(self, ridge: float) -> Floats | None:
        """Return a root of the coefficients' covariance for unit noise, with the penalty read as a prior."""
        rest = self._vectors / np.sqrt(self._sizes**2 + ridge)
        if len(self._sizes) < self.degree:  # the samples say nothing of the other directions
            if not ridge:
                return None
            rest = np.hstack([rest, (np.eye(self.degree) - self._vectors @ self._vectors.T) / math.sqrt(ridge)])
        constant = np.append(1, -self._first[1:] @ rest) / self._first[0]
        return np.vstack([constant, np.column_stack([np.zeros(self.degree), rest])])

    def legendre_coefficients(self, ridge: float) -> Floats:
        """Return the coefficients of P0, P1, ..., which are what the penalty is on."""
        coefficients = self._coefficients(ridge)
        coefficients[0] += self.offset - float(_at_the_point(self.model, self.degree) @ coefficients)
        return coefficients

    def deviation(self, ridge: float, x: Floats) -> Floats:
        """Evaluate the fit without `offset`."""
        return np.asarray(_columns(self.model, x, self.degree) @ self._coefficients(ridge))

    def rss(self, ridge: float) -> float:
        rss = self._unexplained + float(np.sum((ridge / (self._sizes**2 + ridge) * self._z) ** 2))
        return rss if rss > self.model.rounding_rss else 0.0

    @cached_property
    def best_ridge(self) -> float:
        """The best λ is the one with the most evidence, rounded to two digits."""
        model = self.model
        weight = self._first[0]
        if model.through:  # the constant is fixed, so its row says nothing of the weights
            weight = self._sizes.max(initial=0) or 1.0
        ridges = _TRIED[:, None] * weight**2
        lost = ridges / (self._sizes**2 + ridges)
        rss = self._unexplained + lost @ self._z**2 + max(model.rounding_rss, 1e-300)
        logs = log_marginal(rss, max(model.counts.freedom(0), 1), model.known_noise) + np.log(lost).sum(axis=1) / 2
        return float(f"{ridges[logs.argmax(), 0]:.2g}")

    def loo_mse(self, ridge: float) -> Floats:
        """Return the leave-one-out mean squared error in an array of one, which is how scores are held."""
        coefficients, root = self._coefficients(ridge), self._root(ridge)
        if root is None:
            return np.array([np.nan])
        total = 0.0
        for block in _whitened_rows(self.model, self.degree):
            freedom = 1 - ((root.T @ block[:-1]) ** 2).sum(axis=0)
            if not freedom.min() > MIN_FREEDOM:
                return np.array([np.nan])
            total += float(np.sum(((block[-1] - coefficients @ block[:-1]) / freedom) ** 2))
        return np.array([total / self.model.counts.n])


ridge_path = lru_cache(maxsize=2)(RidgePath)


def _offset(model: Model) -> float:
    return model.through[1] if model.through else float(model.samples.y[0])


def _at_the_point(model: Model, degree: int) -> Floats:
    if not model.through:
        return np.zeros(degree + 1)
    return np.asarray(legvander(mapped(np.array(model.through[:1]), model.domain), degree)[0])


def _columns(model: Model, x: Floats, degree: int) -> Floats:
    """Return the Legendre polynomials, each less its value at any fixed point."""
    with np.errstate(over="ignore", invalid="ignore"):
        columns = legvander(mapped(x, model.domain), degree)
    return columns - _at_the_point(model, degree) if model.through else columns


def _whitened_rows(model: Model, degree: int) -> Iterator[Floats]:
    ladder, offset = model.ladder(0), _offset(model)
    return ladder.whitened(lambda rows: np.vstack([_columns(model, ladder.x[rows], degree).T, ladder.y[rows] - offset]))


@lru_cache(maxsize=2)
def _factor(model: Model, degree: int) -> Floats:
    factor = householder_factor(lambda: (block[model.counts.fixed :] for block in _whitened_rows(model, degree)))
    return with_fixed_constant(factor) if model.through else factor
