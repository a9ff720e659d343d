"""The study that the app shows beside the lab, and its chosen cell."""

from __future__ import annotations

from dataclasses import replace

from polyselect.core.data.truths import flattened
from polyselect.core.selection.registry import BIC, CLASSIC
from polyselect.core.simulation.experiments import Rules
from polyselect.core.simulation.studies import SWEEP, Cell, Plan, Study
from polyselect.lab.state import HOME_VIEW, Lab

NOISE_LEVELS = (0.01, 0.03, 0.1, 0.3, 1.0)
SIZES = (10, 20, 35, 100, 300)
REPEATS = 10_000


def plan_of(lab: Lab) -> Plan:
    recipe = lab.require_recipe("a study")
    return Plan(
        truth=recipe.truth,
        noise=(recipe.noise,) if lab.sweep else NOISE_LEVELS,
        n=SIZES,
        scales=SWEEP if lab.sweep else (1.0,),
        criteria=CLASSIC if lab.criterion is None or lab.criterion in CLASSIC else (lab.criterion, BIC.key),
        rules=Rules(lab.search_in_use, lab.preparation.estimate_noise),
        spacing=recipe.spacing,
        repeats=REPEATS,
        seed=recipe.seed,
        noise_kind=recipe.noise_kind,
    )


def chosen_settings(lab: Lab) -> tuple[float, int, float]:
    """The noise, n and scale of the chosen cell."""
    plan, (column, row) = plan_of(lab), lab.cell
    if lab.sweep:
        return plan.noise[0], plan.n[row], plan.scales[column]
    return plan.noise[column], plan.n[row], plan.scales[0]


def chosen_cells(lab: Lab, study: Study) -> list[Cell]:
    """One for each criterion that has results so far."""
    chosen = chosen_settings(lab)
    return [cell for cell in study.cells if (cell.noise, cell.n, cell.scale) == chosen]


def with_cell_moved(lab: Lab, across: int, down: int) -> Lab:
    column, row = lab.cell
    column, row = min(column + across, len(NOISE_LEVELS) - 1), min(row + down, len(SIZES) - 1)
    return replace(lab, cell=(max(0, column), max(0, row)))


def with_cell_loaded(lab: Lab) -> Lab:
    noise, n, scale = chosen_settings(lab.require_data())
    loaded = lab.with_recipe(noise=noise, n=n, truth=flattened(plan_of(lab).truth, scale))
    return replace(loaded, view=HOME_VIEW).refitted()
