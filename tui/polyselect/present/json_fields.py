"""Results as the fields of --json and of CSV exports."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from polyselect.core.data.samples import Data
from polyselect.core.selection.choosing import Selection

if TYPE_CHECKING:
    from polyselect.core.models.fit import Fit
    from polyselect.core.selection.comparison import Comparison
    from polyselect.core.simulation.studies import Study

Fields = dict[str, Any]

_STATISTICS = (
    *("rss", "log_likelihood", "aic", "bic", "aicc", "loo_mse", "p_value", "r_squared", "adjusted_r_squared"),
    *("residual_sd", "coefficients", "standard_errors", "covariance"),
)


def as_json(fields: Fields) -> str:
    """Strict JSON at full precision, in ASCII. orjson writes nan and infinity as null."""
    import json

    import orjson

    def plain(value: Any) -> Any:
        return value._asdict() if hasattr(value, "_asdict") else value.tolist()

    return json.dumps(orjson.loads(orjson.dumps(fields, default=plain)), indent=2)


def data_fields(data: Data) -> Fields:
    return {"n": data.n, "x": data.labels.x, "y": data.labels.y, "noise": data.known_noise}


def selection_fields(selection: Selection) -> Fields:
    names = ("criterion", "search", "degree", "best_degree", "true_degree", "look_ahead", "notes", "steps")
    return {name: getattr(selection, name) for name in names}


def comparison_fields(comparison: Comparison) -> Fields:
    criteria: Fields = {}
    for key, selection in comparison.selections.items():
        criteria[key] = {"degree": selection.degree, "scores": selection.scores}
        if key in ("aic", "bic", "aicc"):
            criteria[key] |= {"differences": comparison.differences(key), "weights": comparison.weights(key)}
    return {"criteria": criteria}


def fit_fields(fit: Fit) -> Fields:
    values = {name: getattr(fit, name) for name in _STATISTICS}
    undefined = {name: fit.why(name) for name, value in values.items() if value is None}
    return {"degree": fit.degree, **values, "undefined": undefined}


def study_fields(study: Study) -> Fields:
    plan = study.plan
    settings = {"points": plan.points, "spacing": plan.spacing, "repeats": plan.repeats, "seed": plan.seed}
    return {**settings, **plan.rules._asdict(), "true_degree": study.true_degree, "cells": study.cells}


def study_rows(study: Study) -> list[tuple[object, ...]]:
    cells = study.cells
    return [cells[0]._fields[:-1], *(cell[:-1] for cell in cells)]
