"""The numbers on the screen, each with its meaning and, where it helps, its arithmetic."""

from __future__ import annotations

from polyselect.core.models.fit import Fit
from polyselect.core.selection.registry import CRITERIA
from polyselect.lab.state import Lab
from polyselect.present.inspector import readings_of
from polyselect.present.text.glossary import glossary
from polyselect.present.text.numbers import four_digits
from polyselect.present.views.registry import view_of


def explanations(lab: Lab) -> list[tuple[str, str]]:
    """Headings and texts: the view's own terms, the inspector's readings, and then the form's."""
    meanings, fit = glossary(), lab.fit()
    entries = [(term, meanings[term]) for term in view_of(lab).terms]
    for reading in readings_of(lab).values:
        text = " ".join(filter(None, [meanings[reading.label], _arithmetic(reading.label, fit)]))
        entries.append((f"{reading.label} {reading.text}", text))
    form = ("Noise", "n", "Seed", "Degree") if lab.recipe else ("Degree", "Bands")
    return entries + [(term, meanings[term]) for term in (*form, lab.search_in_use)]


def _arithmetic(label: str, fit: Fit) -> str:
    criterion = CRITERIA.get(label.lower())
    if not (criterion and criterion.penalty) or fit.log_likelihood is None:
        return ""
    price, count = criterion.penalty(fit.n), fit.parameters
    score = price * count - 2 * fit.log_likelihood
    sum_ = f"Here it is {price:.4g} × {count:.4g} parameters − 2 × log-likelihood {four_digits(fit.log_likelihood)}."
    if score >= 0:
        return f"{sum_} Only differences between degrees matter."
    return (
        f"{sum_} It is negative because small noise makes a density above 1, whose logarithm is positive. The sign "
        "means nothing: only differences between degrees matter."
    )
