"""The five views, laid out for a panel of a given size."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import NamedTuple

from polyselect.core.checks import InputError
from polyselect.core.progress import checkpoint
from polyselect.core.simulation.studies import Study
from polyselect.lab import cached as analyses
from polyselect.lab.state import Lab
from polyselect.present.plot.chart import Chart
from polyselect.present.plot.raster import Plot, draw, legend
from polyselect.present.text import simulations
from polyselect.present.text.score_table import answers_text, criteria_table
from polyselect.present.text.spans import Line, length, restyled, said, sentence, sized, with_keys, wrapped
from polyselect.present.views import charts

_STUDY_REDRAW = 0.12  # seconds


class Target(NamedTuple):
    """A stretch of a line that a click chooses: a degree or a study cell."""

    row: int
    columns: range
    choice: int | tuple[int, int]


class Picture(NamedTuple):
    title: Line
    lines: list[Line]
    status: str = ""
    targets: tuple[Target, ...] = ()


class Room(NamedTuple):
    width: int
    height: int
    ascii_only: bool

    def draw(self, chart: Chart) -> Plot:
        return draw(chart, *self)

    def legend(self, chart: Chart) -> Line:
        roomy = legend(chart, self.ascii_only)
        return roomy if length(roomy) <= self.width - 2 else legend(chart, self.ascii_only, " ")


def pictures(lab: Lab, room: Room) -> Iterator[Picture]:
    """The current view. A study gives one picture after another as it fills in."""
    try:
        if lab.view != "fit" and lab.empty:
            raise InputError("There is no data yet. Press 1 and place a point.")
        if lab.view == "study":
            yield from _study(lab, room)
        else:
            yield {"fit": _fit, "residuals": _residuals, "scores": _scores, "repeats": _repeats}[lab.view](lab, room)
    except InputError as error:
        yield notice(lab, str(error), room)


def notice(lab: Lab, text: str, room: Room) -> Picture:
    """In place of a view that cannot be shown."""
    lines = wrapped(said(sentence(text), "warning"), room.width - 8)
    return Picture(said(lab.view.title()), [[]] * (room.height // 3) + [[("    ", "text"), *line] for line in lines])


def _fit(lab: Lab, room: Room) -> Picture:
    chart = charts.fit_chart(lab)
    plot = room.draw(chart)
    title = with_keys("No points: move the cursor and press `space`") if lab.empty else room.legend(chart)
    outside = plot.hidden > lab.n // 50  # a few stragglers of a large sample are no reason to refit
    return Picture(title, plot.lines, f"{plot.hidden:,} off the plot: f shows all" if outside else "")


def _residuals(lab: Lab, room: Room) -> Picture:
    chart = charts.residuals_chart(lab)
    return Picture(room.legend(chart), room.draw(chart).lines, "a pattern means the degree is too low")


def _around(table: list[Line], degree: int, top: int, height: int, width: int) -> tuple[list[Line], list[Target]]:
    """The heading and the rows near `degree`, which is highlighted."""
    heading, *rows = table
    first = max(0, min(degree - (height - 1) // 2, len(rows) - height + 1))
    visible = range(first, min(len(rows), first + height - 1))
    indent = said(" " * max(0, (width - length(heading)) // 2))
    lines = [indent + (restyled(rows[d], "chosen") if d == degree else rows[d]) for d in visible]
    return [indent + heading, *lines], [Target(top + 1 + d - first, range(width), d) for d in visible]


def _scores(lab: Lab, room: Room) -> Picture:
    comparison, data = analyses.comparison_of(lab), lab.data()
    for with_scores, gap in ((True, 2), (True, 1), (False, 2), (False, 1)):  # the roomiest that fits, or the last
        table = criteria_table(comparison, with_scores, gap)
        if length(table[0]) <= room.width:
            break
    table_height = min(len(table), max(4, room.height * 9 // 20))
    half = Room(room.width // 2, max(3, room.height - table_height - 1), room.ascii_only)
    shown = (
        ("aic", "bic")
        if half.width < 45
        else ("aic", "bic", "loo")
        if data.known_noise
        else ("aic", "bic", "aicc", "loo")
    )
    left, right = charts.scores_chart(comparison, shown), charts.errors_chart(data, len(table) - 2)
    sides = [[half.legend(chart), *half._replace(width=half.width - 1).draw(chart).lines] for chart in (left, right)]
    lines = [[*sized(a, half.width), *b] for a, b in zip(*sides, strict=True)]
    rows, targets = _around(table, lab.degree_in_use, len(lines), table_height, room.width)
    title = [*sized(said("Score behind the best "), half.width - 2, ("─", "border")), (" Mean squared error", "text")]
    answers = answers_text(comparison, "  ", charts.LETTERS)
    return Picture(title, lines + rows, f"* {answers}", targets=tuple(targets))


def _repeats(lab: Lab, room: Room) -> Picture:
    repeats = analyses.repeats_of(lab)
    degree = lab.degree_in_use
    roomy = simulations.repeats_table(repeats, 4)
    table = roomy if length(roomy[0]) <= room.width else simulations.repeats_table(repeats, 1)
    table_height = min(len(table), max(4, room.height // 3 + 1))
    chart = charts.repeats_chart(lab, repeats, degree, max(8, room.height // 2))
    lines = room._replace(height=max(3, room.height - table_height)).draw(chart).lines
    rows, targets = _around(table, degree, len(lines), table_height, room.width)
    usual = f"error on new data, from {repeats.count} fits"
    status = simulations.UNSTABLE if repeats.degrees[degree].unstable else usual
    return Picture(room.legend(chart), lines + rows, status, targets=tuple(targets))


def _study(lab: Lab, room: Room) -> Iterator[Picture]:
    analyses.require_truth(lab, "A study draws")
    study = analyses.running_study(lab.study_plan())
    pause = 0.0 if study.progress else 0.01
    while True:
        until = time.monotonic() + pause
        while study.progress < 1 and time.monotonic() < until:
            checkpoint(study.progress)
            study.advance()
        yield study_picture(lab, study, room)
        if study.progress == 1:
            return
        pause = _STUDY_REDRAW


def study_picture(lab: Lab, study: Study, room: Room) -> Picture:
    plan, (noise, n, scale) = study.plan, lab.study_cell()
    pad = min(7, (room.width - 52) // 10) if room.width >= 52 else -2
    cell_width, roomy = 9 + 2 * pad, room.height >= 22
    lines: list[Line] = []
    targets = []
    for criterion in plan.criteria[: 1 if room.height < 12 else None]:
        for row, column in ((r, c) for r in range(len(plan.n)) for c in range(len(plan.noise) * len(plan.scales))):
            start = 7 + column * cell_width
            targets.append(Target(len(lines) + 1 + row, range(start, start + cell_width), (column, row)))
        lines += simulations.heat_map(study, criterion, noise if lab.sweep else None, lab.cell, pad) + [[]] * roomy
    cells = [cell for cell in study.cells if (cell.noise, cell.n, cell.scale) == (noise, n, scale)]
    details = [said(simulations.detection_text(study, noise, n))] if lab.sweep and cells else []
    if cells:
        spare = room.height - len(lines) - len(details)
        heading = [simulations.answers_heading(cells[0], lab.sweep)] * (spare > 2)
        if spare >= 8:
            details += heading + simulations.answer_bars(cells, room.width - 2, min(spare - 2, 8))
        else:
            details += [[]] * (spare > 3) + heading + [simulations.answers_line(cell) for cell in cells]
    across = "top part" if lab.sweep else "noise"
    status = (
        f"{plan.repeats:,} runs a cell, {plan.rules.search}" if study.progress == 1 else f"{study.progress:.0%} done"
    )
    title = [(simulations.STUDY_KEY if pad >= 0 else "% RIGHT", "text"), (f"   across: {across}", "dim")]
    return Picture(title, [[(" ", "text"), *line] for line in lines + details], status, targets=tuple(targets))
