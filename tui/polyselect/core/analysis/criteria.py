"""The criteria and the two searches. They score single data sets and batches of simulated ones alike."""

from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

import numpy as np

from polyselect.core.checks import USUAL_HIGHEST, one_of
from polyselect.core.models.candidates import (
    FOLD_DECIDES,
    FULL_LEVERAGE,
    SWINGS,
    TOO_LARGE,
    Candidates,
    aic_penalty,
    bic_penalty,
)
from polyselect.core.models.model import Counts
from polyselect.core.numerics.arrays import Bools, Floats, Ints

SEARCHES = {
    "first-worse": "stops at the first WORSE, and the degree before it wins",
    "all": "tries each degree up to the highest, and the best wins",
}


def default_search(generated: bool) -> str:
    return "first-worse" if generated else "all"


def winner(better: Bools, search: str) -> Ints:
    """Return the degree that a search answers, given which degrees from 1 up are BETTER."""
    if search == "first-worse":
        return np.asarray(np.logical_and.accumulate(better, axis=0).sum(axis=0))
    degrees = np.arange(1, len(better) + 1, dtype=np.int16).reshape(-1, *[1] * (better.ndim - 1))
    return np.asarray((better * degrees).max(axis=0, initial=0))  # several times faster than np.where


SIGNIFICANCE = 0.05


class Scale(Enum):
    DEVIANCE = auto()  # differences matter
    ERROR = auto()  # ratios matter
    P_VALUE = auto()  # a test of each step


class Needs(Enum):
    """A criterion says what it needs, so that simulations work out no more than that."""

    SUMS = auto()  # `rss`
    RESIDUALS = auto()  # `loo_mse` too
    ROWS = auto()  # `model` itself, as for refitting on a subset


@dataclass(frozen=True)
class Criterion:
    key: str
    name: str
    brief: str
    meaning: str
    scores: Callable[[Candidates], Floats]  # lower is better; nan where undefined
    scale: Scale = Scale.DEVIANCE
    needs: Needs = Needs.SUMS
    why_undefined: Callable[[Candidates, int], str] = Candidates.why_no_likelihood
    penalty: Callable[[int], float] | None = None  # for each parameter, where exact odds are offered
    shortcut: str = ""  # the key that runs it in the app
    advises: bool = False  # it judges the noise first, and is given the posterior

    def improvements(self, scores: Floats, search: str) -> Bools:
        """Tell whether each degree from 1 up is BETTER."""
        if self.scale is Scale.P_VALUE:
            tests = max(len(scores) - 1, 1) if search == "all" else 1  # the Bonferroni correction
            return scores[1:] < SIGNIFICANCE / tests
        if scores.ndim == 1:
            return scores[1:] < np.fmin(np.fmin.accumulate(scores[:-1]), np.inf)
        better = np.empty(scores[1:].shape, bool)  # for a batch, a loop is several times faster
        best = np.fmin(scores[0], np.inf)
        for degree in range(1, len(scores)):
            better[degree - 1] = scores[degree] < best
            best = np.fmin(best, scores[degree])
        return better

    def answers(self, scores: Floats, search: str) -> Ints:
        return winner(self.improvements(scores, search), search)

    def behind(self, scores: Floats, n: int) -> Floats:
        """Return how far each score is behind the best, on the scale of AIC. The scores must not be p-values."""
        if self.scale is Scale.ERROR:
            scores = n * np.log(np.where(scores > 0, scores, np.nan))
        return np.asarray(scores - np.fmin.reduce(scores))

    def highest(self, search: str, counts: Counts, known: bool, max_degree: int | None) -> tuple[int, int]:
        """Return the highest degree to try, and the highest that `first-worse` may walk on to."""
        reach = counts.max_degree
        if max_degree is not None:
            reach = min(max_degree, reach)
            return reach, reach
        if not known:
            is_cautious = self.scale is Scale.P_VALUE or self.advises
            reach = min(reach, counts.highest_leaving(1) if is_cautious else counts.n // 2)
        usual = min(reach, USUAL_HIGHEST)
        if search == "first-worse" and not self.advises:
            return usual, reach
        return usual, usual


def _always(reason: str, candidates: Candidates, degree: int) -> str:
    return reason


AIC = Criterion(
    key="aic",
    name="AIC",
    brief="2 for each parameter",
    meaning="Akaike's criterion: the misfit plus 2 for each parameter. It aims at good predictions, and now and then "
    "accepts a degree too many.",
    scores=Candidates.aic,
    penalty=aic_penalty,
    shortcut="a",
)
BIC = Criterion(
    key="bic",
    name="BIC",
    brief="ln n for each parameter",
    meaning="The Bayesian criterion: the misfit plus ln n for each parameter. Stricter than AIC from n = 8 up, it "
    "finds the true degree given enough data.",
    scores=Candidates.bic,
    penalty=bic_penalty,
    shortcut="b",
)
AICC = Criterion(
    key="aicc",
    name="AICc",
    brief="AIC corrected for few samples",
    meaning="AIC with an extra charge for estimating the noise from few samples. With known noise it equals AIC.",
    scores=Candidates.aicc,
)
LOO = Criterion(
    key="loo",
    name="LOO",
    brief="predicts each sample from the others",
    meaning="Leave-one-out: the mean squared error in predicting each sample from all the others.",
    scores=Candidates.leave_one_out,
    scale=Scale.ERROR,
    needs=Needs.RESIDUALS,
    why_undefined=partial(_always, FULL_LEVERAGE),
)
F_TEST = Criterion(
    key="f",
    name="F-test",
    brief="tests each degree against the one below",
    meaning="The chance p that noise alone would improve on the degree below this much. BETTER means p < 0.05, "
    "divided among the steps when the search is all.",
    scores=Candidates.p_values,
    scale=Scale.P_VALUE,
    why_undefined=Candidates.why_no_p_value,
)

RISK = Criterion(
    key="risk",
    name="Risk",
    brief="the advice: judges the noise and the whole x range",
    meaning="The expected squared error on a new sample anywhere in the x range, after judging the kind of noise. "
    "The others look only at the samples' own x, so they cannot see a curve swing between them.",
    scores=Candidates.risks,
    scale=Scale.ERROR,
    needs=Needs.ROWS,
    why_undefined=Candidates.why_no_risk,
    advises=True,
)
CV = Criterion(
    key="cv",
    name="CV",
    brief="predicts each fold from the others",
    meaning="Cross-validation: the samples are dealt into folds, and each is predicted from the rest. The score is the "
    "mean squared error.",
    scores=Candidates.cross_validation,
    scale=Scale.ERROR,
    needs=Needs.ROWS,
    why_undefined=partial(_always, FOLD_DECIDES),
)
EVIDENCE = Criterion(
    key="evidence",
    name="Evidence",
    brief="what BIC approximates",
    meaning="Minus twice the logarithm of the samples' probability, averaged over all the curves of a degree, with "
    "ridge's penalty as the prior. BIC approximates it.",
    scores=Candidates.evidence,
    needs=Needs.ROWS,
    why_undefined=partial(_always, TOO_LARGE),
)
TOLERANCE = Criterion(
    key="tolerance",
    name="Largest residual",
    brief="the lowest degree within a tolerance",
    meaning="For a table with no noise: the lowest degree whose curve is within the tolerance of every row.",
    scores=Candidates.largest_residuals,
    scale=Scale.ERROR,
    needs=Needs.ROWS,
    why_undefined=partial(_always, SWINGS),
)

# Selection, studies, tables, charts, keys, help and JSON all take the criteria from here.
CRITERIA = {criterion.key: criterion for criterion in (AIC, BIC, AICC, LOO, F_TEST, RISK, CV, EVIDENCE)}
RULES = ChainMap(CRITERIA, {TOLERANCE.key: TOLERANCE})  # a tolerance needs its value, so it is not compared with them
CLASSIC = (AIC.key, BIC.key)  # the two that the lab is about


def criterion_named(key: str) -> Criterion:
    return CRITERIA[one_of("criterion", key, CRITERIA)]


def default_criterion(generated: bool) -> str:
    return AIC.key if generated else RISK.key
