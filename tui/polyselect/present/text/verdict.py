"""Say what was chosen, and how clear the choice is."""

import math

import numpy as np

from polyselect.core.advice.advice import REALLY_LIKELY, Advice
from polyselect.core.advice.diagnosis import CLEAR, SLIGHT, WANDERING
from polyselect.core.advice.findings import Kind, most_promising_first
from polyselect.core.advice.noise_choice import can_show_correlation
from polyselect.core.analysis.analysis import Analysis
from polyselect.core.analysis.comparison import Comparison
from polyselect.core.analysis.criteria import SIGNIFICANCE, Scale
from polyselect.core.checks import counted
from polyselect.present.text.finding_text import finding_text, remedy
from polyselect.present.text.fit_summary import of_rows
from polyselect.present.text.numbers import percent, short
from polyselect.present.text.spans import Line, labelled, line_of

_NARROW = 2  # a lead, on the scale of AIC
_LIKELY = 0.5
# With any of these, no degree is called clear.
_DOUBTS = {
    Kind.CLIPPED,
    Kind.WEIGHTS_CONTRADICTED,
    Kind.CYCLE,
    Kind.GROUPS,
    Kind.ONE_ROW_DECIDES,
    Kind.LACK_OF_FIT,
    Kind.DEGREE_LIMIT,
    Kind.HIGHEST_TRIED,
    Kind.FEW_POINTS,
    Kind.LOGARITHM,
    Kind.THROUGH_CONTRADICTED,
}
_ENOUGH_TO_TELL = 20  # rows, for finding nothing wrong with the noise to mean something
_FAULTS = {Kind.UNSUITED, Kind.SWINGS, Kind.TOO_LOW}
_ABOUT_NOISE = {Kind.GROWING, Kind.OUTLIERS, Kind.CORRELATED, Kind.REPLICATES}


def notes(analysis: Analysis, in_app: bool = False) -> tuple[str, ...]:
    """Say what was found, and what to try. These are the verdict's lines after the first."""
    selection = analysis.selection
    advised = selection is not None and selection.advice is not None and not selection.exact
    found = [finding for finding in analysis.findings if not (advised and finding.kind is Kind.UNSUITED)]
    sentences = [finding_text(finding, analysis.samples) for finding in found]
    if advised and not _kinds(analysis) & (_ABOUT_NOISE | {Kind.UNSUITED, Kind.CYCLE, Kind.GROUPS, Kind.CLIPPED}):
        sentences.insert(0, _plain_noise(analysis, is_brief=bool(sentences)))
    if analysis.tolerance and analysis.degree and Kind.TURNS not in _kinds(analysis):
        sentences.append("The curve does not turn within the range, so it can be inverted.")
    lines = [" ".join(sentences)] if sentences else []

    for finding in most_promising_first(analysis.findings):
        if text := remedy(finding, in_app):
            lines.append(f"Try {text}.")
            break
    return tuple(lines)


def _plain_noise(analysis: Analysis, is_brief: bool) -> str:
    samples = analysis.samples
    start = "Plain noise is assumed"
    if samples.weighting:
        start = "The noise is taken to follow " + ("your weights" if samples.sigma is None else "sigma")
    if is_brief or analysis.request.assume == "plain":
        return f"{start}."
    if samples.n < _ENOUGH_TO_TELL:
        return f"{start}: {counted(samples.n, 'row')} can show little else."
    others = ["outliers"] if samples.weighting else ["growth", "outliers"]
    if can_show_correlation(analysis.advice.subsample):
        return f"{start}: nothing shows {', '.join(others)} or correlation."
    return f"{start}: nothing shows {' or '.join(others)}."


def _kinds(analysis: Analysis) -> set[Kind]:
    return {finding.kind for finding in analysis.findings}


def clarity(analysis: Analysis) -> str:
    """Return the verdict's first line: the degree that the criterion chooses, and how clear the choice is."""
    if analysis.fit.ridge is not None or not analysis.selection:
        analysis = analysis.selecting()
    selection = analysis.chosen
    degree, rule = selection.degree, selection.rule
    if tolerance := analysis.tolerance:
        if selection.scores[degree] > tolerance:
            unless = " without swinging" if np.isnan(selection.scores).any() else ""
            none = f"No degree up to {len(selection.scores) - 1} is within ±{tolerance:g}{unless}"
            return f"{none}: degree {degree} comes nearest."
        largest = selection.scores[degree]
        return f"Degree {degree} is the lowest within ±{tolerance:g}: its largest residual is {largest:.4g}."
    if selection.exact:
        return f"Degree {degree} fits the data exactly, up to rounding."
    if selection.look_ahead:
        return f"Degree {degree} is a poor choice: the search stopped short of degree {selection.look_ahead.degree}."
    if selection.advice:
        return _clarity_of_advice(analysis, selection.advice)
    if rule.scale is Scale.P_VALUE:
        return _clarity_of_tests(analysis)
    if (runner_up := selection.runner_up()) is None:
        return f"Degree {degree} is the only one that {rule.name} could judge."
    rival, lead = runner_up
    if lead < 0:
        return f"Degree {degree} is a doubtful choice: degree {rival}, which the search did not reach, scores better."
    if rule.scale is Scale.ERROR:
        ratio = selection.scores[rival] / selection.scores[degree]
        margin = f"has {ratio - 1:.1%} more error" if ratio < 10 else f"has {short(ratio)} times the error"
    else:
        margin = f"is {lead:.1f} behind" if lead < 1e6 else "is far behind"
    grade = _grade(analysis, lead >= _NARROW)
    return f"Degree {degree} is {grade} choice by {rule.name}: the runner-up, degree {rival}, {margin}."


def _clarity_of_advice(analysis: Analysis, advice: Advice) -> str:
    degree, kinds, top = analysis.degree, _kinds(analysis), len(analysis.chosen.scores) - 1
    if Kind.UNSUITED in kinds:
        return f"No polynomial suits this data: degree {degree} is only the least bad."
    if advice.top == 0:
        return "Degree 0 is the only one that can be judged."
    chance = advice.chance(degree)
    start = f"Degree {degree} is advised, with chance {percent(chance)}"
    if chance >= CLEAR:
        doubted = kinds & _DOUBTS or advice.model.noise_model.correlation >= WANDERING
        return f"{start}." if doubted else f"{start}: a clear choice."
    rival = max((other for other in range(advice.top + 1) if other != degree), key=advice.chance)
    alike = advice.risks(top).alike(degree)
    if chance < _LIKELY and len(alike) > 1 and (rival in alike or chance < REALLY_LIKELY):
        return f"Degree {degree} is advised: degrees {alike_text(alike)} draw much the same curve."
    if chance < REALLY_LIKELY:
        return f"Degree {degree} is advised as an approximation: it predicts best, though it may not be the true one."
    beside = f"degree {rival} has {percent(advice.chance(rival))}"
    return f"{start}; {beside}." if chance >= _LIKELY else f"{start}: an open choice, as {beside}."


def alike_text(degrees: range) -> str:
    return f"{degrees[0]} {'and' if len(degrees) == 2 else 'to'} {degrees[-1]}"


def _grade(analysis: Analysis, leads: bool) -> str:
    """Grade the choice. A lead alone does not earn "clear": an overfit can lead by more than the true degree does."""
    selection, advice, kinds = analysis.chosen, analysis.advice, _kinds(analysis)
    chance = advice.chance(selection.degree)
    if kinds & _FAULTS or (chance < SLIGHT and selection.degree != advice.degree):
        return "a doubtful"
    if not leads:
        return "a tentative" if selection.rule.scale is Scale.P_VALUE else "a narrow"
    if chance >= CLEAR and not kinds & _DOUBTS:
        return "a clear"
    return "a fairly clear" if chance >= _LIKELY and not kinds & _DOUBTS else "a tentative"


def _clarity_of_tests(analysis: Analysis) -> str:
    degree, p = analysis.degree, analysis.chosen.scores
    later = float(np.fmin.reduce(p[degree + 1 :], initial=np.inf))
    if not degree and later > 1:
        return "Degree 0 is the only one that the F-test could judge."
    facts = [f"its top term has p = {p[degree]:.2g}"] if degree else []
    if later <= 1:
        facts.append(f"the best higher term has p = {later:.2g}")
    grade = _grade(analysis, (not degree or p[degree] < 0.005) and 0.1 < later <= 1)
    return f"Degree {degree} is {grade} choice by the F-test: {' and '.join(facts)}."


def lack_of_fit_lines(analysis: Analysis) -> list[Line]:
    """Report the lack-of-fit test, except under the advice, which has a finding of its own for it."""
    if (analysis.selection and analysis.selection.advice) or not (test := analysis.lack_of_fit):
        return []
    finding = "the shape is wrong" if test.p < SIGNIFICANCE else "none detected"
    figures = f"F({test.numerator_df}, {test.denominator_df}) = {test.f:.4g}, p = {test.p:.3g}"
    return [line_of(f"Lack of fit at degree {test.degree}{of_rows(analysis.fit.model)}: {figures}: {finding}.")]


def verdict_lines(analysis: Analysis, in_app: bool = False) -> list[Line]:
    """Return how clear the choice is, unless the user named the degree, and then the notes."""
    role = "warning" if analysis.findings else "text"
    first = [line_of(clarity(analysis), "title")] if analysis.selection else []
    return [*first, *(line_of(note, role) for note in notes(analysis, in_app))]


def answers_lines(comparison: Comparison) -> list[Line]:
    answers = []
    for selection in comparison.selections.values():
        judged = selection.exact or any(map(math.isfinite, selection.scores[1:]))
        answers.append(f"{selection.rule.name} {selection.degree if judged else 'none'}")
    lines = [labelled("Answers", ", ".join(answers)), line_of(clarity(comparison.recommended), "title")]
    return lines + lack_of_fit_lines(comparison.recommended)
