"""The Newton basis on Leja points (Reichel 1990), in which every polynomial here is held.

Each basis polynomial is the one before times (x - node), and each node is the data point where the one before is
largest. That is Gaussian elimination with pivoting on the Vandermonde matrix, so the basis is well conditioned on
the data whatever their spacing. Being a product of differences, it keeps full relative accuracy at any x.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from polyselect.core.checks import InputError
from polyselect.core.numerics.arrays import BLOCK, Floats, Ints, blocks

EPSILON = float(np.finfo(float).eps)
_SHORT = 250  # values of x, below which numpy's running product beats a loop over the degrees, to the same bits


def leja_steps(x: Floats, degree: int, column: Floats) -> Iterator[tuple[Any, Any, Floats]]:
    """Yield (pivot index, scale, column) for degrees 0 to `degree`, starting from `column`.

    Samples run down axis 0; a second axis holds independent designs.
    """
    designs = np.arange(x.shape[1]) if x.ndim > 1 else None
    pivot: Any = abs(column).argmax() if designs is None else (abs(column).argmax(axis=0), designs)
    yield pivot, 1.0, column
    for _ in range(degree):
        column = column * (x - x[pivot])
        if designs is None:
            pivot = abs(column).argmax()
            scale = _scale_for(column.item(pivot))
        else:
            pivot = abs(column).argmax(axis=0), designs
            scale = 1 / column[pivot]
        column *= scale
        yield pivot, scale, column


class Basis(NamedTuple):
    """Polynomial j is the product of (x - nodes[i]) * scales[i] over i < j."""

    nodes: Floats
    scales: Floats

    def at(self, x: Floats, degree: int, spare_rows: int = 0) -> Floats:
        """Evaluate polynomials 0 to `degree` at `x`, one to a row."""
        rows = np.empty((degree + 1 + spare_rows, len(x)))
        rows[0] = 1
        factors = rows[1 : degree + 1]
        np.subtract(x, self.nodes[:degree, None], out=factors)
        factors *= self.scales[:degree, None]
        if len(x) < _SHORT:
            factors.cumprod(axis=0, out=factors)
        else:
            for below, row in pairwise(factors):
                row *= below
        return rows

    def interpolate(self, x: Floats, values: Floats, degree: int) -> Floats:
        """Return the coefficients that give `values` at `x`. With only `degree` values, the constant's is 0."""
        first = degree + 1 - len(x)
        coefficients = np.zeros((degree + 1, *values.shape[1:]))
        coefficients[first:] = np.linalg.solve(self.at(x, degree)[first:].T, values)
        return coefficients

    def combine(self, coefficients: Floats, x: Floats) -> Floats:
        """Sum the polynomials at `x`. Elementwise operations only, so every machine gives the same bits."""
        total = np.full_like(x, coefficients[-1], dtype=float)
        with np.errstate(over="ignore", invalid="ignore"):
            for j in range(len(coefficients) - 2, -1, -1):
                total *= self.scales[j]
                total *= x - self.nodes[j]
                total += coefficients[j]
        return total


def leja_basis(x: Floats, degree: int, root_weights: Floats, root: float | None = None) -> tuple[Basis, Ints]:
    """Return the basis, and the rows at which its polynomials peak.

    With a `root`, all but the constant are 0 there, and the constant has no row.
    """
    column = root_weights / root_weights.max()
    if root is None:
        nodes, scales, count = [], [], degree
    elif degree == 0:
        return Basis(np.zeros(0), np.zeros(0)), np.zeros(0, np.intp)
    else:
        scale = _scale_for(np.abs(column * (x - root)).max())
        nodes, scales, count = [root], [scale], degree - 1
        column = column * (x - root) * scale
    steps = [step[:2] for step in leja_steps(x, count, column)]
    pivots = np.array([pivot for pivot, _ in steps])
    scales += [scale for _, scale in steps[1:]]
    return Basis(np.concatenate([nodes, x[pivots[:-1]]]), np.array(scales)), pivots


def _scale_for(peak: float) -> Any:
    if abs(peak) < 1e-200:
        raise InputError("some x values are too close together to tell apart: rescale x or lower the degree")
    return 1 / peak


class Polynomial(NamedTuple):
    """One polynomial in a Newton basis, or several if `coefficients` has a column for each.

    The offset is kept apart, so that a large one does not round away what varies.
    """

    basis: Basis
    coefficients: Floats
    offset: float = 0.0

    @property
    def degree(self) -> int:
        return len(self.coefficients) - 1

    def __call__(self, x: Any) -> Any:
        """Evaluate the polynomial. The values of several polynomials run along an added last axis."""
        return self.offset + self.deviation(x)[()]

    def deviation(self, x: Any) -> Floats:
        """Evaluate the polynomial without the offset."""
        flat = np.asarray(x, float).ravel()
        if self.coefficients.ndim > 1:
            with np.errstate(over="ignore", invalid="ignore"):
                values = self.basis.at(flat, self.degree).T @ self.coefficients
            return np.reshape(values, (*np.shape(x), values.shape[1]))
        values = np.empty(len(flat))
        for rows in blocks(len(flat), 8 * BLOCK):
            values[rows] = self.basis.combine(self.coefficients, flat[rows])
        return values.reshape(np.shape(x))


def rounding_level(x: Floats, y: Floats) -> float:
    """Return the size of residual that storing x and y as floats, or with 15 digits, can explain by itself."""
    x_low, x_high, y_low, y_high = float(x.min()), float(x.max()), float(y.min()), float(y.max())
    level = 16 * EPSILON * max(-y_low, y_high)
    sample = x[:BLOCK]  # whole numbers are stored exactly
    reach = max(-x_low, x_high)
    if x_high > x_low and (reach > 2**53 or (sample != np.rint(sample)).any()):
        # Generous while that is negligible; otherwise only what storing x must cost, lest noise pass for rounding.
        step = EPSILON * reach / (x_high - x_low)
        level += min(4 * step, max(1e-9, step / 2)) * (y_high - y_low)
    return level
