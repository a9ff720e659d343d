"""Least squares on a batch of designs at once."""

from __future__ import annotations

import numpy as np

from polyselect.core.numerics.arrays import Floats
from polyselect.core.numerics.newton import leja_steps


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
