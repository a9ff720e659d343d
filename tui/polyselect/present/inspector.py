"""The inspector's figures for a state of the lab."""

from __future__ import annotations

from typing import NamedTuple

from polyselect.lab import cached as analyses
from polyselect.lab.state import Lab
from polyselect.present.text import fit_summary as results
from polyselect.present.text.numbers import short
from polyselect.present.text.simulations import odds_text
from polyselect.present.text.spans import Line
from polyselect.present.views.charts import validation_of

LABELS = {
    "Penalties": "rss",
    "Log-lik.": "log_likelihood",
    "AIC": "aic",
    "BIC": "bic",
    "AICc": "aicc",
    "R²": "r_squared",
    "Resid. SD": "residual_sd",
}


class Figures(NamedTuple):
    values: dict[str, str]  # by label
    odds_method: str
    inspector: list[Line]  # as they go into the log
    validation: list[Line]


def figures_of(lab: Lab) -> Figures:
    if lab.empty:
        return Figures({}, "", [], [])
    fit = lab.fit()
    values = {label: results.statistic(fit, name, with_reason=False) for label, name in LABELS.items()}
    inspector, validation_lines, method = results.inspector_lines(fit), [], ""
    if validation := validation_of(lab, fit):
        values |= {"old": short(fit.rss), "new": short(validation.rss)}
        validation_lines = [results.validation_line(fit, validation)]
    if lab.hidden:
        values["AIC"] = values["BIC"] = values["AICc"] = "hidden"
        inspector = inspector[:3]
    elif lab.recipe:
        odds = analyses.odds_of(lab)
        values["Odds"], method = odds_text(odds), odds.method
    return Figures(values, method, inspector, validation_lines)
