"""Choosing a degree by one criterion, and the trace that shows how."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyselect.core.checks import MAX_DEGREE, MAX_POINTS, one_of, whole
from polyselect.core.data.samples import Data
from polyselect.core.numerics.arrays import Floats
from polyselect.core.selection.criteria import (
    CRITERIA,
    SEARCHES,
    USUAL_HIGHEST,
    Criterion,
    Evidence,
    criterion_named,
    default_criterion,
    default_search,
    winner,
)

DECISIVE = 10.0  # on the scale of AIC
DECISIVE_P = 0.0005  # the tail of a step that gains as much
_NOISE_LOST = "The noise is smaller than the rounding of y, so it counts as unknown."


class Step(NamedTuple):
    degree: int
    rss: float
    score: float | None
    verdict: str
    reason: str | None = None  # why there is no score: "exact", or what makes it undefined


@dataclass(frozen=True, repr=False)
class Selection:
    """The answer (`degree`) and how it was reached. Printing it gives the trace."""

    n: int
    criterion: str
    search: str
    degree: int
    best_degree: int
    true_degree: int | None
    steps: tuple[Step, ...]
    look_ahead: Step | None
    notes: tuple[str, ...]
    scores: Floats  # of all degrees up to the highest, nan where there is none

    @property
    def name(self) -> str:
        return CRITERIA[self.criterion].name

    @property
    def exact(self) -> bool:
        return self.steps[-1].reason == "exact"

    def __repr__(self) -> str:
        return f"<Selection: {self.name} chooses degree {self.degree}>"

    def __str__(self) -> str:
        return "\n".join([*map(self.step_line, self.steps), *self.closing_lines()])

    def step_line(self, step: Step) -> str:
        return f"Degree: {step.degree} {self.name}: {self._score_text(step)}: {step.verdict}"

    def closing_lines(self) -> list[str]:
        lines = [f"{self.name} deems the answer DEGREE {self.degree}"]
        if self.true_degree is not None:
            lines.append(f"RECALL: The polynomial that generated the data had DEGREE {self.true_degree}")
        if later := self.look_ahead:
            lines.append(f"LOOK AHEAD: DEGREE {later.degree} is far better, with {self.name} {self._score_text(later)}")
        return lines

    def _score_text(self, step: Step) -> str:
        scale = CRITERIA[self.criterion].scale
        if step.score is not None:
            return ("p = " if scale == "p" else "") + score_text(step.score, scale)
        if step.reason == "exact":
            return "exact"
        return "no test" if scale == "p" and step.degree == 0 else f"undefined ({step.reason})"


def score_text(score: float, scale: str = "deviance") -> str:
    if scale == "p":
        return f"{score:.4g}" if score > 1e-300 else "0 (under 1e-300)"
    return f"{score:.4f}" if scale == "deviance" and abs(score) < 1e10 else f"{score:.6g}"


def select(
    data: Data, criterion: str | None = None, search: str | None = None, max_degree: int | None = None
) -> Selection:
    """Choose a degree. The defaults depend on whether the data is generated or measured, and on n."""
    rule = criterion_named(default_criterion(data) if criterion is None else criterion)
    search = one_of("search", default_search(bool(data.recipe)) if search is None else search, SEARCHES)
    if max_degree is not None:
        max_degree = whole("the highest degree", max_degree, 0, MAX_DEGREE)
    highest, reach = rule.highest(search, data.n, data.distinct, bool(data.known_noise), max_degree)
    exact = _exact_degree(data, max_degree)
    while True:
        evidence = Evidence.of(data, highest if exact is None else exact)
        scores = rule.scores(evidence)
        better = rule.improvements(scores, search)
        degree = int(winner(better, search))
        if exact is not None or degree < highest or highest == reach:
            break
        highest = min(reach, 2 * highest)
        exact = _exact_degree(data, highest)

    steps = _steps(rule, evidence, scores, better.tolist())
    if exact is not None:
        steps[exact] = Step(exact, 0.0, None, "BETTER" if exact else "BASELINE", "exact")
        scores[exact] = np.nan
        notes = (_NOISE_LOST,) * bool(data.noise)
        return Selection(data.n, rule.key, search, exact, exact, data.true_degree, tuple(steps), None, notes, scores)
    best = degree if search == "all" else int(rule.answers(scores, "all"))
    ahead = _look_ahead(rule, scores, degree, data.n) if search == "first-worse" else None
    return Selection(
        data.n,
        rule.key,
        search,
        degree,
        best,
        data.true_degree,
        tuple(steps if search == "all" else steps[: degree + 2]),
        None if ahead is None else steps[ahead],
        tuple(_notes(data, steps, degree, max_degree)),
        scores,
    )


def _exact_degree(data: Data, max_degree: int | None) -> int | None:
    """The lowest degree that fits up to rounding with a distinct x to spare, unless the noise is known."""
    if max_degree is None:
        max_degree = MAX_POINTS - 1 if data.noise is not None else USUAL_HIGHEST
    top = min(max_degree, data.distinct - 2)
    if data.known_noise or top < 0:
        return None
    rss = data.rss(top)
    return None if rss[-1] else int(rss.argmin())


def _steps(rule: Criterion, evidence: Evidence, scores: Floats, better: list[bool]) -> list[Step]:
    verdicts = ["BASELINE", *["BETTER" if improved else "WORSE" for improved in better]]
    return [
        Step(degree, rss, score, verdict)
        if math.isfinite(score)
        else Step(degree, rss, None, verdict, rule.why_undefined(evidence, degree))
        for degree, (rss, score, verdict) in enumerate(
            zip(evidence.rss.tolist(), scores.tolist(), verdicts, strict=True)
        )
    ]


def _look_ahead(rule: Criterion, scores: Floats, answer: int, n: int) -> int | None:
    """A later degree that beats the answer decisively."""
    if rule.scale == "p":
        last = int(winner(scores[1:] < DECISIVE_P, "all"))
        return last if last > answer else None
    behind = rule.behind(scores, n)
    return int(np.nanargmin(behind)) if behind[answer] > DECISIVE else None


def _notes(data: Data, steps: list[Step], degree: int, max_degree: int | None) -> list[str]:
    notes = []
    highest = len(steps) - 1
    if max_degree is not None and max_degree > highest:
        notes.append(f"{data.distinct} distinct x values allow no degree above {highest}.")
    if data.noise and not data.known_noise:
        notes.append(_NOISE_LOST)
    generous = min(data.n // 2, max(highest, min(USUAL_HIGHEST, data.max_degree)))
    if not data.recipe and (ratio := data.excess_scatter(generous)):
        notes.append(
            f"Even at degree {generous} the scatter is {ratio:.2g} times the stated noise. Unless the degree is "
            "higher still, that noise is too small, which makes high degrees win: try estimating it."
        )
    rivals = [step for step in steps[degree + 1 :] if step.score is not None]
    if degree == highest > 0:
        notes.append(f"Degree {degree} is the highest tried, so a higher one might be better still.")
    capped = degree == highest and highest in (max_degree, USUAL_HIGHEST, MAX_DEGREE)
    if (not rivals and not capped) or (data.true_degree or 0) >= data.distinct:
        notes.append(f"There are too few points ({data.distinct} distinct x) to tell the degrees apart.")
    return notes
