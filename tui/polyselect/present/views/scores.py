"""The Scores view: every criterion by degree, and the error on the fitted and on fresh data."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from polyselect.core.advice.advising import as_assumed
from polyselect.core.data.samples import Data
from polyselect.core.selection.comparison import Comparison
from polyselect.core.selection.criterion import Scale
from polyselect.core.selection.registry import CLASSIC
from polyselect.core.simulation.repeats import fresh_errors
from polyselect.lab import cached
from polyselect.lab.state import Lab
from polyselect.lab.window import Window, padded
from polyselect.present.plot.chart import Chart, Mark, by_degree
from polyselect.present.plot.grid import whole_ticks
from polyselect.present.text.numbers import short
from polyselect.present.text.score_table import comparison_lines, criteria_table
from polyselect.present.text.spans import length, said, sized
from polyselect.present.text.subjects import command
from polyselect.present.text.verdict import answers_text
from polyselect.present.views.view import (
    Block,
    Hint,
    Picture,
    Printout,
    Room,
    View,
    rows_around,
)

_STYLES = (("fit", "solid"), ("truth", "dotted"), ("fresh", "dashed"), ("points", "dashed"), ("baseline", "dashed"))
_ERROR_DECADES = 2  # above the larger of degree 0's error and the best: wild fits run off the top
_ROOM_FOR_ALL = 45  # columns of the chart


class ScoresView(View):
    key, title, about = "scores", "Scores", "all criteria, and the U curve"
    has_table = True

    def pictures(self, lab: Lab, room: Room) -> Iterator[Picture]:
        comparison = cached.comparison_of(lab)
        for with_scores, gap in ((True, 2), (True, 1), (False, 2), (False, 1)):  # the roomiest that fits, or the last
            table = criteria_table(comparison, with_scores, gap)
            if length(table[0]) <= room.width:
                break
        table_height = min(len(table), max(4, room.height * 9 // 20))
        half = Room(room.width // 2, max(3, room.height - table_height - 1), room.ascii_only)
        shown = CLASSIC if half.width < _ROOM_FOR_ALL else _distinct_criteria(comparison)
        charts = scores_chart(comparison, shown), errors_chart(as_assumed(lab.data()), len(table) - 2)
        sides = [[half.legend(chart), *half._replace(width=half.width - 1).draw(chart)[0]] for chart in charts]
        lines = [[*sized(left, half.width), *right] for left, right in zip(*sides, strict=True)]
        rows, targets = rows_around(table, lab.degree_in_use, len(lines), table_height, room.width)
        title = [
            *sized(said("Score behind the best "), half.width - 2, ("─", "border")),
            (" Mean squared error", "text"),
        ]
        yield Picture(title, lines + rows, f"* {answers_text(comparison, '  ', with_letters=True)}", targets)

    def blocks(self, lab: Lab) -> list[Block]:
        comparison = cached.comparison_of(lab)
        options = "--compare", "--criterion", comparison.recommended.criterion, "--search", lab.search_in_use
        scores = scores_chart(comparison, _distinct_criteria(comparison))
        errors = errors_chart(as_assumed(lab.data()), min(int(scores.window.right), lab.data().max_degree))
        return [scores, errors, Printout(comparison_lines(comparison), command(lab, "select", *options))]

    def heading(self, lab: Lab) -> str:
        return self.title

    def hints(self, lab: Lab) -> tuple[Hint, ...]:
        return (
            Hint("arrows", "Degree"),
            Hint("s", "Search"),
            Hint("E", "Known/estimated noise"),
            Hint("m", "Criteria"),
            Hint("n", "Note"),
        )


def _with_distances(comparison: Comparison) -> list[str]:
    return [key for key, selection in comparison.selections.items() if selection.rule.scale is not Scale.P_VALUE]


def _distinct_criteria(comparison: Comparison) -> tuple[str, ...]:
    """Those that can be drawn, without one that would hide another, as AICc does AIC when the noise is known."""
    by_scores: dict[bytes, str] = {}
    for key in _with_distances(comparison):
        by_scores.setdefault(comparison.selections[key].scores.tobytes(), key)
    return tuple(by_scores.values())


def scores_chart(comparison: Comparison, criteria: tuple[str, ...]) -> Chart:
    """Each score's distance behind the best, on an axis that is linear near 0 and logarithmic far from it."""
    selections, styles = comparison.selections, dict(zip(_with_distances(comparison), cycle(_STYLES)))
    heights = {key: np.log10(1 + comparison.differences(key) / 2) for key in criteria}
    layers = tuple(by_degree(selections[key].rule.name, *styles[key], heights[key]) for key in criteria)
    marks = []
    for key, selection in selections.items():
        role, height = (styles[key][0], heights[key][selection.degree]) if key in criteria else ("text", 0.0)
        marks.append(Mark(selection.rule.letter, role, selection.degree, float(np.nan_to_num(height))))
    top = max(float(np.fmax.reduce(np.concatenate([heights[key] for key in criteria]), initial=1.0)), 1.0)
    levels = [0, 2, *(10.0**power for power in range(1, min(300, math.ceil(top) + 1), math.ceil(top / 4)))]
    y_marks = tuple((math.log10(1 + level / 2), short(level, 4)) for level in levels)
    last = max(1, *(len(selection.scores) - 1 for selection in selections.values()))
    return Chart(
        Window(0, last, 0, top), layers, "degree", "behind the best", y_marks=y_marks, whole_x=True, marks=tuple(marks)
    )


def errors_chart(data: Data, top: int) -> Chart:
    """The error on the fitted data can only fall; on fresh data it makes a U."""
    if data.recipe:
        label, fresh = "fresh", fresh_errors(data, top)
    else:
        label, fresh = "left out", data.ladder(top).loo_mse[: top + 1]
    training = data.rss(top) / data.n
    with np.errstate(all="ignore"):
        logs = np.log10(np.where(training > 0, [training, fresh], np.nan))
    known = logs[np.isfinite(logs)] if np.isfinite(logs).any() else np.zeros(1)
    low, high = float(known.min()), min(float(known.max()), float(known[0]) + _ERROR_DECADES)
    low, high = padded(min(low, math.floor(high - 0.5)), max(high, math.ceil(low)))
    y_marks = tuple((power, short(10.0 ** max(-300, min(power, 300)), 4)) for power, _ in whole_ticks(low, high, 5))
    layers = (by_degree("training", "data", "dotted", logs[0]), by_degree(label, "fresh", "solid", logs[1]))
    return Chart(
        Window(0, max(1, top), low, high), layers, "degree", "mean squared error", y_marks=y_marks, whole_x=True
    )
