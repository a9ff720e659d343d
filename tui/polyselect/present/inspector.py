"""The inspector's readings for a state of the lab."""

from __future__ import annotations

from typing import NamedTuple

from polyselect.lab import cached
from polyselect.lab.state import Lab
from polyselect.present.text.fit_summary import inspector_lines, statistic, validation_line
from polyselect.present.text.numbers import percent, short
from polyselect.present.text.simulations import odds_text
from polyselect.present.text.spans import Line

LABELS = {
    "rss": "Penalties",
    "log_likelihood": "Log-lik.",
    "aic": "AIC",
    "bic": "BIC",
    "aicc": "AICc",
    "r_squared": "R²",
    "residual_sd": "Resid. SD",
}
_SPOILERS = ("aic", "bic", "aicc")
_LINES_WITHOUT_SPOILERS = 3


class Readings(NamedTuple):
    values: dict[str, str]  # by the names of LABELS, and "assumed", "chance", "old", "new" and "odds"
    odds_method: str
    inspector: list[Line]  # as they go into the log
    validation: list[Line]


NO_READINGS = Readings({}, "", [], [])


def readings_of(lab: Lab) -> Readings:
    if lab.empty:
        return NO_READINGS
    fit = lab.fit()
    values = {name: statistic(fit, name, with_reason=False) for name in LABELS}
    values["assumed"] = fit.assumed
    values["chance"] = percent(advice.chance(fit.degree)) if lab.advised and (advice := lab.select().advice) else ""
    inspector, validation_lines, method = inspector_lines(fit), [], ""
    if validation := lab.validated(fit):
        values |= {"old": short(fit.rss), "new": short(validation.rss)}
        validation_lines = [validation_line(fit, validation)]
    if lab.hidden:
        values |= dict.fromkeys(_SPOILERS, "hidden")
        inspector = inspector[:_LINES_WITHOUT_SPOILERS]
    elif fit.data.true_degree is not None:
        odds = cached.odds_of(lab)
        values["odds"], method = odds_text(odds), odds.method
    return Readings(values, method, inspector, validation_lines)
