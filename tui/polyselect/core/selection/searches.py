"""The two searches over rising degrees."""

from __future__ import annotations

import numpy as np

from polyselect.core.numerics.arrays import Bools, Ints

SEARCHES = {
    "first-worse": "stops at the first WORSE, and the degree before it wins",
    "all": "tries each degree up to the highest, and the best wins",
}


def default_search(generated: bool) -> str:
    return "first-worse" if generated else "all"


def winner(better: Bools, search: str) -> Ints:
    """The degree that a search answers, given which degrees from 1 up are BETTER."""
    if search == "first-worse":
        return np.asarray(np.logical_and.accumulate(better, axis=0).sum(axis=0))
    degrees = np.arange(1, len(better) + 1, dtype=np.int16).reshape(-1, *[1] * (better.ndim - 1))
    return np.asarray((better * degrees).max(axis=0, initial=0))  # several times faster than np.where
