"""What was chosen, and how clear the choice is."""

from __future__ import annotations

import math

import numpy as np

from polyselect.core.models.misfit import LackOfFit
from polyselect.core.selection.choosing import Selection
from polyselect.core.selection.comparison import Comparison
from polyselect.core.selection.criterion import SIGNIFICANCE, Scale
from polyselect.present.text.spans import Line, labelled, said

_NARROW, _CLEAR = 2, 6  # leads, on the scale of AIC


def clarity(selection: Selection) -> str:
    """One plain sentence on how clear the choice is."""
    degree, rule = selection.degree, selection.rule
    if selection.exact:
        return f"Degree {degree} fits the data exactly, up to rounding."
    if selection.look_ahead:
        return f"Degree {degree} is a poor choice: the search stopped short of degree {selection.look_ahead.degree}."
    if rule.scale is Scale.P_VALUE:
        return _clarity_of_tests(selection)
    if (runner_up := selection.runner_up()) is None:
        return f"Degree {degree} is the only one that {rule.name} could judge."
    rival, lead = runner_up
    if lead < 0:
        return f"Degree {degree} is a doubtful choice: degree {rival}, which the search did not reach, scores better."
    if rule.scale is Scale.ERROR:
        margin = f"has {selection.scores[rival] / selection.scores[degree] - 1:.1%} more error"
    else:
        margin = f"is {lead:.1f} behind" if lead < 1e6 else "is far behind"
    return f"Degree {degree} is {_grade(lead)} choice by {rule.name}: the runner-up, degree {rival}, {margin}."


def _grade(lead: float) -> str:
    if lead < _NARROW:
        return "a narrow"
    return "a fairly clear" if lead < _CLEAR else "a clear"


def _clarity_of_tests(selection: Selection) -> str:
    degree, p = selection.degree, selection.scores
    later = float(np.fmin.reduce(p[degree + 1 :], initial=np.inf))
    if not degree and later > 1:
        return "Degree 0 is the only one that the F-test could judge."
    facts = [f"its top term has p = {p[degree]:.2g}"] if degree else []
    if later <= 1:
        facts.append(f"the best higher term has p = {later:.2g}")
    grade = "a clear" if (not degree or p[degree] < 0.005) and 0.1 < later <= 1 else "a tentative"
    return f"Degree {degree} is {grade} choice by the F-test: {' and '.join(facts)}."


def lack_of_fit_text(test: LackOfFit) -> str:
    finding = "the shape is wrong" if test.p < SIGNIFICANCE else "none detected"
    return (
        f"Lack of fit at degree {test.degree}: F({test.numerator_df}, {test.denominator_df}) = {test.f:.4g}, "
        f"p = {test.p:.3g}: {finding}."
    )


def answers_text(comparison: Comparison, separator: str, with_letters: bool = False) -> str:
    answers = []
    for selection in comparison.selections.values():
        rule = selection.rule
        judged = selection.exact or any(map(math.isfinite, selection.scores[1:]))
        letter = f"{rule.letter}:" if with_letters and rule.scale is not Scale.P_VALUE else ""
        answers.append(f"{letter}{rule.name} {selection.degree if judged else 'none'}")
    return separator.join(answers)


def verdict_lines(comparison: Comparison) -> list[Line]:
    answers = answers_text(comparison, ", ")
    lines = [labelled("Answers", answers), said(clarity(comparison.recommended), "title")]
    return lines + ([said(lack_of_fit_text(comparison.lack_of_fit))] if comparison.lack_of_fit else [])
