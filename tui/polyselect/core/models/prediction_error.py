"""The test error of fits to generated data: the expected squared error on a new sample, with x uniform in [0, 1]."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from polyselect.core.data.recipe import Recipe
from polyselect.core.data.truths import Truth, quadrature
from polyselect.core.models.fit import Fit
from polyselect.core.models.model import Model
from polyselect.core.numerics.arrays import Floats


def errors_on_new_samples(
    recipe: Recipe, degree: int, curves: Callable[[Floats], Floats], offset: float = 0.0
) -> Floats:
    """Return the test errors of polynomials up to `degree`, which `curves` evaluates one to a row without `offset`."""
    grid, weights, truth = _truth_at_nodes(recipe.truth, degree)
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray((curves(grid) + (offset - truth)) ** 2 @ weights + recipe.noise_variance)


@lru_cache(maxsize=4)
def _truth_at_nodes(truth: Truth, degree: int) -> tuple[Floats, Floats, Floats]:
    grid, weights = quadrature(truth, degree)
    return grid, weights, truth(grid)


def fresh_errors(model: Model, top: int) -> Floats:
    """Return the test errors of the fits of degrees 0 to `top`."""
    assert model.samples.recipe
    ladder = model.ladder(top)
    return errors_on_new_samples(model.samples.recipe, top, lambda x: ladder.curves(x, top), ladder.offset)


def expected_error(fit: Fit) -> float:
    assert fit.samples.recipe
    return float(errors_on_new_samples(fit.samples.recipe, fit.degree, fit.curve.deviation, fit.curve.offset))
