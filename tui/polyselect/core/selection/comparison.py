"""All criteria side by side, how clear the choice is, and the lack-of-fit test."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from polyselect.core.data.samples import Data
from polyselect.core.numerics.arrays import Floats
from polyselect.core.numerics.distributions import f_tail
from polyselect.core.selection.choosing import Selection, select
from polyselect.core.selection.criteria import CRITERIA, default_criterion


class LackOfFit(NamedTuple):
    """The scatter about the fit against the scatter among repeats at the same x."""

    degree: int
    f: float
    numerator_df: int
    denominator_df: int
    p: float


class Comparison(NamedTuple):
    recommended: Selection
    selections: dict[str, Selection]
    clarity: str
    lack_of_fit: LackOfFit | None

    @property
    def degree(self) -> int:
        return self.recommended.degree

    def differences(self, criterion: str) -> Floats:
        """Each degree's distance behind the best score, on the scale of AIC; nan behind an exact fit."""
        selection = self.selections[criterion]
        if selection.exact:
            return np.append(np.full(selection.degree, np.nan), 0.0)
        return CRITERIA[criterion].behind(selection.scores, selection.n)

    def weights(self, criterion: str) -> Floats:
        """Akaike or BIC weights: each degree's share of the support."""
        support = np.exp(-self.differences(criterion) / 2)
        return np.asarray(support / (np.nansum(support) or np.nan))


def compare(
    data: Data, criterion: str | None = None, search: str | None = None, max_degree: int | None = None
) -> Comparison:
    """Select by every criterion. The recommended degree is the answer of `criterion`, or of the default one."""
    recommended = select(data, criterion or default_criterion(data), search, max_degree)
    selections = {
        key: recommended if key == recommended.criterion else select(data, key, search, max_degree) for key in CRITERIA
    }
    return Comparison(recommended, selections, clarity(recommended), lack_of_fit(data, recommended.degree))


def clarity(selection: Selection) -> str:
    """One plain sentence on how clear the choice is."""
    degree, rule = selection.degree, CRITERIA[selection.criterion]
    if selection.exact:
        return f"Degree {degree} fits the data exactly, up to rounding."
    if selection.look_ahead:
        return f"Degree {degree} is a poor choice: the search stopped short of degree {selection.look_ahead.degree}."
    if rule.scale == "p":
        return _clarity_of_tests(selection)
    behind = rule.behind(selection.scores, selection.n)
    rivals = np.delete(np.arange(len(behind)), degree)
    rivals = rivals[np.isfinite(behind[rivals])]
    if not rivals.size or not np.isfinite(behind[degree]):
        return f"Degree {degree} is the only one that {rule.name} could judge."
    rival = int(rivals[behind[rivals].argmin()])
    lead = behind[rival] - behind[degree]
    if lead < 0:
        return f"Degree {degree} is a doubtful choice: degree {rival}, which the search did not reach, scores better."
    grade = "a narrow" if lead < 2 else "a fairly clear" if lead < 6 else "a clear"
    if rule.scale == "error":
        margin = f"has {selection.scores[rival] / selection.scores[degree] - 1:.1%} more error"
    else:
        margin = f"is {lead:.1f} behind" if lead < 1e6 else "is far behind"
    return f"Degree {degree} is {grade} choice by {rule.name}: the runner-up, degree {rival}, {margin}."


def _clarity_of_tests(selection: Selection) -> str:
    degree, p = selection.degree, selection.scores
    later = float(np.fmin.reduce(p[degree + 1 :], initial=np.inf))
    if not degree and later > 1:
        return "Degree 0 is the only one that the F-test could judge."
    facts = [f"its top term has p = {p[degree]:.2g}"] if degree else []
    if later <= 1:
        facts.append(f"the best higher term has p = {later:.2g}")
    grade = "a clear" if (not degree or p[degree] < 0.005) and 0.1 < later <= 1 else "a tentative"
    return f"Degree {degree} is {grade} choice by the F-test: {' and '.join(facts)}."


def lack_of_fit(data: Data, degree: int) -> LackOfFit | None:
    """None unless x values repeat with some scatter and the fit has a distinct x to spare."""
    spare, repeats = data.distinct - degree - 1, data.n - data.distinct
    if spare < 1 or repeats < 1:
        return None
    _, first, group = np.unique(data.x, return_index=True, return_inverse=True)
    weights = np.ones(data.n) if data.root_weights is None else data.root_weights**2
    y = data.y - data.y[first][group]
    y -= (np.bincount(group, weights * y) / np.bincount(group, weights))[group]
    pure = float(weights @ y**2)
    if pure <= data.rounding_rss:
        return None
    f = max(float(data.rss(degree)[-1]) - pure, 0) / spare / (pure / repeats)
    return LackOfFit(degree, f, spare, repeats, float(f_tail(f, spare, repeats)))
