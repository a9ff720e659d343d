"""The Study view shows how often each criterion is right, by noise or shape and by n."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from polyselect.core.analysis.criteria import CRITERIA
from polyselect.core.progress import checkpoint
from polyselect.core.simulation.studies import Study
from polyselect.lab import cached, study_grid
from polyselect.lab.state import Lab
from polyselect.present.text import study_tables
from polyselect.present.text.commands import study_command
from polyselect.present.text.simulations import ratio_text
from polyselect.present.text.spans import Line, abreast, indented, line_of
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
    read_out,
)

_FIRST_PICTURE, _REDRAW = 0.01, 0.12  # seconds
_RATES, _RATIOS = "right degree", "error ratio"
_TALL = 28  # rows, from which cells are three tall


class StudyView(View):
    key, title, about = "study", "Study", "when selection works"
    terms = ("Study", "Error ratio", "Sweep")
    needs_truth = True
    takes_enter = compares_criteria = True

    def next_part(self, lab: Lab, room: Room) -> str | None:
        if lab.empty or not lab.recipe or lab.recipe.truth.degree is None:
            return None
        return _RATES if _is_scored(lab) else _RATIOS

    def pictures(self, lab: Lab, room: Room) -> Iterator[Picture]:
        study = cached.running_study(study_grid.plan_of(lab, _is_scored(lab)))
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
            Hint("C", "Grid"),
            Hint("s", "Search"),
            Hint("m", "Criteria"),
            Hint("X", "Export"),
        )

    def moved(self, lab: Lab, across: int, down: int) -> Lab:
        return study_grid.with_cell_moved(lab, across, down)

    def chosen(self, lab: Lab) -> Outcome:
        message = "loaded the cell into the lab: u undoes it, 5 goes back to the study"
        return Outcome(study_grid.with_cell_loaded(lab), message, "load-cell")


def _is_scored(lab: Lab) -> bool:
    """Return whether to show the error ratio, which is all that can be shown where no degree is right."""
    return lab.picture == _RATIOS or lab.require_recipe("a study").truth.degree is None


def _picture(lab: Lab, study: Study, room: Room) -> Picture:
    """Draw a table for each criterion, with one figure a cell, and under it the details of the chosen cell."""
    plan, cells = study.plan, study_grid.chosen_cells(lab, study)
    each = room.width // len(plan.criteria)
    cell_width = min(12, (each - study_tables.MARGIN - 2) // len(plan.noise) // len(plan.scales))
    columns: list[list[Line]] = []
    targets = []
    tall = 3 if room.height >= _TALL else 1
    under = 1 + tall * len(plan.n)
    for index, criterion in enumerate(plan.criteria):
        lines = study_tables.rate_map(study, criterion, study_grid.with_cell_moved(lab, 0, 0).cell, cell_width, tall)
        for row, column in product(range(under - 1), range(len(plan.noise) * len(plan.scales))):
            start = index * each + 1 + study_tables.MARGIN + column * cell_width
            targets.append(
                Target(1 + row, range(start, start + cell_width), partial(replace, cell=(column, row // tall)))
            )
        if cell := next((cell for cell in cells if cell.criterion == criterion), None):
            ratio = [line_of(ratio_text(cell.error_ratio, brief=True))] if plan.scored and cell.error_ratio else []
            spare = room.height - len(lines) - len(ratio) - 2
            lines += [[], *ratio, *study_tables.answer_bars(cell, each - 3, spare, lab.secret)]
        columns.append([indented(line) for line in lines])
    rows = abreast(columns, each)
    if cells:
        rows[under : under + 1] = [[], indented(study_tables.answers_heading(cells[0], lab.sweep))]
        if lab.sweep:
            lead = "At n {n}, the least size that is noticed 4 times in 5"
            detection = study_tables.detection_text(study, cells[0].noise, cells[0].n, lead)
            rows[under] = indented(line_of(detection, "dim"))
    unfinished = study.progress < 1
    status = f"{study.progress:.0%} done" if unfinished else f"{min(cell.repeats for cell in cells):,} experiments"
    figure = "Test error over that of the best degree" if plan.scored else "How often the true degree is found"
    title = [(figure, "text"), (f"  across: {'top part' if lab.sweep else 'noise'}", "dim")]

    def describe() -> str:
        said = [study_tables.answers_heading(cell, lab.sweep) for cell in cells[:1]]
        ratios = []
        for cell in cells:
            name = CRITERIA[cell.criterion].name
            if lab.secret and cell.correct is not None:
                said.append(line_of(f"{name} is right in {cell.correct:.0%}"))
            else:
                said.append(study_tables.answers_line(cell))
            if plan.scored and cell.error_ratio:
                ratios.append(line_of(f"{name} {ratio_text(cell.error_ratio)}"))
        return read_out(f"{figure}, by n and {'top part' if lab.sweep else 'noise'}. The chosen cell", [*said, *ratios])

    return Picture(title, rows, status, tuple(targets), unfinished, describe)
