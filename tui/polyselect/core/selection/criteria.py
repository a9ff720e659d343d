"""The criteria and the two searches, defined once for single data sets and for batches of simulated ones."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyselect.core.checks import MAX_DEGREE, one_of
from polyselect.core.numerics.arrays import Bools, Floats, Ints
from polyselect.core.numerics.distributions import f_tail, normal_tail

if TYPE_CHECKING:
    from polyselect.core.data.samples import Data

SEARCHES = {
    "first-worse": "stops at the first WORSE, and the degree before it wins",
    "all": "tries each degree up to the highest, and the best wins",
}
USUAL_HIGHEST = 20
SIGNIFICANCE = 0.05
NO_RESIDUALS = "no residuals to estimate the noise from"


class Evidence(NamedTuple):
    """What scores are made from. Degrees run down axis 0; a second axis holds separate data sets."""

    n: int
    rss: Floats
    noise: float | None
    loo_mse: Callable[[], Floats]
    log_root_weights: float = 0.0

    @classmethod
    def of(cls, data: Data, degree: int) -> Evidence:
        ladder, rss = data.ladder(degree), data.rss(degree)
        return cls(
            data.n,
            rss,
            data.known_noise,
            lambda: ladder.loo_mse[: degree + 1] * (rss > 0),
            data.log_root_weights,
        )

    @property
    def degrees(self) -> Floats:
        return np.arange(float(len(self.rss))).reshape(-1, *[1] * (self.rss.ndim - 1))

    @property
    def parameters(self) -> Floats:
        return self.degrees + (1 if self.noise else 2)

    def deviance(self) -> Floats:
        """-2 ln L; nan where estimating the noise from no residuals would make it infinite."""
        shift = -2 * self.log_root_weights
        if self.noise:
            with np.errstate(over="ignore"):
                return self.rss / self.noise**2 + (self.n * math.log(2 * math.pi * self.noise**2) + shift)
        log_rss = np.log(np.where(self.rss > 0, self.rss, np.nan))
        return np.asarray(self.n * log_rss + (self.n * (math.log(2 * math.pi / self.n) + 1) + shift))


def aic_penalty(n: int) -> float:
    return 2.0


def bic_penalty(n: int) -> float:
    return math.log(n)


def _aic(evidence: Evidence) -> Floats:
    return evidence.deviance() + aic_penalty(evidence.n) * evidence.parameters


def _bic(evidence: Evidence) -> Floats:
    return evidence.deviance() + bic_penalty(evidence.n) * evidence.parameters


def _aicc(evidence: Evidence) -> Floats:
    if evidence.noise:
        return _aic(evidence)
    k = evidence.parameters
    spare = np.where(evidence.n > k + 1, evidence.n - k - 1, np.nan)
    return np.asarray(_aic(evidence) + 2 * k * (k + 1) / spare)


def _p_values(evidence: Evidence) -> Floats:
    gain = np.maximum(-np.diff(evidence.rss, axis=0, prepend=np.nan), 0)
    if evidence.noise:
        return 2 * normal_tail(np.sqrt(gain) / evidence.noise)
    freedom = evidence.n - evidence.degrees - 1
    return f_tail(gain * freedom / np.where(evidence.rss > 0, evidence.rss, np.nan), 1, freedom)


class Criterion(NamedTuple):
    key: str
    name: str
    scale: str  # "deviance" (differences matter), "error" (ratios matter) or "p" (a test of each step)
    scores: Callable[[Evidence], Floats]  # nan where undefined
    brief: str
    meaning: str
    penalty: Callable[[int], float] | None = None  # per parameter, where exact odds are offered

    def improvements(self, scores: Floats, search: str) -> Bools:
        """Whether each degree from 1 up is BETTER."""
        if self.scale == "p":
            return scores[1:] < self.threshold(search, len(scores) - 1)
        better = np.empty(scores[1:].shape, bool)
        best = np.fmin(scores[0], np.inf)
        for degree in range(1, len(scores)):
            better[degree - 1] = scores[degree] < best
            best = np.fmin(best, scores[degree])
        return better

    @staticmethod
    def threshold(search: str, steps: int) -> float:
        return SIGNIFICANCE / (max(steps, 1) if search == "all" else 1)

    def answers(self, scores: Floats, search: str) -> Ints:
        return winner(self.improvements(scores, search), search)

    def behind(self, scores: Floats, n: int) -> Floats:
        """How far each score is behind the best, on the scale of AIC. Not for p-values."""
        if self.scale == "error":
            scores = n * np.log(np.where(scores > 0, scores, np.nan))
        return np.asarray(scores - np.fmin.reduce(scores))

    def highest(self, search: str, n: int, distinct: int, known: bool, max_degree: int | None) -> tuple[int, int]:
        """The highest degree to try, and the highest that `first-worse` may walk on to."""
        possible = min(distinct - 1, MAX_DEGREE)
        if max_degree is not None:
            return (min(max_degree, possible),) * 2
        reach = possible if known else max(0, min(possible, n - 2 if self.scale == "p" else n // 2))
        usual = min(reach, USUAL_HIGHEST)
        return usual, reach if search == "first-worse" else usual

    def why_undefined(self, evidence: Evidence, degree: int) -> str:
        if self.scale == "p" and degree == 0:
            return "there is no degree below"
        if self.scale == "error":
            return "a point decides its own fit"
        if evidence.noise:
            return "too large to compute"
        return "too few points" if evidence.rss[degree] else NO_RESIDUALS


def winner(better: Bools, search: str) -> Ints:
    """The degree that a search answers, given which degrees from 1 up are BETTER."""
    if search == "first-worse":
        return np.asarray(np.logical_and.accumulate(better, axis=0).sum(axis=0))
    degrees = np.arange(1, len(better) + 1, dtype=np.int16).reshape(-1, *[1] * (better.ndim - 1))
    return np.asarray((better * degrees).max(axis=0, initial=0))


CRITERIA = {
    criterion.key: criterion
    for criterion in (
        Criterion(
            "aic", "AIC", "deviance", _aic, "2 for each parameter",
            "Akaike's criterion: the misfit plus 2 for each parameter. It aims at good predictions, and now and "
            "then accepts a degree too many.",
            aic_penalty,
        ),
        Criterion(
            "bic", "BIC", "deviance", _bic, "ln n for each parameter",
            "The Bayesian criterion: the misfit plus ln n for each parameter. Stricter than AIC from n = 8 up, it "
            "finds the true degree given enough data.",
            bic_penalty,
        ),
        Criterion(
            "aicc", "AICc", "deviance", _aicc, "AIC corrected for few points",
            "AIC with an extra charge for estimating the noise from few points. With known noise it equals AIC.",
        ),
        Criterion(
            "loo", "LOO", "error", lambda evidence: evidence.loo_mse(), "predicts each point from the others",
            "Leave-one-out: the mean squared error in predicting each point from all the others.",
        ),
        Criterion(
            "f", "F-test", "p", _p_values, "tests each degree against the one below",
            "The chance p that noise alone would improve on the degree below this much. BETTER means p < 0.05, "
            "divided among the steps when the search is all.",
        ),
    )
}  # fmt: skip


def criterion_named(key: str) -> Criterion:
    return CRITERIA[one_of("criterion", key, CRITERIA)]


def default_search(generated: bool) -> str:
    return "first-worse" if generated else "all"


def default_criterion(data: Data) -> str:
    if data.recipe:
        return "aic"
    if data.known_noise or data.n >= 25:
        return "bic"
    return "aicc" if data.n >= 8 else "f"
