"""The form's fields: how each is shown, typed and stepped."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from polyselect.core import checks
from polyselect.core.data.spacings import SPACINGS
from polyselect.lab.state import Lab
from polyselect.present.text.numbers import exact


class FieldSpec(NamedTuple):
    label: str
    text: Callable[[Lab], str]
    put: Callable[[Lab, str], Lab]  # raises InputError
    stepped: Callable[[Lab, int], str]
    allowed: Callable[[Lab], str]
    edits_data: bool = True
    blank: str = ""  # shown in place of empty text
    is_choice: bool = False  # space steps it too
    rare: Callable[[Lab], bool] | None = None  # whether it can be left off the form for now


def _redrawn(lab: Lab, **changes: str) -> Lab:
    changed = lab.with_recipe(**changes)
    return lab if changed is lab else changed.kept_in_view()


def _noise(lab: Lab) -> float | None:
    return lab.raw_data().noise if lab.samples or not lab.recipe else lab.recipe.noise


def _put_noise(lab: Lab, text: str) -> Lab:
    if lab.recipe:
        return _redrawn(lab, noise=text)
    noise = checks.noise_level(text) if text else None
    return lab if noise == _noise(lab) else replace(lab, samples=lab.raw_data().with_noise(noise), saved=False)


def _step_noise(lab: Lab, step: int) -> str:
    """Along 1, 2, 5, 10."""
    if not (noise := _noise(lab)):
        return "0.01" if step > 0 else "0"
    power = math.floor(math.log10(noise))
    levels = [float(f"{digit}e{power + shift}") for shift in (-1, 0, 1) for digit in (1, 2, 5)]
    return exact(min(v for v in levels if v > noise) if step > 0 else max(v for v in levels if v < noise))


def _recipe_field(label: str, name: str, low: int, high: int) -> FieldSpec:
    return FieldSpec(
        label,
        lambda lab: str(getattr(lab.recipe, name)),
        lambda lab, text: _redrawn(lab, **{name: text}),
        lambda lab, step: str(getattr(lab.recipe, name) + step),
        lambda lab: f"whole, {low} to {high:,}",
    )


def _spacing(lab: Lab) -> str:
    return lab.recipe.spacing if lab.recipe else ""


def _put_spacing(lab: Lab, text: str) -> Lab:
    return _redrawn(lab, spacing=next((s for s in SPACINGS if text and s.startswith(text.lower())), text))


def _put_validation(lab: Lab, text: str) -> Lab:
    return replace(lab, validation=None if "off".startswith(text) else checks.seed_number(text))


def _step_validation(lab: Lab, step: int) -> str:
    if lab.validation is None:
        return "1" if step > 0 else ""
    return str(lab.validation + step) if lab.validation + step >= 0 else ""


FIELDS = {
    "noise": FieldSpec(
        "Noise",
        lambda lab: "" if (noise := _noise(lab)) is None else exact(noise),
        _put_noise,
        _step_noise,
        lambda lab: "0 or more, such as 0.1" if lab.recipe else "0 or more, or empty",
        blank="unknown",
    ),
    "n": _recipe_field("n", "n", 1, checks.MAX_ROWS),
    "seed": _recipe_field("Seed", "seed", 0, checks.MAX_SEED)._replace(allowed=lambda lab: "whole, 0 to 4294967295"),
    "spacing": FieldSpec(
        "Spacing",
        _spacing,
        _put_spacing,
        lambda lab, step: SPACINGS[(SPACINGS.index(_spacing(lab)) + step) % len(SPACINGS)],
        lambda lab: " or ".join(SPACINGS),
        is_choice=True,
        rare=lambda lab: _spacing(lab) == "random",
    ),
    "degree": FieldSpec(
        "Degree",
        lambda lab: str(lab.degree_in_use),
        lambda lab, text: replace(lab, degree=checks.whole("degree", text, 0, lab.max_degree)),
        lambda lab, step: str(lab.degree_in_use + step),
        lambda lab: f"whole, 0 to {lab.max_degree}",
        edits_data=False,
    ),
    "validation": FieldSpec(
        "Test",
        lambda lab: "" if lab.validation is None else str(lab.validation),
        _put_validation,
        _step_validation,
        lambda lab: "a whole seed, or empty",
        edits_data=False,
        blank="off",
        rare=lambda lab: lab.validation is None,
    ),
}


def editable(lab: Lab) -> list[str]:
    """The fields that Tab visits."""
    if lab.recipe:
        return [name for name, field in FIELDS.items() if not (lab.hidden and field.edits_data)]
    return ["degree"] if lab.raw_data().sigma is not None else ["noise", "degree"]
