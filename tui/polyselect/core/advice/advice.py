"""The advice: a noise model for the samples, and the posterior that each degree is scored against."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from polyselect.core.advice import outliers
from polyselect.core.advice.averaging import Averages, Terms
from polyselect.core.advice.noise_choice import FEWEST_ROWS, Judgement, judge
from polyselect.core.advice.risk import Risks
from polyselect.core.advice.subsample import Subsample
from polyselect.core.checks import USUAL_HIGHEST
from polyselect.core.data.clusters import cluster_centres
from polyselect.core.models import tuning
from polyselect.core.models.exactness import exact_degree
from polyselect.core.models.fit import Fit
from polyselect.core.models.model import Model
from polyselect.core.models.noise_models import AUTO, NoiseModel, Outliers, Replicates
from polyselect.core.models.posterior import Component, Posterior

REALLY_LIKELY = 0.2  # the chance from which a degree is a right answer
_DECISIVE = 3.0  # in log evidence, against a stated noise
_UNEVEN = 0.2  # where no rank of x is this far from its place in the range, they would give the same curve
_BY_RANK = 0.8  # x is moved this share of the way to its rank, so that a wide gap stays wider than a narrow one
_NOTABLE = 1.1  # the ratio by which a stated noise must be off, however many rows show it


@dataclass(frozen=True, eq=False)
class Advice:
    model: Model  # with the noise model that was judged, and without a stated noise that the samples contradict
    posterior: Posterior
    subsample: Subsample
    evidence: float  # on the subsample
    contradicted: float | None  # the scatter over the stated noise
    _risks: dict[int, Risks] = field(default_factory=dict)  # by the highest degree

    @property
    def top(self) -> int:
        counts = self.model.noisy_counts
        usual = min(USUAL_HIGHEST, counts.max_degree, counts.highest_leaving(1))
        return max(usual, len(self.posterior.chances) - 1)

    def risks(self, top: int | None = None) -> Risks:
        top = self.top if top is None else top
        if top not in self._risks:
            self._risks[top] = Risks(self.model, self.posterior, self.subsample, top)
        return self._risks[top]

    @cached_property
    def _exact_degree(self) -> int | None:
        return exact_degree(self.model, self.top)

    @property
    def exact(self) -> bool:
        return self._exact_degree is not None

    def chance(self, degree: int) -> float:
        return float(degree == self.degree) if self.exact else self.posterior.chance(degree)

    @cached_property
    def degree(self) -> int:
        if self._exact_degree is not None:
            return self._exact_degree
        return int(np.nan_to_num(self.risks().by_degree, nan=np.inf).argmin())

    @cached_property
    def fit(self) -> Fit:
        return self.risks().fit(self.degree)


def advice_on(model: Model, assume: str | None = None, top: int = USUAL_HIGHEST) -> Advice:
    """Return the advice, whose posterior covers the degrees up to `top` at least."""
    return _advice(model, assume or AUTO, max(top, USUAL_HIGHEST))


def as_assumed(model: Model, assume: str | None) -> Model:
    """Return the model of a textbook calculation, which assumes plain noise unless it is told otherwise."""
    return model if assume in (None, NoiseModel.kind) else advice_on(model, assume).model


@lru_cache(maxsize=3)
def _advice(given: Model, assume: str, top: int) -> Advice:
    if assume in (AUTO, Replicates.kind) and (clustered := _as_clusters(given, assume, top)):
        return clustered
    advice = _judged(given, assume, top)
    if advice.exact and given.known_noise:  # it is the readings that are too coarse, not the noise that is wrong
        subsample, top = advice.subsample, min(top, given.counts.max_degree)
        rows = _AllRows(given, subsample, top)
        return Advice(given, rows.posterior(rows.averages(top, given.known_noise)), subsample, advice.evidence, None)
    has_a_kind = assume == AUTO and advice.model is not given
    if has_a_kind and advice.exact and exact_degree(given, advice.top) == advice.degree:
        return _judged(given, NoiseModel.kind, top)  # the errors of floats are no kind of noise
    return advice


def _as_clusters(given: Model, assume: str, top: int) -> Advice | None:
    """Return the advice for rows whose x differ a little, if they share an error as those at one x can."""
    if given.samples.n < FEWEST_ROWS or (centres := cluster_centres(given.samples)) is None:
        return None
    advice = _judged(Model(given.samples.subset(slice(None), x=centres), given.through), assume, top)
    if not isinstance(noise_model := advice.model.noise_model, Replicates):
        return None
    return replace(advice, model=given.with_noise_model(replace(noise_model, centres=centres)), _risks={})


def _judged(given: Model, assume: str, top: int) -> Advice:
    """Where x has a long tail, the truth may be smooth in the ranks of x although no polynomial in x can follow it."""
    subsample = Subsample(given)
    judgement, knots = judge(subsample, assume), subsample.knots
    places = (knots - knots[0]) / (knots[-1] - knots[0] or 1.0)
    ranks = np.arange(len(knots)) / max(len(knots) - 1, 1)
    if len(knots) < FEWEST_ROWS or np.abs(ranks - places).max() < _UNEVEN:
        return _completed(given, subsample, judgement, assume, top)

    places += _BY_RANK * (ranks - places)
    through = given.through and (float(np.interp(given.through[0], knots, places)), given.through[1])
    moved = Model(given.samples.with_x(np.interp(given.samples.x, knots, places)), through)
    other = Subsample(moved)
    in_ranks = judge(other, assume)
    odds = in_ranks.evidence + math.log(tuning.RANKS) - judgement.evidence
    if not odds > 0:
        return _completed(given, subsample, judgement, assume, top)
    advice = _completed(moved, other, in_ranks, assume, USUAL_HIGHEST)
    model = given.with_noise_model(advice.model.noise_model.moved(places, knots))
    if model.known_noise and not advice.model.known_noise:
        model = model.with_unknown_noise()
    posterior = advice.posterior.in_x(places, knots, judgement.posterior, math.exp(-np.logaddexp(0, odds)))
    return Advice(model, posterior, subsample, judgement.evidence, advice.contradicted)


def _completed(given: Model, subsample: Subsample, judgement: Judgement, assume: str, top: int) -> Advice:
    """Bring in the rows and the degrees that the judgement left out, and any stated noise."""
    noise_model, posterior, evidence = judgement
    if not subsample.whole and assume in (AUTO, Outliers.kind) and noise_model.kind in (NoiseModel.kind, Outliers.kind):
        found = outliers.among_all_rows(given.samples, posterior, noise_model.growth, subsample.step)
        if len(found.rows) or noise_model.kind == Outliers.kind:
            noise_model = found
    model = given.with_noise_model(noise_model)

    top = min(top, model.counts.max_degree)
    highest = min(top, model.noisy_counts.highest_leaving(1))
    is_complete, noise = subsample.whole and highest <= subsample.top, model.known_noise
    if is_complete and not noise:
        return Advice(model, posterior, subsample, evidence, None)
    rows = _AllRows(model, subsample, top if noise else highest)
    if not is_complete:
        posterior = rows.posterior(rows.averages(highest))
    if not noise:
        return Advice(model, posterior, subsample, evidence, None)
    stated, ratio = rows.averages(top, noise), posterior.usual_noise / noise
    is_off = not 1 / _NOTABLE < ratio < _NOTABLE and rows.averages(highest).evidence[0] > stated.evidence[0] + _DECISIVE
    if is_off or noise_model.growth:
        return Advice(model.with_unknown_noise(), posterior, subsample, evidence, ratio if is_off else None)
    return Advice(model, rows.posterior(stated), subsample, evidence, None)


class _AllRows:
    """The averages of all the rows come by way of the factor that the fits share."""

    def __init__(self, model: Model, subsample: Subsample, top: int) -> None:
        self._model, self._subsample, self._ladder = model, subsample, model.ladder(top)
        self._units, (nodes, weights) = subsample.units._replace(offset=self._ladder.offset), subsample.quadrature(top)
        with np.errstate(over="ignore", invalid="ignore"):
            on_range = self._ladder.basis.at(nodes, top) * np.sqrt(weights)
        self._terms = Terms.of_ladder(self._ladder, on_range, self._units)

    def averages(self, top: int, noise: float | None = None) -> Averages:
        terms, counts = self._terms.up_to(top), self._model.noisy_counts
        if noise:
            return Averages(terms, counts, np.zeros(top + 1), noise / self._units.scale / self._units.root_weight)
        least = np.array([self._subsample.rounding_rss(counts)]) if self._model.rows is self._model.samples else None
        return Averages(terms, counts, self._subsample.floors(counts, top), least_rss=least)

    def posterior(self, averages: Averages) -> Posterior:
        component = Component(1.0, self._model.noise_model, averages.moments(0))
        return Posterior(self._units, self._ladder.basis, self._subsample.knots, [component])


def supported_degrees(model: Model, assume: str | None, true_degree: int | None) -> list[int]:
    """Return the true degree, if there is one, and those that the samples make really likely.

    A criterion's answer does not count for itself: AIC now and then chooses a degree that is far too high.
    """
    recipe = model.samples.recipe
    advice = advice_on(model, assume or (NoiseModel.kind if recipe and recipe.noise_kind == "plain" else AUTO))
    chances = [advice.chance(degree) for degree in range(advice.top + 1)]
    degrees = {degree for degree, chance in enumerate(chances) if chance >= min(REALLY_LIKELY, max(chances))}
    return sorted(degrees | {advice.degree if true_degree is None else true_degree})
