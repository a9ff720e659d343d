"""Where the x values of generated data fall in [0, 1]."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from polyselect.core.numerics.arrays import Floats

RANDOM_SPACINGS: dict[str, Callable[[np.random.RandomState, tuple[int, ...]], Floats]] = {
    "random": lambda stream, shape: stream.random_sample(shape),
    "skewed": lambda stream, shape: 1 - np.cbrt(1 - stream.random_sample(shape)),  # Beta(1, 3)
}
SPACINGS = ("random", "even", "skewed")


def even_x(n: int) -> Floats:
    return np.arange(n) / (n - 1) if n > 1 else np.array([0.5])


def draw_x(stream: np.random.RandomState, n: int, spacing: str) -> Floats:
    """In rising order."""
    if spacing == "even":
        return even_x(n)
    return np.sort(RANDOM_SPACINGS[spacing](stream, (n,)))
