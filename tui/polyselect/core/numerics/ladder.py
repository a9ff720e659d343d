"""The least-squares fits of every degree up to a top one, from one triangular factor.

The factor is the R of a QR decomposition (Golub 1965). Its leading blocks are the factors of the lower degrees.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache

import numpy as np

from polyselect.core.numerics import double_double
from polyselect.core.numerics.arrays import BLOCK, Bools, Floats, Ints, blocks
from polyselect.core.numerics.newton import Polynomial, leja_basis

MIN_FREEDOM = 1e-8  # of 1 - leverage: below it, r / (1 - h) has fewer than six digits
_GRAM_CONDITION = 2e3  # Cholesky squares it, which leaves nine digits at worst
_NEARLY_EXACT = 1e-10  # RSS over total: below it, float64 residuals have fewer than ten digits


class Ladder:
    """`z[j]` is y's coefficient on the j-th orthonormal polynomial of x, and `rss[d]` is the RSS of degree d.

    Rows are processed in blocks, so memory does not grow with rows × degrees.
    """

    def __init__(
        self,
        x: Floats,
        y: Floats,
        top: int,
        root_weights: Floats | None = None,
        refine: bool = True,
        correlation: float = 0.0,
        through: tuple[float, float] | None = None,
    ) -> None:
        """`correlation` is the AR(1) correlation between the noise of each row and that of the one before.

        Every fit passes `through` the point, if one is given. Its y is then the offset and its x is the first node, so
        that the constant has nothing left to fit.
        """
        self.x, self.y, self.top, self.root_weights, self.correlation = x, y, top, root_weights, correlation
        self._through = through
        pivots = self._choose_basis()
        self.offset = through[1] if through else float(y[pivots[0]])

        if len(x) <= max(BLOCK, 4 * top):
            self._factor(np.zeros(top + 1), lambda rows, _: y[rows] - self.offset, householder_factor)
        else:
            # Taking out the interpolant leaves only noise, which the Gram matrix can square safely.
            guess = self.basis.interpolate(x[pivots], y[pivots] - self.offset, top)
            self._factor(guess, lambda rows, basis: y[rows] - self.offset - guess @ basis, _cholesky_factor)

        if refine and self._nearly_exact:
            close = np.linalg.solve(self.triangle, self.z)
            self._factor(close, lambda rows, _: self.precise_residuals(close, rows)[1][0], householder_factor)

    @property
    def _nearly_exact(self) -> bool:
        """The RSS is tiny beside the total, at a degree below the one that interpolates the samples."""
        highest = len(self.x) - (1 if self._through else 2)
        return bool(self.rss[max(0, min(self.top, highest))] < _NEARLY_EXACT * self.rss[0])

    def _choose_basis(self) -> Ints:
        count = len(self.x)
        candidates = np.arange(count) if count <= 4 * BLOCK else _spread_sample(self.x, self.top)
        x = self.x[candidates]
        first = np.ones(len(x)) if self.root_weights is None else self.root_weights[candidates]
        self.basis, pivots = leja_basis(x, self.top, first, self._through[0] if self._through else None)
        return candidates[pivots]

    def _factor(
        self,
        guess: Floats,
        remainder: Callable[[slice, Floats], Floats],
        method: Callable[[Callable[[], Iterator[Floats]]], Floats],
    ) -> None:
        """Fit what is left of y after the polynomial `guess`, and add `guess` back."""

        def augmented(rows: slice) -> Floats:
            block = self.basis.at(self.x[rows], self.top, spare_rows=1)
            block[-1] = remainder(rows, block[:-1])
            return block[1:] if self._through else block

        factor = method(lambda: self.whitened(augmented))
        size = self.top + 1
        if self._through:
            factor = with_fixed_constant(factor)
        self.triangle = factor[:size, :size]
        self.z = factor[:size, size] + self.triangle @ guess
        unexplained = factor[size, size] if len(factor) > size else 0.0
        self.rss: Floats = (np.concatenate([[unexplained], self.z[:0:-1]]) ** 2).cumsum()[::-1]

    def whitened(self, values: Callable[[slice], Floats]) -> Iterator[Floats]:
        """Yield whitened blocks of `values`, with the samples along the last axis."""
        for rows in blocks(len(self.x)):
            overlap = 1 if self.correlation and rows.start else 0
            wider = slice(rows.start - overlap, rows.stop)
            block = values(wider)
            if self.root_weights is not None:
                block *= self.root_weights[wider]
            if self.correlation:
                block = differenced(block, self.correlation)[:, overlap:]
            yield block

    @cached_property
    def inverse(self) -> Floats:
        """Column j holds the j-th orthonormal polynomial in the Newton basis. A constant that is fixed has none."""
        inverse = np.where(_upper(*self.triangle.shape), np.linalg.inv(self.triangle), 0.0)
        if self._through:
            inverse[0, 0] = 0
        return inverse

    def coefficients(self, degree: int) -> Floats:
        """Return the fit in the Newton basis, without `offset`."""
        return np.asarray(self.inverse[: degree + 1, : degree + 1] @ self.z[: degree + 1])

    def curve(self, degree: int) -> Polynomial:
        return Polynomial(self.basis, self.coefficients(degree), self.offset)

    def leverage(self, x: Floats, degree: int) -> Floats:
        """Return the variance of the fit at `x`, over that of a row with weight 1."""
        with np.errstate(over="ignore"):
            return np.asarray((self.orthonormal(x, degree) ** 2).sum(axis=0))

    def orthonormal(self, x: Floats, degree: int) -> Floats:
        """Evaluate the orthonormal polynomials 0 to `degree` at any `x`, one to a row."""
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(self.inverse[: degree + 1, : degree + 1].T @ self.basis.at(x, degree))

    def curves(self, x: Floats, degree: int) -> Floats:
        """Evaluate the fits of degrees 0 to `degree` at `x`, one to a row, without `offset`."""
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(self.orthonormal(x, degree) * self.z[: degree + 1, None]).cumsum(axis=0)

    def project(self, values: Floats) -> Floats:
        """Return the orthonormal coefficients of other values at the same x, which must include any weights."""
        return np.asarray(sum(self.orthonormal(self.x[rows], self.top) @ values[rows] for rows in blocks(len(self.x))))

    def precise_residuals(
        self, coefficients: Floats, rows: slice
    ) -> tuple[list[double_double.Pair], double_double.Pair]:
        """Return the basis and the residuals of `coefficients` on `rows`, in double-double."""
        basis = list(double_double.basis_rows(self.basis, self.x[rows], len(coefficients) - 1))
        return basis, double_double.residuals(basis, coefficients, self.y[rows], self.offset)

    def whitened_rows(self) -> Iterator[Floats]:
        """Yield whitened blocks with a line for each orthonormal polynomial, and one for the top degree's residuals."""
        coefficients = self.coefficients(self.top)

        def with_residuals(rows: slice) -> Floats:
            block = self.basis.at(self.x[rows], self.top, spare_rows=1)
            if self._nearly_exact:
                block[-1] = self.precise_residuals(coefficients, rows)[1][0]
            else:
                block[-1] = self.y[rows] - self.offset - coefficients @ block[:-1]
            block[:-1] = self.inverse.T @ block[:-1]
            return block

        return self.whitened(with_residuals)

    @cached_property
    def loo_mse(self) -> Floats:
        """The leave-one-out mean squared error of each degree is nan where it cannot be had to six digits."""
        sums = sum(left_out_squares(block[:-1], self.z, block[-1]) for block in self.whitened_rows())
        return np.asarray(sums / len(self.x))


def with_fixed_constant(factors: Floats) -> Floats:
    """Give factors that lack the constant a first row and column for it, which fit it as 0 and change nothing else."""
    whole = np.zeros((*factors.shape[:-2], factors.shape[-2] + 1, factors.shape[-1] + 1))
    whole[..., 0, 0] = 1
    whole[..., 1:, 1:] = factors
    return whole


def differenced(values: Floats, correlation: float | Floats) -> Floats:
    """Whiten AR(1) noise along the last axis, by the transformation of Prais and Winsten (1954)."""
    fresh = values.copy()
    fresh[..., 1:] -= correlation * values[..., :-1]
    fresh[..., 1:] /= np.sqrt(1 - np.square(correlation))
    return fresh


def left_out_squares(q: Floats, z: Floats, top_residuals: Floats) -> Floats:
    """Return each degree's PRESS, the sum of (r / (1 - h))². Degrees run down axis 0, and samples along the last."""
    freedom = q * q
    freedom[0] = 1 - freedom[0]
    for degree in range(1, len(q)):
        np.subtract(freedom[degree - 1], freedom[degree], out=freedom[degree])
    errors = np.empty_like(q)
    errors[-1] = top_residuals
    for degree in range(len(q) - 1, 0, -1):
        np.multiply(q[degree], z[degree][..., None], out=errors[degree - 1])
        errors[degree - 1] += errors[degree]
    with np.errstate(all="ignore"):
        errors /= freedom
        squares = np.einsum("...i,...i->...", errors, errors)
    return np.asarray(np.where(freedom.min(axis=-1) > MIN_FREEDOM, squares, np.nan))


def _spread_sample(x: Floats, degree: int) -> Ints:
    """Return the indices of a few thousand rows that cover the bulk, the tails and any stragglers of `x`."""
    low, high = x.min(), x.max()
    by_value = np.full(BLOCK + 1, -1)
    if high > low:
        for rows in blocks(len(x), 16 * BLOCK):
            by_value[((x[rows] - low) / (high - low) * BLOCK).astype(np.intp)] = np.arange(rows.start, rows.stop)
    by_position = np.arange(0, len(x), len(x) // BLOCK)
    sample = np.concatenate([[x.argmin(), x.argmax()], by_value[by_value >= 0], by_position])
    # With few distinct values, each one may be needed.
    if len(np.unique(x[sample])) <= 8 * degree:
        return np.unique(x, return_index=True)[1]
    return sample


def triangle_of(columns: Floats) -> Floats:
    """Return the R of a QR decomposition, for one matrix or a stack, with the samples along the last axis."""
    reflectors = np.linalg.qr(columns.mT, mode="raw")[0]  # with mode "r", numpy takes as long again to clear them
    factor = reflectors.mT[..., : min(columns.shape[-2:]), :]
    return np.where(_upper(*factor.shape[-2:]), factor, 0.0)


@lru_cache(maxsize=32)
def _upper(rows: int, columns: int) -> Bools:
    return np.triu(np.ones((rows, columns), bool))


def householder_factor(augmented: Callable[[], Iterator[Floats]]) -> Floats:
    """Return the triangular factor by Householder QR, a block at a time."""
    parts = augmented()
    factor = triangle_of(next(parts))
    for block in parts:
        factor = triangle_of(np.hstack([factor.T, block]))
    return factor


def _cholesky_factor(augmented: Callable[[], Iterator[Floats]]) -> Floats:
    """Return the triangular factor by Cholesky, which is several times faster, or by QR if it is ill conditioned."""
    gram = np.asarray(sum(block @ block.T for block in augmented()))
    sizes = np.sqrt(gram.diagonal())
    if sizes.min() > 0 and sizes.max() < np.inf:
        scaled = gram / sizes / sizes[:, None]
        spectrum = np.linalg.eigvalsh(scaled)
        if spectrum[0] * _GRAM_CONDITION**2 > spectrum[-1]:
            return np.asarray(np.linalg.cholesky(scaled).T * sizes)
    return householder_factor(augmented)
