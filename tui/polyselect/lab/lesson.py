"""A guided lesson: steps that set a scene and notice when the student has done what they ask."""

from __future__ import annotations

from collections.abc import Callable, Set
from typing import Any, NamedTuple

from polyselect.core.simulation.odds import odds
from polyselect.lab.state import Lab

# What a step can wait for, besides a run of each criterion and "degree N" for each degree looked at.
DEEDS = (
    "place",
    "move",
    "delete",
    "undo",
    "reseed",
    "validate",
    "help",
    "note",
    "report",
    "load-cell",
    "assume",
    "move-sample",
    "drop-sample",
    "split",
    "predict",
)
_ODDS_UP_TO = 100_000  # rows: facts are checked on every key


def _aic_odds(lab: Lab) -> float | None:
    return None if lab.n > _ODDS_UP_TO else odds(lab.data(), lab.search_in_use).chances.get("aic")


FACTS: dict[str, Callable[[Any], object]] = {
    "degree": lambda lab: lab.degree,
    "points": lambda lab: len(lab.points),
    "true_degree": lambda lab: lab.recipe and lab.recipe.truth.degree,
    "noise": lambda lab: lab.recipe and lab.recipe.noise,
    "n": lambda lab: lab.recipe and lab.recipe.n,
    "seed": lambda lab: lab.recipe and lab.recipe.seed,
    "spacing": lambda lab: lab.recipe and lab.recipe.spacing,
    "search": lambda lab: lab.search_in_use,
    "view": lambda lab: lab.view,
    "picture": lambda lab: lab.picture,
    "validation": lambda lab: lab.validation,
    "ridge": lambda lab: lab.ridge,
    "fold": lambda lab: lab.fold + 1,
    "assume": lambda lab: lab.assumption,
    "sweep": lambda lab: lab.sweep,
    "aic_odds": _aic_odds,
}


class Between(NamedTuple):
    low: float
    high: float


class LessonStep(NamedTuple):
    text: str
    scene: Lab  # as this step and those before it set it
    sets_scene: bool
    facts: dict[str, object]
    deeds: frozenset[str]
    same_data: bool  # the texts quote numbers, so the data must stay as the scene set it
    hold: bool  # the step is done only while its conditions last
    done: str

    @property
    def has_task(self) -> bool:
        return bool(self.facts or self.deeds)

    def strayed(self, lab: Lab) -> bool:
        other_search = "search" not in self.facts and lab.search_in_use != self.scene.search_in_use
        return self.same_data and (other_search or _data_of(lab, self.facts) != _data_of(self.scene, self.facts))

    def completed(self, lab: Lab, deeds: Set[str]) -> bool:
        if lab.empty or self.strayed(lab) or not self.deeds <= deeds:
            return False
        return all(_matches(FACTS[name](lab), wanted) for name, wanted in self.facts.items())


class Lesson(NamedTuple):
    title: str
    steps: tuple[LessonStep, ...]


def _data_of(lab: Lab, facts: dict[str, object]) -> tuple[object, ...]:
    """Without an assumption that the step asks to have changed."""
    return (lab.with_preparation(assume=None) if "assume" in facts else lab).subject


def _matches(value: Any, wanted: object) -> bool:
    if isinstance(wanted, Between):
        return isinstance(value, int | float) and bool(wanted.low <= value <= wanted.high)
    return bool(value == wanted)
