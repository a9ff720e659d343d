"""How the noise of generated data is drawn."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from polyselect.core.numerics.arrays import Floats


class NoiseKind(NamedTuple):
    key: str
    draw: Callable[[np.random.RandomState, Floats], Floats]  # at level 1, for x that rises along its last axis
    mean_square: float = 1.0  # of a draw, over x uniform in [0, 1]


def _plain(stream: np.random.RandomState, x: Floats) -> Floats:
    return stream.standard_normal(x.shape)


PLAIN = NoiseKind("plain", _plain)
_OUTLIER_CHANCE, _OUTLIER_SIZE = 0.05, 10
_CORRELATION = 0.7
_MEMORY = 128  # samples, after which the correlation is lost in rounding


def _growing(stream: np.random.RandomState, x: Floats) -> Floats:
    return PLAIN.draw(stream, x) * (0.2 + 1.6 * x)


def _outliers(stream: np.random.RandomState, x: Floats) -> Floats:
    return PLAIN.draw(stream, x) * np.where(stream.random_sample(x.shape) < _OUTLIER_CHANCE, _OUTLIER_SIZE, 1)


def _correlated(stream: np.random.RandomState, x: Floats) -> Floats:
    """AR(1). Each pass doubles how far back a sample has inherited from."""
    noise = PLAIN.draw(stream, x)
    noise[..., 1:] *= math.sqrt(1 - _CORRELATION**2)
    lag = 1
    while lag < min(_MEMORY, x.shape[-1]):
        noise[..., lag:] += _CORRELATION**lag * noise[..., :-lag]
        lag *= 2
    return noise


NOISE_KINDS = {
    kind.key: kind
    for kind in (
        PLAIN,
        NoiseKind("growing", _growing, 0.2**2 + 0.2 * 1.6 + 1.6**2 / 3),
        NoiseKind("outliers", _outliers, 1 + _OUTLIER_CHANCE * (_OUTLIER_SIZE**2 - 1)),
        NoiseKind("correlated", _correlated),
    )
}
