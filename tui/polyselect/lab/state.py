"""The whole state of the lab, as one immutable value. Undo, autosave, lessons and the notebook all hold these."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from polyselect.core.checks import MAX_DEGREE
from polyselect.core.data.generation import fresh_sample, from_recipe
from polyselect.core.data.recipe import Recipe
from polyselect.core.data.samples import Data
from polyselect.core.data.truths import Points, flattened
from polyselect.core.models.fit import Fit
from polyselect.core.selection.choosing import Selection, select
from polyselect.core.selection.criteria import USUAL_HIGHEST, default_criterion, default_search
from polyselect.core.simulation.experiments import Rules
from polyselect.core.simulation.studies import SWEEP, Plan
from polyselect.lab.window import Window, around_data, around_truth

VIEWS = ("fit", "residuals", "scores", "repeats", "study")
STUDY_NOISE = (0.01, 0.03, 0.1, 0.3, 1.0)
STUDY_SIZES = (10, 20, 35, 100, 300)
STUDY_REPEATS = 10_000

_generated = lru_cache(maxsize=1)(from_recipe)
fresh_data = lru_cache(maxsize=1)(fresh_sample)


@dataclass(frozen=True)
class Lab:
    recipe: Recipe | None = field(default_factory=Recipe)  # None for measured data
    samples: Data | None = None  # measured data, or stored samples that differ from what the recipe gives
    name: str = ""
    saved: bool = True  # False once the data exists nowhere else
    degree: int = 2
    validation: int | None = None
    search: str | None = None  # None: the default for this data
    criterion: str | None = None
    estimate_noise: bool = False
    view: str = "fit"
    window: Window = field(default_factory=Window)
    sweep: bool = False
    cell: tuple[int, int] = (2, 2)  # of the study: column, row
    hidden: bool = False  # the truth is being guessed

    @classmethod
    def of(cls, data: Data, name: str, saved: bool = True) -> Lab:
        """Open `data`: at its true degree, or if it is measured at the recommended one."""
        if recipe := data.recipe:
            again = _generated(recipe)
            same = np.array_equal(again.x, data.x) and np.array_equal(again.y, data.y) and again.noise == data.noise
            lab = cls(recipe, None if same else data, name, saved, recipe.truth.degree)
        else:
            lab = cls(None, data, name, saved, select(data).degree)
        return lab.refitted()

    @property
    def points(self) -> Points:
        return self.recipe.points if self.recipe else ()

    @property
    def empty(self) -> bool:
        return not self.points and self.samples is None

    @property
    def n(self) -> int:
        return self.samples.n if self.samples else self.recipe.n if self.recipe else 0

    @property
    def max_degree(self) -> int:
        return self.samples.max_degree if self.samples else min(self.n - 1, MAX_DEGREE)

    @property
    def degree_in_use(self) -> int:
        """`degree`, or the highest possible: a passing small n must not erase the chosen degree."""
        return min(self.degree, self.max_degree)

    @property
    def search_in_use(self) -> str:
        return self.search or default_search(bool(self.recipe))

    @property
    def subject(self) -> tuple[object, ...]:
        """Equal for two states exactly when their results are about the same data."""
        return self.recipe, self.samples, self.estimate_noise

    def raw_data(self) -> Data:
        if self.samples is not None:
            return self.samples
        assert self.recipe is not None
        return _generated(self.recipe)

    def data(self) -> Data:
        """The data as it is scored. The usual degrees are fitted together, so that stepping among them is free."""
        return _scored(self.raw_data(), self.estimate_noise)

    def fit(self) -> Fit:
        return Fit(self.data(), self.degree_in_use)

    def criterion_in_use(self) -> str:
        return self.criterion or default_criterion(self.data())

    def select(self, criterion: str | None = None) -> Selection:
        return select(self.data(), criterion or self.criterion, self.search_in_use)

    def with_recipe(self, **changes: Any) -> Lab:
        assert self.recipe is not None
        recipe = replace(self.recipe, **changes)
        return self if recipe == self.recipe else replace(self, recipe=recipe, samples=None, saved=False)

    def refitted(self) -> Lab:
        if self.recipe and not self.hidden:
            return replace(self, window=around_truth(self.recipe))
        window = around_data(self.raw_data())
        return replace(self, window=window._replace(left=0, right=1) if self.recipe else window)

    def study_plan(self) -> Plan:
        assert self.recipe is not None
        recipe = self.recipe
        criteria = ("aic", "bic") if self.criterion in (None, "aic", "bic") else (str(self.criterion), "bic")
        noise, scales = ((recipe.noise,), SWEEP) if self.sweep else (STUDY_NOISE, (1.0,))
        rules = Rules(self.search_in_use, self.estimate_noise)
        return Plan(
            recipe.points, noise, STUDY_SIZES, scales, criteria, rules, recipe.spacing, STUDY_REPEATS, recipe.seed
        )

    def study_cell(self) -> tuple[float, int, float]:
        """The noise, n and scale of the chosen cell."""
        plan, (column, row) = self.study_plan(), self.cell
        return plan.noise[0 if self.sweep else column], plan.n[row], plan.scales[column if self.sweep else 0]

    def with_study_cell(self) -> Lab:
        noise, n, scale = self.study_cell()
        loaded = self.with_recipe(noise=noise, n=n, points=flattened(self.points, scale))
        return replace(loaded, view="fit").refitted()


@lru_cache(maxsize=1)
def _scored(data: Data, estimate_noise: bool) -> Data:
    data.ladder(min(USUAL_HIGHEST, data.max_degree))
    return data.with_noise(None) if estimate_noise else data
