"""The chance that AIC and BIC find the true degree, for the x values at hand."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polyselect.core.checks import InputError, one_of
from polyselect.core.data.samples import Data
from polyselect.core.numerics.arrays import Floats
from polyselect.core.numerics.distributions import normal_tail
from polyselect.core.numerics.ladder import Ladder
from polyselect.core.selection.criteria import CRITERIA, SEARCHES
from polyselect.core.simulation.experiments import Draws, Rules, depth_needed, simulated_answers

SIMULATIONS = 4000


class Odds(NamedTuple):
    true_degree: int
    search: str
    method: str  # "exact" or "simulated"
    chances: dict[str, float]


def odds(data: Data, search: str = "first-worse") -> Odds:
    """Over fresh noise at the same x. Exact for `first-worse` with known noise, otherwise simulated."""
    search = one_of("search", search, SEARCHES)
    if not data.recipe:
        raise InputError("odds need a known truth, and measured data has none")
    truth, n, noise = data.recipe.truth, data.n, data.recipe.noise
    if noise**2 * n <= data.rounding_rss:
        noise = 0.0
    rules = Rules(search, estimate_noise=not data.known_noise)
    penalties = {key: criterion.penalty(n) for key, criterion in CRITERIA.items() if criterion.penalty}
    if truth.degree >= data.distinct or rules.exact(n, noise, truth.degree):
        return Odds(truth.degree, search, "exact", dict.fromkeys(penalties, float(truth.degree < data.distinct)))
    signal = Ladder(data.x, truth(data.x), truth.degree, refine=False).z
    if search == "first-worse" and data.known_noise == noise:
        sizes = signal[1:] / noise
        chances = {key: _first_worse(sizes, cost, truth.degree < data.max_degree) for key, cost in penalties.items()}
        return Odds(truth.degree, search, "exact", chances)
    evidence = _fixed_draws(n, depth_needed(rules, n, truth.degree)).evidence(signal[:, None], noise, True)
    evidence = evidence._replace(noise=data.known_noise)
    answers = {key: simulated_answers(evidence, CRITERIA[key], rules, noise, truth.degree) for key in penalties}
    return Odds(truth.degree, search, "simulated", {k: float(np.mean(a == truth.degree)) for k, a in answers.items()})


def _first_worse(sizes: Floats, penalty: float, can_overshoot: bool) -> float:
    """Every true step must be BETTER, and the one after them WORSE."""
    sizes, bar = np.append(sizes, 0.0), math.sqrt(penalty)
    better = normal_tail(bar - sizes) + normal_tail(bar + sizes)
    return float(better[:-1].prod() * (1 - better[-1] if can_overshoot else 1))


@lru_cache(maxsize=1)
def _fixed_draws(n: int, depth: int) -> Draws:
    """The same draws each time, so that the odds move smoothly with a point."""
    draws = Draws([0, n], n, depth)
    draws.advance(SIMULATIONS)
    return draws
