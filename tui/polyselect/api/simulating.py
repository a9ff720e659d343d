"""Generating data, and studies."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from polyselect.core import checks
from polyselect.core.checks import InputError
from polyselect.core.data.generation import from_recipe
from polyselect.core.data.recipe import Recipe
from polyselect.core.data.samples import Data
from polyselect.core.data.spacings import SPACINGS
from polyselect.core.data.truths import as_truth
from polyselect.core.selection.registry import CLASSIC, criterion_named
from polyselect.core.selection.searches import SEARCHES
from polyselect.core.simulation.experiments import Rules
from polyselect.core.simulation.studies import SWEEP, Plan, Study

T = TypeVar("T")


def generate(
    points: str | Iterable[Any],
    noise: float = Recipe.noise,
    n: int = Recipe.n,
    seed: int = Recipe.seed,
    spacing: str = Recipe.spacing,
) -> Data:
    """Draw `n` samples from the polynomial through `points`, with normal noise of standard deviation `noise`."""
    return from_recipe(Recipe(as_truth(points), noise, n, seed, spacing))


def study(
    points: str | Iterable[Any],
    noise: float | Iterable[float] = (0.01, 0.1, 1),
    n: int | Iterable[int] = (10, 35, 100),
    *,
    criterion: str | Iterable[str] = CLASSIC,
    search: str = "first-worse",
    spacing: str = "random",
    max_degree: int | None = None,
    repeats: int = 10_000,
    seed: int = 1,
    estimate_noise: bool = False,
    sweep: bool | Iterable[float] = False,
) -> Study:
    """Simulate selection for each noise level and size. `sweep` also scales the truth's highest-degree part."""
    if max_degree is not None:
        max_degree = checks.whole("the highest degree", max_degree, 0, checks.MAX_DEGREE)
    if isinstance(sweep, bool):
        sweep = SWEEP if sweep else [1.0]
    plan = Plan(
        as_truth(points),
        _each("noise", noise, checks.noise_level),
        _each("n", n, checks.sample_size),
        _each("sweep", sweep, _scale),
        _each("criterion", criterion, lambda key: criterion_named(key).key),
        Rules(checks.one_of("search", search, SEARCHES), estimate_noise, max_degree),
        checks.one_of("spacing", spacing, SPACINGS),
        checks.whole("repeats", repeats, 1, checks.MAX_REPEATS),
        checks.seed_number(seed),
    )
    return Study(plan).finish()


def _scale(value: Any) -> float:
    if not 0 <= checks.as_float(value) <= 1:
        raise InputError(f"a sweep's scale must be from 0 to 1, not {checks.shown(value)}")
    return checks.as_float(value)


def _each(name: str, values: Any, check: Callable[[Any], T]) -> tuple[T, ...]:
    """One value, several, or text with commas, without repeats."""
    if isinstance(values, str):
        values = values.replace(",", " ").split()
    checked = tuple(dict.fromkeys(map(check, values if isinstance(values, Iterable) else [values])))
    if not checked:
        raise InputError(f"{name} needs at least one value")
    return checked
