"""From the judged noise to the rows that are fitted, and the belief that degrees are scored against."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from polyselect.core.advice import outliers
from polyselect.core.advice.judging import judge
from polyselect.core.advice.pilot import Pilot
from polyselect.core.checks import USUAL_HIGHEST
from polyselect.core.data.allowances import AUTO, Allowance, Growing, Outliers
from polyselect.core.data.samples import Data
from polyselect.core.models.belief import Belief, Opinion
from polyselect.core.models.exactness import exact_degree
from polyselect.core.models.posterior import Posteriors, Space, factor_of
from polyselect.core.numerics.arrays import Floats

_DECISIVE = 3.0  # in log evidence, against a stated noise
_NOTABLE = 1.1  # the ratio by which a stated noise must be off, however many rows show it


@dataclass(frozen=True, eq=False)
class Advice:
    data: Data  # with the rows changed for the noise, and without a stated noise that they contradict
    belief: Belief
    pilot: Pilot
    evidence: float  # on the pilot's rows
    contradicted: float | None  # the scatter over the stated noise

    @property
    def top(self) -> int:
        return max(self.pilot.top, len(self.belief.chances) - 1)

    @cached_property
    def risks(self) -> Floats:
        return self.belief.risks(self.data, self.top)

    @cached_property
    def _exact_degree(self) -> int | None:
        return exact_degree(self.data, self.top)

    @property
    def exact(self) -> bool:
        return self._exact_degree is not None

    def chance(self, degree: int) -> float:
        return float(degree == self.degree) if self.exact else self.belief.chance(degree)

    @cached_property
    def degree(self) -> int:
        if self._exact_degree is not None:
            return self._exact_degree
        return int(np.nan_to_num(self.risks, nan=np.inf).argmin())


def advice_on(data: Data, assume: str | None = None, top: int = USUAL_HIGHEST) -> Advice:
    """`top` is the highest degree that the belief must cover."""
    return _advice(data, assume or data.assume or AUTO, max(top, USUAL_HIGHEST))


def as_assumed(data: Data) -> Data:
    """For the textbook calculation, which assumes plain noise unless it is told otherwise."""
    return data if data.assume in (None, Allowance.kind) else advice_on(data).data


@lru_cache(maxsize=3)
def _advice(data: Data, assume: str, top: int) -> Advice:
    pilot = Pilot(data)
    allowance, belief, evidence = judge(pilot, assume)
    if not pilot.whole and assume in (AUTO, Outliers.kind) and allowance.kind in (Allowance.kind, Outliers.kind):
        found = outliers.among_all_rows(data, belief)
        if len(found.rows) or allowance.kind == Outliers.kind:
            allowance = found
    allowed = data.allowing(allowance)

    highest = min(top, data.max_degree, max(0, data.n - 2))
    if pilot.whole and highest <= pilot.top and not data.known_noise:
        return Advice(allowed, belief, pilot, evidence, None)
    (of_all_rows, unstated), contradicted = _from_all_rows(allowed, pilot, highest, None), None
    if not pilot.whole or highest > pilot.top:
        belief = of_all_rows
    if noise := data.known_noise:
        with_noise, stated = _from_all_rows(allowed, pilot, min(top, data.max_degree), noise)
        ratio = belief.usual_noise / noise
        is_off = unstated > stated + _DECISIVE and not 1 / _NOTABLE < ratio < _NOTABLE
        if is_off or allowance.kind == Growing.kind:
            allowed, contradicted = allowed.with_noise(None), ratio if is_off else None
        else:
            belief = with_noise
    return Advice(allowed, belief, pilot, evidence, contradicted)


def _from_all_rows(data: Data, pilot: Pilot, top: int, noise: float | None) -> tuple[Belief, float]:
    """With its log evidence, by way of the factor that the fits share."""
    ladder = data.ladder(top)
    frame, space = pilot.frame._replace(offset=ladder.offset), Space.of(ladder.basis, data.x_range, top)
    factor, floors = factor_of(ladder, space.top, frame.scale) / frame.root_weight, pilot.floors(top)
    if noise:
        floors, noise = 0 * floors, noise / frame.scale / frame.root_weight
    posteriors = Posteriors(space, factor, data.n, floors, noise=noise)
    return Belief(frame, space.basis, [Opinion(1.0, data.allowance, posteriors.moments())]), posteriors.evidence[0]
