"""Dealing rows into folds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from polyselect.core.checks import seed_number, whole
from polyselect.core.numerics.arrays import Ints

MAX_FOLDS = 1000
HOLD_OUT = 1  # as a number of folds
_PARTS_OF_A_HOLD_OUT = 3


@dataclass(frozen=True)
class Splitting:
    """One fold means a single hold-out, of a third of the rows."""

    folds: int = 10
    seed: int = 1

    def __post_init__(self) -> None:
        vars(self).update(folds=whole("folds", self.folds, 1, MAX_FOLDS), seed=seed_number(self.seed))

    def count(self, n: int) -> int:
        """How many folds are held out in turn."""
        return min(self.folds, n)

    def dealt(self, n: int) -> Ints:
        """Each row's fold, from 0, as scikit-learn's `KFold(shuffle=True, random_state=seed)` deals them."""
        parts = min(n, _PARTS_OF_A_HOLD_OUT if self.folds == HOLD_OUT else self.folds)
        sizes = n // parts + (np.arange(parts) < n % parts)
        folds = np.empty(n, np.int16)
        folds[np.random.RandomState(self.seed).permutation(n)] = np.repeat(np.arange(parts, dtype=np.int16), sizes)
        return folds
