"""Generating data, and studies."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from polyselect.core import checks
from polyselect.core.checks import InputError
from polyselect.core.data.formulas import Formula
from polyselect.core.data.generation import from_recipe
from polyselect.core.data.noise import NOISE_KINDS
from polyselect.core.data.recipe import Recipe
from polyselect.core.data.samples import Data
from polyselect.core.data.spacings import SPACINGS
from polyselect.core.data.truths import Truth, as_truth
from polyselect.core.selection.registry import CLASSIC, criterion_named
from polyselect.core.selection.searches import SEARCHES
from polyselect.core.simulation.experiments import Rules
from polyselect.core.simulation.studies import REPEATS, SLOW_REPEATS, SWEEP, Plan, Study

T = TypeVar("T")


def generate(
    points: str | Iterable[Any] | None = None,
    noise: float = Recipe.noise,
    n: int = Recipe.n,
    seed: int = Recipe.seed,
    spacing: str = Recipe.spacing,
    *,
    truth: str | Callable[[Any], Any] | None = None,
    noise_kind: str = Recipe.noise_kind,
) -> Data:
    """Draw `n` samples from the polynomial through `points`, or from `truth`: a formula or any function of x."""
    return from_recipe(Recipe(_truth(points, truth), noise, n, seed, spacing, noise_kind))


def _truth(points: Any, truth: Any) -> Truth:
    if (points is None) == (truth is None):
        raise InputError("give either points or a truth, such as sin(2*pi*x)")
    if isinstance(truth, str):
        return Formula(truth)
    if truth is not None and not callable(truth):
        raise InputError(f"a truth is a formula or a function, not {checks.shown(truth)}")
    return as_truth(points if truth is None else truth)


def study(
    points: str | Iterable[Any] | None = None,
    noise: float | Iterable[float] = (0.01, 0.1, 1),
    n: int | Iterable[int] = (10, 35, 100),
    *,
    criterion: str | Iterable[str] = CLASSIC,
    search: str = "first-worse",
    spacing: str = "random",
    max_degree: int | None = None,
    truth: str | Callable[[Any], Any] | None = None,
    noise_kind: str = Recipe.noise_kind,
    repeats: int | None = None,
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
        _truth(points, truth),
        _each("noise", noise, checks.noise_level),
        _each("n", n, checks.sample_size),
        _each("sweep", sweep, _scale),
        _each("criterion", criterion, lambda key: criterion_named(key).key),
        Rules(checks.one_of("search", search, SEARCHES), estimate_noise, max_degree),
        checks.one_of("spacing", spacing, SPACINGS),
        REPEATS if repeats is None else checks.whole("repeats", repeats, 1, checks.MAX_REPEATS),
        checks.seed_number(seed),
        checks.one_of("the kind of noise", noise_kind, NOISE_KINDS),
        SLOW_REPEATS if repeats is None else None,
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
