"""How the noise of generated data is drawn."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from polyselect.core.numerics.arrays import Floats


class NoiseKind(NamedTuple):
    key: str
    draw: Callable[[np.random.RandomState, Floats], Floats]  # at level 1, for x that rises along its last axis
    mean_square: float = 1.0  # of a draw, over x uniform in [0, 1]


PLAIN = NoiseKind("plain", lambda stream, x: stream.standard_normal(x.shape))
NOISE_KINDS = {kind.key: kind for kind in (PLAIN,)}
