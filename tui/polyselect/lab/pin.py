"""A fit that is kept on the plot, to compare with the next."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from polyselect.core.models.curve import Curve
from polyselect.core.numerics.arrays import Floats
from polyselect.core.numerics.newton import Basis


@dataclass(frozen=True)
class Pin:
    """The curve itself, so that it outlasts the data that it was fitted to."""

    label: str
    terms: tuple[tuple[float, float, float], ...]  # the node, scale and coefficient of each, from the constant up

    @classmethod
    def of(cls, fit: Curve, label: str) -> Pin:
        coefficients = fit.newton.copy()
        coefficients[0] += fit.ladder.offset
        nodes, scales = (np.append(values[: fit.degree], 0) for values in fit.ladder.basis)
        return cls(label, tuple(zip(nodes.tolist(), scales.tolist(), coefficients.tolist(), strict=True)))

    def __call__(self, x: Floats) -> Floats:
        nodes, scales, coefficients = np.array(self.terms or [(0, 0, np.nan)]).T
        return Basis(nodes, scales).combine(coefficients, x)
