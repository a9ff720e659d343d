"""Generate data, and simulate selection on it."""

from collections.abc import Callable, Iterable
from typing import Any

from polyselect.api.blas import one_thread
from polyselect.api.results import LearningCurve, Odds, Repeats, Study
from polyselect.core import checks
from polyselect.core.analysis.criteria import CLASSIC, SEARCHES, criterion_named
from polyselect.core.analysis.data import Data, require_data
from polyselect.core.analysis.request import Request
from polyselect.core.checks import InputError
from polyselect.core.data.formulas import Formula
from polyselect.core.data.generation import from_recipe
from polyselect.core.data.recipe import NOISE_KINDS, SPACINGS, Recipe
from polyselect.core.data.truths import Truth, as_truth
from polyselect.core.simulation import learning_curves
from polyselect.core.simulation import odds as core_odds
from polyselect.core.simulation import repeats as core_repeats
from polyselect.core.simulation.experiments import Rules
from polyselect.core.simulation.studies import REPEATS, SWEEP, Plan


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
    """Draw `n` samples from the polynomial through `points`, or from `truth`: a formula or a function of an array.

    >>> ps.generate(truth="x^2", n=15, noise=0.3).true_degree
    2
    """
    return Data.of(from_recipe(Recipe(_truth(points, truth), noise, n, seed, spacing, noise_kind)))


def _truth(points: Any, truth: Any) -> Truth:
    if (points is None) == (truth is None):
        raise InputError("give either points or a truth, such as sin(2*pi*x)")
    if isinstance(truth, str):
        return Formula(truth)
    if truth is not None and not callable(truth):
        raise InputError(f"a truth is a formula or a function, not {checks.shown(truth)}")
    if truth is None and not (isinstance(points, Iterable) or callable(points)):
        raise InputError(f"points are pairs, such as [(0, 0), (1, 1)], not {checks.shown(points)}")
    return as_truth(points if truth is None else truth)


@one_thread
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
    """Simulate selection for each noise level and size. `sweep` also scales the truth's highest-degree part.

    >>> [round(cell.correct, 1) for cell in ps.study("0,0 1,1", noise=0.1, n=35).cells]
    [0.8, 0.9]
    """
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
        Rules(
            checks.one_of("search", search, SEARCHES), Request(estimate_noise=estimate_noise).estimate_noise, max_degree
        ),
        checks.one_of("spacing", spacing, SPACINGS),
        REPEATS if repeats is None else checks.whole("repeats", repeats, 1, checks.MAX_REPEATS),
        checks.seed_number(seed),
        checks.one_of("the kind of noise", noise_kind, NOISE_KINDS),
        thrifty=repeats is None,
    )
    result = Study(plan)
    result.finish()
    return result


def _scale(value: Any) -> float:
    if not 0 <= checks.as_float(value) <= 1:
        raise InputError(f"a sweep's scale must be from 0 to 1, not {checks.shown(value)}")
    return checks.as_float(value)


def _each[T](name: str, values: Any, check: Callable[[Any], T]) -> tuple[T, ...]:
    """Check one value, several, or text with commas, and drop any duplicates."""
    if isinstance(values, str):
        values = values.replace(",", " ").split()
    checked = tuple(dict.fromkeys(map(check, values if isinstance(values, Iterable) else [values])))
    if not checked:
        raise InputError(f"{name} needs at least one value")
    return checked


@one_thread
def odds(data: Data, search: str = "first-worse", criterion: str | Iterable[str] = CLASSIC) -> Odds:
    """Return the chance that each criterion finds the true degree, over fresh noise at the same x.

    >>> round(ps.odds(ps.generate("0,0 1,1")).chances["aic"], 2)
    0.84
    """
    return Odds(**vars(core_odds.odds(require_data(data).model, search, criterion)))


@one_thread
def repeats(data: Data, max_degree: int = checks.USUAL_HIGHEST, count: int | None = None) -> Repeats:
    """Return the bias², variance and noise by degree, over fresh data sets like `data`.

    >>> ps.repeats(ps.generate("0,0 1,1"), max_degree=3).degrees[1].bias2
    0.0
    """
    return Repeats(**vars(core_repeats.repeats(require_data(data).model, max_degree, count)))


@one_thread
def learning_curve(data: Data, degree: int) -> LearningCurve:
    """Return the training and test error of one degree as n grows.

    >>> ps.learning_curve(ps.generate("0,0 1,1"), 1).sizes[-1].n
    1000
    """
    return LearningCurve(*learning_curves.learning_curve(require_data(data).model, degree))
