"""The inspector's readings go into the log once the degree, or the validation seed, has stopped changing."""

import asyncio
from collections.abc import Callable

from polyselect.app.log import Kind, Log
from polyselect.lab.state import Lab
from polyselect.present.readings import Readings

STILL = 0.3  # seconds


class Announcer:
    def __init__(self, log: Log, on_due: Callable[[], object]) -> None:
        self._log, self._on_due = log, on_due
        self._timer: asyncio.TimerHandle | None = None
        self._owes_degree = self._owes_validation = False

    def noticed(self, before: Lab, after: Lab) -> None:
        if before.subject != after.subject:
            self.forget()
        elif before.degree != after.degree or before.request.validate != after.request.validate:
            self._owes_degree |= before.degree != after.degree
            self._owes_validation = True
            if self._timer:
                self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(STILL, self._stood_still)

    def forget(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._owes_degree, self._owes_validation = None, False, False

    def offer(self, lab: Lab, readings: Readings) -> None:
        if self._owes_validation and not self._timer:
            lines = readings.inspector() + readings.validation if self._owes_degree else readings.validation
            if lines:
                self._log.add(lines, lab, Kind.READING)
            self.forget()

    def _stood_still(self) -> None:
        self._timer = None
        self._on_due()
