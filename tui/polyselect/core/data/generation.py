"""Noisy data from a known truth. All draws use `RandomState`, whose streams numpy has frozen."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from polyselect.core.checks import LARGEST, InputError
from polyselect.core.data.recipe import Recipe
from polyselect.core.data.samples import Data
from polyselect.core.data.truths import as_points
from polyselect.core.numerics.arrays import BLOCK, Floats, blocks


def generate(
    points: str | Iterable[Any],
    noise: float = Recipe.noise,
    n: int = Recipe.n,
    seed: int = Recipe.seed,
    spacing: str = Recipe.spacing,
) -> Data:
    """Draw `n` samples from the polynomial through `points`, with normal noise of standard deviation `noise`."""
    return from_recipe(Recipe(as_points(points), noise, n, seed, spacing))


def from_recipe(recipe: Recipe) -> Data:
    stream = np.random.RandomState(recipe.seed)
    return _sampled(recipe, stream, draw_x(stream, recipe.n, recipe.spacing))


def fresh_sample(recipe: Recipe, validation_seed: int) -> Data:
    """New random x and new noise, from a stream that no data seed can give."""
    stream = np.random.RandomState([recipe.seed, validation_seed])
    return _sampled(recipe, stream, draw_x(stream, recipe.n, "random"))


def draw_x(stream: np.random.RandomState, n: int, spacing: str) -> Floats:
    if spacing == "even":
        return np.arange(n) / (n - 1) if n > 1 else np.array([0.5])
    return np.sort(stream.random_sample(n))


def _sampled(recipe: Recipe, stream: np.random.RandomState, x: Floats) -> Data:
    y = np.empty_like(x)
    for rows in blocks(len(x), 8 * BLOCK):
        y[rows] = recipe.truth(x[rows]) + recipe.noise * stream.standard_normal(len(y[rows]))
    if not -LARGEST <= y.min() <= y.max() <= LARGEST:
        raise InputError(f"the data would pass ±{LARGEST:g}: spread the points out, or lower the noise")
    return Data(x, y, noise=recipe.noise, recipe=recipe)
