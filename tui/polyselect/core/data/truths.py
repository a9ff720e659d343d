"""The true polynomial: the one through the user's points."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from polyselect.core.checks import MAX_POINTS, InputError, real, shown
from polyselect.core.numerics.arrays import Floats
from polyselect.core.numerics.newton import Basis, leja_steps, rounding_level

Point = tuple[float, float]
Points = tuple[Point, ...]


class Truth(NamedTuple):
    basis: Basis
    coefficients: Floats

    @property
    def degree(self) -> int:
        return len(self.coefficients) - 1

    def __call__(self, x: Floats) -> Floats:
        return self.basis.combine(self.coefficients, np.asarray(x, dtype=float))


def as_points(points: str | Iterable[Any]) -> Points:
    """Check pairs, or text such as "0,0.2 0.3,0 1,1", and sort them by x."""
    if isinstance(points, str):
        words = re.sub(r"\s*,\s*", ",", re.sub(r"\)\s*,|[()\[\];]", " ", points)).split()
        points = [word.split(",") for word in words]
    pairs = []
    for point in islice(points, MAX_POINTS + 1):
        pair = list(point) if isinstance(point, Iterable) else [point]
        if len(pair) != 2:
            raise InputError(f"a point is x,y, such as 0.3,0.5, not {shown(','.join(map(str, pair)))}")
        x, y = real("a point's x", pair[0]), real("a point's y", pair[1])
        if not 0 <= x <= 1:
            raise InputError(f"a point's x must be from 0 to 1, not {x:g}")
        pairs.append((x, y))
    if len(pairs) > MAX_POINTS:
        raise InputError(f"the limit is {MAX_POINTS} points")
    pairs.sort()
    for (x, _), (next_x, _) in pairwise(pairs):
        if x == next_x:
            raise InputError(f"two points have x = {x:g}, and a polynomial has only one y there")
    return tuple(pairs)


def points_text(points: Points) -> str:
    """The text that `as_points` reads back exactly."""
    return " ".join(",".join(repr(value).removesuffix(".0") for value in point) for point in points)


@lru_cache(maxsize=32)
def truth_through(points: Points) -> Truth:
    """The polynomial of lowest degree that meets every point up to rounding."""
    if not points:
        raise InputError("there are no points: at least one is needed to define the true polynomial")
    x, y = np.array(points).T
    rest, tolerance = y.copy(), 8 * rounding_level(x, y)
    nodes, scales, coefficients = [], [], []
    for pivot, scale, column in leja_steps(x, len(x) - 1, np.ones(len(x))):
        nodes.append(x[pivot])
        scales.append(scale)
        coefficients.append(rest[pivot])
        rest = rest - rest[pivot] * column
        if np.abs(rest).max() <= tolerance:
            break
    return Truth(Basis(np.array(nodes[:-1]), np.array(scales[1:])), np.array(coefficients))


@lru_cache(maxsize=8)
def quadrature(degree: int) -> tuple[Floats, Floats]:
    """Nodes and weights that average the square of such a polynomial over [0, 1] exactly."""
    nodes, weights = np.polynomial.legendre.leggauss(degree + 1)
    return (nodes + 1) / 2, weights / 2


def flattened(points: Points, scale: float) -> Points:
    """Move the points so that the highest-degree part is `scale` times as large.

    That part is the Legendre term on [0, 1]: what no polynomial of lower degree can imitate.
    """
    if scale == 1:
        return points
    truth = truth_through(points)
    legendre = np.polynomial.Legendre.basis(truth.degree, domain=[0, 1])
    nodes, weights = quadrature(truth.degree)
    size = (2 * truth.degree + 1) * (weights * truth(nodes) * legendre(nodes)).sum()
    x, y = np.array(points).T
    return as_points(zip(x, y - (1 - scale) * size * legendre(x), strict=True))
