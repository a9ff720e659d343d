"""Streams the inspector's figures into the log once the degree, or the validation seed, has stood still."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from polyselect.lab.state import Lab

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp

STILL = 0.3  # seconds


class Announcer:
    def __init__(self, app: LabApp) -> None:
        self._app = app
        self._timer: asyncio.TimerHandle | None = None
        self._degree = self._validation = False  # what is owed to the log

    def noticed(self, before: Lab, after: Lab) -> None:
        if before.subject != after.subject:
            self.forget()
        elif before.degree != after.degree or before.validation != after.validation:
            self._degree |= before.degree != after.degree
            self._validation = True
            if self._timer:
                self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(STILL, self._app.post, self._stood_still)

    def forget(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._degree, self._validation = None, False, False

    def _stood_still(self) -> None:
        self._timer = None
        self.figures_arrived()
        self._app.redraw()

    def figures_arrived(self) -> None:
        app = self._app
        if self._validation and not self._timer and (figures := app.main.figures_for(app.lab)):
            if lines := figures.inspector * self._degree + figures.validation:
                app.log_panel.add(lines, app.lab)
            self.forget()
