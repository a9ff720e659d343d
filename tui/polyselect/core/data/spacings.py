"""Where the x values of generated data fall in [0, 1]."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from polyselect.core.numerics.arrays import Floats

RANDOM_SPACINGS: dict[str, Callable[[np.random.RandomState, tuple[int, ...]], Floats]] = {
    "random": lambda stream, shape: stream.random_sample(shape),
}
SPACINGS = (*RANDOM_SPACINGS, "even")


def even_x(n: int) -> Floats:
    return np.arange(n) / (n - 1) if n > 1 else np.array([0.5])


def draw_x(stream: np.random.RandomState, n: int, spacing: str) -> Floats:
    """In rising order."""
    if spacing == "even":
        return even_x(n)
    return np.sort(RANDOM_SPACINGS[spacing](stream, (n,)))
