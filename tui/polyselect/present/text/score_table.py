"""All criteria side by side."""

from __future__ import annotations

import math

from polyselect.core.selection.comparison import Comparison, LackOfFit
from polyselect.core.selection.criteria import CRITERIA, SIGNIFICANCE
from polyselect.present.text.numbers import NONE, percent, short
from polyselect.present.text.spans import Line, Span, columns, labelled, said

_WINNER = "*"


def criteria_table(comparison: Comparison, with_scores: bool, gap: int) -> list[Line]:
    """A heading, then a row for each degree. A star marks each criterion's answer."""
    count = max(len(selection.scores) for selection in comparison.selections.values())
    table: list[list[Span]] = [[("deg", "dim"), *((str(degree), "text") for degree in range(count))]]
    for key, selection in comparison.selections.items():
        for index, (head, texts) in enumerate(_columns_of(comparison, key, with_scores).items()):
            cells = [(text, "text") for text in texts] + [("", "text")] * (count - len(texts))
            answer = "exact" if selection.exact and not index else texts[selection.degree]
            cells[selection.degree] = (_WINNER * (not index) + answer, "better")
            table.append([(head, "dim"), *cells])
    return columns(list(zip(*table, strict=True)), gap)


def _columns_of(comparison: Comparison, key: str, with_scores: bool) -> dict[str, list[str]]:
    name, scale, scores = CRITERIA[key].name, CRITERIA[key].scale, comparison.selections[key].scores
    if scale == "p":
        return {"F p": [short(p, 1 if p < 0.01 else 2) for p in scores]}
    if scale == "error":
        return {name: [short(error, 5 if with_scores else 3) for error in scores]}
    behind = [_fixed(d, int(d < 99.95), 1e4) for d in comparison.differences(key)]
    weights = [percent(weight) for weight in comparison.weights(key)]
    if with_scores:
        return {name: [_fixed(score, 1, 1e9) for score in scores], "diff": behind, "wt": weights}
    return {name: [text if text in (NONE, "0.0") else f"+{text}" for text in behind], "wt": weights}


def _fixed(value: float, decimals: int, below: float) -> str:
    return f"{value:.{decimals}f}" if math.isfinite(value) and abs(value) < below else short(value, 1)


def lack_of_fit_text(test: LackOfFit) -> str:
    finding = "the shape is wrong" if test.p < SIGNIFICANCE else "none detected"
    return (
        f"Lack of fit at degree {test.degree}: F({test.numerator_df}, {test.denominator_df}) = {test.f:.4g}, "
        f"p = {test.p:.3g}: {finding}."
    )


def answers_text(comparison: Comparison, separator: str, letters: dict[str, str] | None = None) -> str:
    """A criterion that could score no degree above 0 has no answer to give."""
    judged = ((s, s.exact or any(map(math.isfinite, s.scores[1:]))) for s in comparison.selections.values())
    marks = {key: f"{letter}:" for key, letter in (letters or {}).items() if key != "f"}
    return separator.join(f"{marks.get(s.criterion, '')}{s.name} {s.degree if able else 'none'}" for s, able in judged)


def verdict_lines(comparison: Comparison) -> list[Line]:
    answers = answers_text(comparison, ", ")
    lines = [labelled("Answers", answers), said(comparison.clarity, "title")]
    return lines + ([said(lack_of_fit_text(comparison.lack_of_fit))] if comparison.lack_of_fit else [])


def comparison_lines(comparison: Comparison) -> list[Line]:
    search = comparison.recommended.search
    key = f"{_WINNER} the answer of {search}; diff: behind the best; wt: weight; {NONE} undefined"
    return [*criteria_table(comparison, True, 1), said(key, "dim"), [], *verdict_lines(comparison)]
