"""All criteria side by side."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from polyselect.core.data.samples import Data
from polyselect.core.models.misfit import LackOfFit, lack_of_fit
from polyselect.core.numerics.arrays import Floats
from polyselect.core.selection.choosing import Selection, select
from polyselect.core.selection.registry import CRITERIA


@dataclass(frozen=True)
class Comparison:
    recommended: Selection
    selections: dict[str, Selection]
    lack_of_fit: LackOfFit | None

    @property
    def degree(self) -> int:
        return self.recommended.degree

    def differences(self, criterion: str) -> Floats:
        """Each degree's distance behind the best score, on the scale of AIC; nan behind an exact fit."""
        selection = self.selections[criterion]
        if selection.exact:
            return np.append(np.full(selection.degree, np.nan), 0.0)
        return selection.rule.behind(selection.scores, selection.n)

    def weights(self, criterion: str) -> Floats:
        """Akaike or BIC weights: each degree's share of the support."""
        support = np.exp(-self.differences(criterion) / 2)
        return np.asarray(support / (np.nansum(support) or np.nan))


def compare(
    data: Data,
    criterion: str | None = None,
    search: str | None = None,
    max_degree: int | None = None,
    keys: tuple[str, ...] = (),
) -> Comparison:
    """Select by the criteria of `keys`, or by all. The answer of `criterion`, or of the default, is recommended."""
    recommended = select(data, criterion, search, max_degree)
    selections = {
        key: recommended if key == recommended.criterion else select(data, key, search, max_degree)
        for key in keys or tuple(CRITERIA)
    }
    return Comparison(recommended, selections, lack_of_fit(recommended.fitted, recommended.degree))
