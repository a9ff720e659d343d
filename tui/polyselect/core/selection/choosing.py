"""Choosing a degree by one criterion, with the steps that led to it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyselect.core.checks import MAX_DEGREE, MAX_POINTS, one_of, whole
from polyselect.core.data.samples import Data
from polyselect.core.models.candidates import EXACT, Candidates
from polyselect.core.models.findings import Finding, Kind
from polyselect.core.models.misfit import excess_scatter
from polyselect.core.numerics.arrays import Floats
from polyselect.core.selection.criterion import Criterion, Scale
from polyselect.core.selection.registry import CRITERIA, criterion_named, default_criterion
from polyselect.core.selection.searches import SEARCHES, USUAL_HIGHEST, default_search, winner

DECISIVE = 10.0  # on the scale of AIC
DECISIVE_P = 0.0005  # the tail of a step that gains as much


class Step(NamedTuple):
    degree: int
    rss: float
    score: float | None
    verdict: str
    reason: str | None = None  # why there is no score: "exact", or what makes it undefined


@dataclass(frozen=True, repr=False)
class Selection:
    """The answer (`degree`) and how it was reached."""

    n: int
    criterion: str
    search: str
    degree: int
    best_degree: int
    true_degree: int | None
    steps: tuple[Step, ...]
    look_ahead: Step | None
    caveats: tuple[Finding, ...]
    scores: Floats  # of all degrees up to the highest, nan where there is none

    @property
    def rule(self) -> Criterion:
        return CRITERIA[self.criterion]

    @property
    def exact(self) -> bool:
        return self.steps[-1].reason == EXACT

    def __repr__(self) -> str:
        return f"<Selection: {self.rule.name} chooses degree {self.degree}>"

    def runner_up(self) -> tuple[int, float] | None:
        """The best other degree, and the answer's lead over it on the scale of AIC. Not for p-values."""
        behind = self.rule.behind(self.scores, self.n)
        rivals = [degree for degree in np.flatnonzero(np.isfinite(behind)).tolist() if degree != self.degree]
        if not rivals or not np.isfinite(behind[self.degree]):
            return None
        rival = min(rivals, key=lambda degree: behind[degree])
        return rival, float(behind[rival] - behind[self.degree])


def select(
    data: Data, criterion: str | None = None, search: str | None = None, max_degree: int | None = None
) -> Selection:
    rule = criterion_named(default_criterion(data) if criterion is None else criterion)
    search = one_of("search", default_search(bool(data.recipe)) if search is None else search, SEARCHES)
    if max_degree is not None:
        max_degree = whole("the highest degree", max_degree, 0, MAX_DEGREE)
    highest, reach = rule.highest(search, data.n, data.distinct, bool(data.known_noise), max_degree)
    exact = _exact_degree(data, max_degree)
    while exact is None:
        candidates = Candidates.of(data, highest)
        scores = rule.scores(candidates)
        better = rule.improvements(scores, search)
        degree = int(winner(better, search))
        if degree < highest or highest == reach:
            steps = _steps(rule, candidates, scores, better.tolist())
            return _scored(data, rule, search, degree, steps, scores, max_degree)
        highest = min(reach, 2 * highest)
        exact = _exact_degree(data, highest)
    return _exactly(data, rule, search, exact)


def _scored(
    data: Data, rule: Criterion, search: str, degree: int, steps: list[Step], scores: Floats, max_degree: int | None
) -> Selection:
    caveats = tuple(_caveats(data, steps, degree, max_degree))
    best, look_ahead = degree, None
    if search == "first-worse":
        best = int(rule.answers(scores, "all"))
        if (ahead := _look_ahead(rule, scores, degree, data.n)) is not None:
            look_ahead = steps[ahead]
        steps = steps[: degree + 2]
    return Selection(
        data.n, rule.key, search, degree, best, data.true_degree, tuple(steps), look_ahead, caveats, scores
    )


def _exactly(data: Data, rule: Criterion, search: str, degree: int) -> Selection:
    candidates = Candidates.of(data, degree)
    scores = rule.scores(candidates).copy()
    steps = _steps(rule, candidates, scores, rule.improvements(scores, search).tolist())
    steps[degree] = Step(degree, 0.0, None, "BETTER" if degree else "BASELINE", EXACT)
    scores[degree] = np.nan
    caveats = (Finding(Kind.NOISE_LOST),) if data.noise else ()
    return Selection(data.n, rule.key, search, degree, degree, data.true_degree, tuple(steps), None, caveats, scores)


def _exact_degree(data: Data, max_degree: int | None) -> int | None:
    """The lowest degree that fits up to rounding with a distinct x to spare, unless the noise is known."""
    if max_degree is None:
        max_degree = MAX_POINTS - 1 if data.noise is not None else USUAL_HIGHEST
    top = min(max_degree, data.distinct - 2)
    if data.known_noise or top < 0:
        return None
    rss = data.rss(top)
    return None if rss[-1] else int(rss.argmin())


def _steps(rule: Criterion, candidates: Candidates, scores: Floats, better: list[bool]) -> list[Step]:
    verdicts = ["BASELINE", *["BETTER" if improved else "WORSE" for improved in better]]
    steps = []
    for degree, (rss, score) in enumerate(zip(candidates.rss.tolist(), scores.tolist(), strict=True)):
        if math.isfinite(score):
            steps.append(Step(degree, rss, score, verdicts[degree]))
        else:
            steps.append(Step(degree, rss, None, verdicts[degree], rule.why_undefined(candidates, degree)))
    return steps


def _look_ahead(rule: Criterion, scores: Floats, answer: int, n: int) -> int | None:
    """A later degree that beats the answer decisively."""
    if rule.scale is Scale.P_VALUE:
        last = int(winner(scores[1:] < DECISIVE_P, "all"))
        return last if last > answer else None
    behind = rule.behind(scores, n)
    return int(np.nanargmin(behind)) if behind[answer] > DECISIVE else None


def _caveats(data: Data, steps: list[Step], degree: int, max_degree: int | None) -> list[Finding]:
    caveats = []
    highest = len(steps) - 1
    if max_degree is not None and max_degree > highest:
        caveats.append(Finding(Kind.DEGREE_LIMIT, {"distinct": data.distinct, "highest": highest}))
    if data.noise and not data.known_noise:
        caveats.append(Finding(Kind.NOISE_LOST))
    generous = min(data.n // 2, max(highest, min(USUAL_HIGHEST, data.max_degree)))
    if not data.recipe and (ratio := excess_scatter(data, generous)):
        caveats.append(Finding(Kind.NOISE_TOO_SMALL, {"degree": generous, "ratio": ratio}))
    if degree == highest > 0:
        caveats.append(Finding(Kind.HIGHEST_TRIED, {"degree": degree}))
    has_rival = any(step.score is not None for step in steps[degree + 1 :])
    capped = degree == highest and highest in (max_degree, USUAL_HIGHEST, MAX_DEGREE)
    if not (has_rival or capped) or (data.true_degree or 0) >= data.distinct:
        caveats.append(Finding(Kind.FEW_POINTS, {"distinct": data.distinct}))
    return caveats
