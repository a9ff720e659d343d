"""How often each criterion is right, over a grid of noise levels, sizes and shapes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, TypeVar

import numpy as np

from polyselect.core import checks
from polyselect.core.checks import InputError
from polyselect.core.data.generation import draw_x
from polyselect.core.data.recipe import SPACINGS
from polyselect.core.data.truths import Points, as_points, flattened, truth_through
from polyselect.core.numerics.distributions import NORMAL_QUANTILE
from polyselect.core.progress import checkpoint
from polyselect.core.selection.criteria import CRITERIA, SEARCHES, criterion_named
from polyselect.core.simulation.experiments import Designs, Draws, Rules, depth_needed, simulated_answers

SWEEP = (0.0, 0.03, 0.1, 0.3, 1.0)
MAX_CELLS = 1000
MAX_BASIS = 25_000_000  # numbers in the basis of one experiment
_BATCH = 120_000  # numbers in the basis of one batch: it stays in the cache
_DETECTED = 0.8

T = TypeVar("T")


@dataclass(frozen=True)
class Plan:
    points: Points
    noise: tuple[float, ...]
    n: tuple[int, ...]
    scales: tuple[float, ...]
    criteria: tuple[str, ...]
    rules: Rules
    spacing: str
    repeats: int
    seed: int


class Cell(NamedTuple):
    noise: float
    n: int
    scale: float  # of the highest-degree part
    criterion: str
    search: str
    true_degree: int
    repeats: int
    under: float
    correct: float
    over: float
    margin: float  # `correct` is within this of its true value, with 95% confidence
    answers: tuple[float, ...]  # the share of each degree, from 0 up


class Study:
    """Fills in a batch at a time. `cells` is valid at any point."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.true_degree = truth_through(plan.points).degree
        if plan.scales != (1.0,) and not self.true_degree:
            raise InputError("a constant has no highest-degree part to sweep: add a point at another height")
        self._sizes = [_OneSize(plan, n, self.true_degree) for n in plan.n]

    def __repr__(self) -> str:
        return f"<Study: {len(self.cells)} cells of {self.plan.repeats} repeats>"

    @property
    def progress(self) -> float:
        return sum(size.done for size in self._sizes) / (self.plan.repeats * len(self._sizes))

    def advance(self) -> None:
        """Run one batch for the size that is furthest behind."""
        min(self._sizes, key=lambda size: size.done).advance()

    def finish(self) -> Study:
        while self.progress < 1:
            checkpoint(self.progress)
            self.advance()
        return self

    @property
    def cells(self) -> list[Cell]:
        plan = self.plan
        grid = product(plan.noise, self._sizes, plan.scales, plan.criteria)
        return [size.cell(noise, scale, key) for noise, size, scale, key in grid if size.done]

    def detectable_from(self, noise: float, n: int, criterion: str) -> float | None:
        """The smallest scale at which at least 80% of the answers reach the true degree."""
        size = self._sizes[self.plan.n.index(n)]
        scales = [scale for scale in self.plan.scales if scale and size.done]
        return min((s for s in scales if 1 - size.cell(noise, s, criterion).under >= _DETECTED), default=None)


class _OneSize:
    """All cells of one n. They share x and the standard noise, which also sharpens comparisons between them."""

    def __init__(self, plan: Plan, n: int, true_degree: int) -> None:
        self.plan, self.n, self.done = plan, n, 0
        self._truths = {scale: truth_through(flattened(plan.points, scale)) for scale in plan.scales}
        true_degree = max(true_degree, *(truth.degree for truth in self._truths.values()))
        depth = depth_needed(plan.rules, n, true_degree)
        self._needs_residuals = "loo" in plan.criteria
        self._degree = depth if self._needs_residuals else min(true_degree, n - 1)
        if n * (self._degree + 1) > MAX_BASIS:
            raise InputError(f"n = {n:,} is too large to study up to degree {self._degree}: lower one of them")
        self._even = plan.spacing == "even"
        cost = depth if self._even and not self._needs_residuals else n * (self._degree + 1)
        self._batch = max(1, min(2000, _BATCH // max(cost, 1)))
        self._x_stream = np.random.RandomState([plan.seed, n, 0])
        self._draws = Draws([plan.seed, n], n, depth)
        keys = product(plan.noise, plan.scales, plan.criteria)
        self._counts = {key: np.zeros(depth + 1, int) for key in keys}

    def advance(self) -> None:
        plan = self.plan
        count = min(self._batch, plan.repeats - self.done)
        if not (self._even and self.done):
            stream = self._x_stream
            x = draw_x(stream, self.n, "even")[None] if self._even else stream.random_sample((count, self.n))
            designs = Designs(x, self._degree)
            self._signals = {s: designs.project(t(x))[: t.degree + 1] for s, t in self._truths.items()}
            self._q = designs.orthonormal() if self._needs_residuals else None
        self._draws.advance(count, self._q)
        for noise, scale in product(plan.noise, plan.scales):
            evidence = self._draws.evidence(self._signals[scale], noise, plan.rules.estimate_noise)
            for key in plan.criteria:
                answers = simulated_answers(evidence, CRITERIA[key], plan.rules, noise, self._truths[scale].degree)
                counts = self._counts[noise, scale, key]
                counts += np.bincount(answers, minlength=len(counts))
        self.done += count

    def cell(self, noise: float, scale: float, criterion: str) -> Cell:
        counts, degree = self._counts[noise, scale, criterion].tolist(), self._truths[scale].degree
        parts = counts[:degree], counts[degree : degree + 1], counts[degree + 1 :]
        under, correct, over = (sum(part) / self.done for part in parts)
        padded = (correct * self.done + 2) / (self.done + 4)  # Agresti and Coull: never claims certainty
        margin = NORMAL_QUANTILE * math.sqrt(padded * (1 - padded) / (self.done + 4))
        while not counts[-1]:
            counts.pop()
        shares = tuple(count / self.done for count in counts)
        search = self.plan.rules.search
        return Cell(noise, self.n, scale, criterion, search, degree, self.done, under, correct, over, margin, shares)


def study(
    points: str | Iterable[Any],
    noise: float | Iterable[float] = (0.01, 0.1, 1),
    n: int | Iterable[int] = (10, 35, 100),
    *,
    criterion: str | Iterable[str] = ("aic", "bic"),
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
    plan = Plan(
        as_points(points),
        _each("noise", noise, checks.noise_level),
        _each("n", n, checks.sample_size),
        (SWEEP if sweep else (1.0,)) if isinstance(sweep, bool) else _each("sweep", sweep, _scale),
        _each("criterion", criterion, lambda key: criterion_named(key).key),
        Rules(checks.one_of("search", search, SEARCHES), estimate_noise, max_degree),
        checks.one_of("spacing", spacing, SPACINGS),
        checks.whole("repeats", repeats, 1, checks.MAX_REPEATS),
        checks.seed_number(seed),
    )
    if (cells := len(plan.noise) * len(plan.n) * len(plan.scales)) > MAX_CELLS:
        raise InputError(f"the grid has {cells:,} cells, and the limit is {MAX_CELLS:,}")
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
