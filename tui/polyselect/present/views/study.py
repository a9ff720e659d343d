"""The Study view: how often each criterion is right, by noise or shape and by n."""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import product

from polyselect.core.progress import checkpoint
from polyselect.core.simulation.studies import Study
from polyselect.lab import cached, study_grid
from polyselect.lab.state import Lab
from polyselect.present.text import study_tables
from polyselect.present.text.spans import Line, indented, said
from polyselect.present.text.subjects import study_command
from polyselect.present.views.view import (
    MEASURED_HINTS,
    Block,
    Hint,
    Outcome,
    Picture,
    Printout,
    Room,
    Target,
    View,
)

_FIRST_PICTURE, _REDRAW = 0.01, 0.12  # seconds


class StudyView(View):
    key, title, about = "study", "Study", "when selection works"
    has_table = takes_enter = compares_criteria = True

    def pictures(self, lab: Lab, room: Room) -> Iterator[Picture]:
        study = cached.running_study(study_grid.plan_of(lab))
        pause = 0.0 if study.progress else _FIRST_PICTURE
        while True:
            until = time.monotonic() + pause
            while study.progress < 1 and time.monotonic() < until:
                checkpoint(study.progress)
                study.advance()
            yield _picture(lab, study, room)
            if study.progress == 1:
                return
            pause = _REDRAW

    def blocks(self, lab: Lab) -> list[Block]:
        study = Study(study_grid.plan_of(lab)).finish()
        cells = study_grid.chosen_cells(lab, study)
        answers = [study_tables.answers_heading(cells[0], lab.sweep), *map(study_tables.answers_line, cells)]
        return [Printout(study_tables.study_lines(study), study_command(study.plan)), Printout(answers, "")]

    def heading(self, lab: Lab) -> str:
        return "Sweep" if lab.sweep else self.title

    def hints(self, lab: Lab) -> tuple[Hint, ...]:
        if not lab.recipe:
            return MEASURED_HINTS
        across = Hint("w", "Noise" if lab.sweep else "Sweep")
        return (
            Hint("arrows", "Cell"),
            Hint("space", "Load"),
            across,
            Hint("s", "Search"),
            Hint("m", "Criteria"),
            Hint("X", "Export"),
        )

    def moved(self, lab: Lab, across: int, down: int) -> Lab:
        return study_grid.with_cell_moved(lab, across, down)

    def chosen(self, lab: Lab) -> Outcome:
        message = "loaded the cell into the lab: u undoes it, 5 goes back to the study"
        return Outcome(study_grid.with_cell_loaded(lab), message, "load-cell")


def _picture(lab: Lab, study: Study, room: Room) -> Picture:
    plan = study.plan
    pad = min(7, (room.width - 52) // 10) if room.width >= 52 else -2
    cell_width, columns = 9 + 2 * pad, len(plan.noise) * len(plan.scales)
    lines: list[Line] = []
    targets = []
    for criterion in plan.criteria if room.height >= 12 else plan.criteria[:1]:
        for row, column in product(range(len(plan.n)), range(columns)):
            start = 7 + column * cell_width
            targets.append(Target(len(lines) + 1 + row, range(start, start + cell_width), {"cell": (column, row)}))
        lines += study_tables.heat_map(study, criterion, plan.noise[0] if lab.sweep else None, lab.cell, pad)
        if room.height >= 22:
            lines.append([])
    lines += _chosen_cell(lab, study, room.width, room.height - len(lines))
    unfinished = study.progress < 1
    status = f"{study.progress:.0%} done" if unfinished else f"{plan.repeats:,} runs a cell, {plan.rules.search}"
    across = "top part" if lab.sweep else "noise"
    title = [(study_tables.STUDY_KEY if pad >= 0 else "% RIGHT", "text"), (f"   across: {across}", "dim")]
    return Picture(title, [indented(line) for line in lines], status, tuple(targets), unfinished)


def _chosen_cell(lab: Lab, study: Study, width: int, height: int) -> list[Line]:
    if not (cells := study_grid.chosen_cells(lab, study)):
        return []
    lines = [said(study_tables.detection_text(study, cells[0].noise, cells[0].n))] if lab.sweep else []
    spare, heading = height - len(lines), study_tables.answers_heading(cells[0], lab.sweep)
    if spare >= 8:
        return [*lines, heading, *study_tables.answer_bars(cells, width - 2, min(spare - 2, 8))]
    if spare > 3:
        lines.append([])
    if spare > 2:
        lines.append(heading)
    return lines + [study_tables.answers_line(cell) for cell in cells]
