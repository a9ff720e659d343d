"""The chance that AIC and BIC find the true degree, for the x values at hand."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from polyselect.core.analysis.criteria import CLASSIC, SEARCHES, Criterion, criterion_named
from polyselect.core.checks import USUAL_HIGHEST, InputError, one_of
from polyselect.core.data.recipe import NOISE_KINDS, PLAIN
from polyselect.core.models.model import Model
from polyselect.core.numerics.arrays import Floats, blocks
from polyselect.core.numerics.distributions import normal_tail
from polyselect.core.simulation.experiments import Choices, ErrorRatio, Rules, Setup, refuse_fixed_point
from polyselect.core.simulation.simulators import scoring_repeats, simulators

SIMULATIONS = 4000  # more would be slower; this many give a chance a standard error of at most 0.008
_FEWEST = 30  # simulations, however slow they are because n is large and each sample must be drawn


@dataclass(frozen=True)
class Odds:
    true_degree: int | None
    search: str
    method: str  # "exact" or "simulated"
    answers: dict[str, Floats] = field(repr=False, compare=False)  # the chance of each degree, if one is true
    _setup: Setup = field(repr=False, compare=False)
    _criteria: list[Criterion] = field(repr=False, compare=False)
    _noise: float = field(repr=False, compare=False)

    @property
    def chances(self) -> dict[str, float]:
        """Each criterion has this chance of finding the true degree. There are none if the truth has no degree."""
        return {key: float(shares[self.true_degree]) for key, shares in self.answers.items()}

    @cached_property
    def error_ratio(self) -> dict[str, ErrorRatio]:
        """Each criterion's error ratio is simulated on request. There are none if n is too large for that."""
        if not (count := scoring_repeats(self._setup.n)):
            return {}
        outcomes = _simulated(self._setup, self._criteria, self._noise, count, scored=True)
        return {key: ErrorRatio.of(ratios) for key, (_, ratios) in outcomes.items() if ratios is not None}


def odds(model: Model, search: str = "first-worse", criterion: str | Iterable[str] = CLASSIC) -> Odds:
    """Return the odds over fresh noise at the same x.

    They are exact for AIC and BIC under `first-worse` with known plain noise, and otherwise simulated.
    """
    search = one_of("search", search, SEARCHES)
    if isinstance(criterion, str):
        criterion = criterion.replace(",", " ").split()
    criteria = [criterion_named(key) for key in criterion]
    samples = model.samples
    if not samples.recipe:
        raise InputError("odds need a known truth, and measured data has none")
    refuse_fixed_point(model)
    truth, noise = samples.recipe.truth, samples.recipe.noise
    kind = NOISE_KINDS[samples.recipe.noise_kind]
    if noise**2 * samples.n <= model.rounding_rss:
        noise = 0.0
    rules = Rules(search, estimate_noise=not model.known_noise, stated_noise=model.known_noise)
    # The same draws each time, so that the odds move smoothly with a point.
    setup = Setup(samples.n, samples.x, kind, (truth,), rules, seed=0)
    degree = truth.degree
    penalties = {one.key: one.penalty(samples.n) for one in criteria if one.penalty}

    keys = [one.key for one in criteria]
    method = "exact"
    answers: dict[str, Floats]
    if degree is None:
        method, answers = "simulated", {}
    elif degree >= samples.distinct:
        answers = dict.fromkeys(keys, np.zeros(degree + 1))
    elif rules.exact(samples.n, noise, truth):
        answers = dict.fromkeys(keys, np.eye(degree + 1)[degree])
    elif search == "first-worse" and kind == PLAIN and model.known_noise == noise and len(penalties) == len(keys):
        signal = truth(samples.x)
        sizes = np.zeros(min(degree + USUAL_HIGHEST, model.counts.max_degree))
        sizes[:degree] = model.ladder(degree).project(signal - signal[0])[1 : degree + 1] / noise
        answers = dict(zip(penalties, _first_worse(sizes, list(penalties.values())), strict=True))
    else:
        count = SIMULATIONS if kind == PLAIN else max(_FEWEST, scoring_repeats(samples.n) // 4)
        chosen = {key: outcome.answers for key, outcome in _simulated(setup, criteria, noise, count).items()}
        method = "simulated"
        answers = {key: np.bincount(chosen[key], minlength=degree + 1) / len(chosen[key]) for key in keys}
    return Odds(degree, search, method, answers, setup, criteria, noise)


def _first_worse(sizes: Floats, penalties: list[float]) -> Floats:
    """Return a row for each penalty. A degree is the answer if every step up to it is BETTER, and the next WORSE."""
    bars = np.sqrt(penalties)[:, None]
    better = normal_tail(np.array([bars - sizes, bars + sizes])).sum(axis=0)
    chances = np.ones((len(penalties), len(sizes) + 1))
    chances[:, 1:] = better.cumprod(axis=1)
    chances[:, :-1] *= 1 - better
    return chances


def _simulated(
    setup: Setup, criteria: list[Criterion], noise: float, count: int, scored: bool = False
) -> dict[str, Choices]:
    batches: dict[str, list[Choices]] = {criterion.key: [] for criterion in criteria}
    for simulator in simulators(setup, criteria, scored):
        for batch in blocks(min(count, simulator.affordable), simulator.batch):
            simulator.advance(batch.stop - batch.start)
            for key, outcome in simulator.answers(setup.truths[0], noise).items():
                batches[key].append(outcome)
    return {
        key: Choices(
            np.concatenate([answers for answers, _ in parts]),
            np.concatenate([ratios for _, ratios in parts if ratios is not None]) if scored else None,
        )
        for key, parts in batches.items()
    }
