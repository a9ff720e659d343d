"""The chance that AIC and BIC find the true degree, for the x values at hand."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from polyselect.core.checks import InputError, one_of
from polyselect.core.data.noise import NOISE_KINDS, PLAIN
from polyselect.core.data.samples import Data
from polyselect.core.numerics.arrays import Floats, blocks
from polyselect.core.numerics.distributions import normal_tail
from polyselect.core.numerics.ladder import Ladder
from polyselect.core.selection.criterion import Criterion
from polyselect.core.selection.registry import CRITERIA
from polyselect.core.selection.searches import SEARCHES
from polyselect.core.simulation.experiments import Rules, Setup
from polyselect.core.simulation.simulators import simulators

SIMULATIONS = 4000


class Odds(NamedTuple):
    true_degree: int
    search: str
    method: str  # "exact" or "simulated"
    chances: dict[str, float]


def odds(data: Data, search: str = "first-worse") -> Odds:
    """Over fresh noise at the same x. Exact for `first-worse` with known plain noise, otherwise simulated."""
    search = one_of("search", search, SEARCHES)
    if not data.recipe:
        raise InputError("odds need a known truth, and measured data has none")
    truth, noise, kind = data.recipe.truth, data.recipe.noise, NOISE_KINDS[data.recipe.noise_kind]
    if (degree := truth.degree) is None:
        raise InputError("odds need a true degree, and this truth is not a polynomial")
    if noise**2 * data.n <= data.rounding_rss:
        noise = 0.0
    rules = Rules(search, estimate_noise=not data.known_noise, stated_noise=data.known_noise)
    penalties = {key: criterion.penalty(data.n) for key, criterion in CRITERIA.items() if criterion.penalty}
    if degree >= data.distinct:
        return Odds(degree, search, "exact", dict.fromkeys(penalties, 0.0))
    if rules.exact(data.n, noise, truth):
        return Odds(degree, search, "exact", dict.fromkeys(penalties, 1.0))
    if search == "first-worse" and kind is PLAIN and data.known_noise == noise:
        sizes = Ladder(data.x, truth(data.x), degree, refine=False).z[1:] / noise
        chances = {key: _first_worse(sizes, cost, degree < data.max_degree) for key, cost in penalties.items()}
        return Odds(degree, search, "exact", chances)
    # The same draws each time, so that the odds move smoothly with a point.
    setup = Setup(data.n, data.x, kind, (truth,), rules, seed=0)
    criteria = [CRITERIA[key] for key in penalties]
    return Odds(degree, search, "simulated", _simulated(setup, criteria, noise))


def _first_worse(sizes: Floats, penalty: float, can_overshoot: bool) -> float:
    """Every true step must be BETTER, and the one after them WORSE."""
    sizes, bar = np.append(sizes, 0.0), math.sqrt(penalty)
    better = normal_tail(bar - sizes) + normal_tail(bar + sizes)
    return float(better[:-1].prod() * (1 - better[-1] if can_overshoot else 1))


def _simulated(setup: Setup, criteria: list[Criterion], noise: float) -> dict[str, float]:
    (truth,), right = setup.truths, {criterion.key: 0 for criterion in criteria}
    for simulator in simulators(setup, criteria):
        for batch in blocks(SIMULATIONS, simulator.batch):
            simulator.advance(batch.stop - batch.start)
            for key, answers in simulator.answers(truth, noise).items():
                right[key] += int(np.count_nonzero(answers == truth.degree))
    return {key: count / SIMULATIONS for key, count in right.items()}
