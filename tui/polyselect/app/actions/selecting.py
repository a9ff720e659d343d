"""Running a selection into the log, a line at a time, while the canvas shows each candidate."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from polyselect.app.actions.viewing import with_data
from polyselect.core.selection.choosing import Selection
from polyselect.core.selection.comparison import clarity, lack_of_fit
from polyselect.lab import cached as analyses
from polyselect.lab.state import Lab
from polyselect.present.text.fit_summary import closing_lines, step_lines
from polyselect.present.text.score_table import lack_of_fit_text, verdict_lines
from polyselect.present.text.spans import Line, said

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp

PAUSE = 0.35  # seconds on each candidate
_LONGEST_RUN = 3.0


def select(app: LabApp, criterion: str) -> None:
    if app.run_in_progress:
        app.run_in_progress.skip()
    lab = with_data(app)
    lab = replace(lab, criterion=criterion, view=lab.view if lab.view == "residuals" else "fit")
    app.change(lab)

    def job() -> tuple[Selection, list[Line]]:
        selection = lab.select()
        remarks = [] if lab.recipe else [clarity(selection)]
        if not lab.recipe and (test := lack_of_fit(lab.data(), selection.degree)):
            remarks.append(lack_of_fit_text(test))
        return selection, [said(text) for text in remarks] + [said(note, "warning") for note in selection.notes]

    def start(result: tuple[Selection, list[Line]]) -> None:
        if _question(app.lab) == _question(lab):
            Run(app, *result)

    app.work("Selecting", job, start)


def summarise(app: LabApp) -> None:
    """Every criterion's answer at once."""
    lab = with_data(app)

    def job() -> list[Line]:
        comparison = analyses.comparison_of(lab)
        return verdict_lines(comparison) + [said(note, "warning") for note in comparison.recommended.notes]

    app.work("Comparing the criteria", job, partial(app.log_panel.add, about=lab))


def _question(lab: Lab) -> tuple[object, ...]:
    return lab.subject, lab.search_in_use


class Run:
    def __init__(self, app: LabApp, selection: Selection, remarks: list[Line]) -> None:
        self._app, self._selection, self._remarks, self._lab = app, selection, remarks, app.lab
        self._lines = step_lines(selection)
        self._shown, self._degree = 0, app.lab.degree
        self._timer: asyncio.TimerHandle | None = None
        app.run_in_progress = self
        self._step()

    def noticed(self, lab: Lab) -> None:
        """An edit ends the run, so that its lines never describe data that is no longer shown."""
        if _question(lab) != _question(self._lab):
            self.stop("stopped: the data or the rules changed")
        elif lab.degree != self._degree:
            self.stop("stopped")

    def stop(self, why: str) -> None:
        self._end([said(f"{self._selection.name} {why}", "dim")])

    def skip(self) -> None:
        self._end(self._lines[self._shown :] + closing_lines(self._selection) + self._remarks)
        self._show(self._selection.degree)
        self._app.did(self._selection.criterion)

    def _end(self, lines: list[Line]) -> None:
        if self._timer:
            self._timer.cancel()
        self._app.run_in_progress = None
        self._app.log_panel.add(lines, self._lab)
        self._app.redraw()

    def _step(self) -> None:
        app = self._app
        if app.run_in_progress is not self:
            return
        if self._shown == len(self._lines):
            self.skip()
            return
        app.log_panel.add([self._lines[self._shown]], self._lab)
        self._show(self._shown)
        self._shown += 1
        pause = min(PAUSE, _LONGEST_RUN / len(self._lines))
        self._timer = asyncio.get_running_loop().call_later(pause, app.post, self._step)

    def _show(self, degree: int) -> None:
        self._degree = degree
        self._app.change(replace(self._app.lab, degree=degree))
        self._app.announcer.forget()  # the trace already tells of each degree
        self._app.redraw()
