"""A fitted polynomial that can be evaluated, with bands around it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np

from polyselect.core.data.clock import x_values
from polyselect.core.data.samples import Data
from polyselect.core.numerics.arrays import BLOCK, Floats, blocks

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Curve(ABC):
    def __init__(self, data: Data, degree: int) -> None:
        self.data, self.n = data, data.n
        self.degree = data.checked_degree(degree)
        self.ladder = data.ladder(self.degree)
        self.newton = self.ladder.coefficients(self.degree)

    def __call__(self, x: ArrayLike) -> Any:
        """With x and y in their own units."""
        return self.data.own("y", self.at(self.data.scaled("x", x_values(x, self.data.labels))))

    def at(self, x: Floats) -> Any:
        """On the scales that were fitted."""
        return self.ladder.offset + self.deviation(np.asarray(x))[()]

    def deviation(self, x: Floats) -> Floats:
        """The curve minus `ladder.offset`, which keeps the digits that a large offset would round away."""
        flat = x.ravel()
        values = np.empty(len(flat))
        for rows in blocks(len(flat), 8 * BLOCK):
            values[rows] = self.ladder.basis.combine(self.newton, flat[rows])
        return values.reshape(x.shape)

    @abstractmethod
    def half_widths(self, x: Floats) -> tuple[Floats, Floats]:
        """Of the confidence and prediction bands; nan where there is none."""
