"""What lessons and the game share: they borrow the lab, show a banner, and give the student's work back."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from polyselect.app.panels.panel import rule
from polyselect.core.checks import InputError
from polyselect.files.store import preferences
from polyselect.lab.history import History
from polyselect.lab.state import Lab
from polyselect.present.text.spans import Line, said, with_keys, wrapped

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp

_ROWS = 3  # of text, at least, so that the plot does not jump from step to step


class Guide(ABC):
    def __init__(self, app: LabApp) -> None:
        self.app = app
        if app.guide:
            app.guide.leave()
        if app.run_in_progress:
            app.run_in_progress.stop("stopped")
        self._own_work = app.history
        self.done = False  # whether the banner says that enter goes on
        app.guide = self

    def set_scene(self, lab: Lab) -> None:
        app = self.app
        app.enter("canvas")
        app.tasks.cancel()
        if lab.subject != app.lab.subject:
            app.log_panel.turn_page()  # old verdicts would read as this scene's
        app.restore(History(lab))
        app.announcer.forget()

    def leave(self) -> None:
        self.app.guide = None
        self.set_scene(self._own_work.lab)
        self.app.restore(self._own_work)

    def remember(self, changes: dict[str, int]) -> None:
        try:
            preferences.remember(changes)
        except InputError as error:
            self.app.say(f"your progress is not being saved: {error}", "error")

    @staticmethod
    def banner(title: str, status: Line, text: str, width: int) -> list[Line]:
        rows = [[(" ", "text"), *line] for line in wrapped(with_keys(text), width - 2)]
        heading = rule(said(title, "title"), status, width, "points")
        if status and status[0] not in heading:  # the title has crowded it out, and it matters more
            heading = rule([], status, width, "points")
        return [heading, *rows, *[[]] * (_ROWS * 80 // max(80, width) - len(rows))]

    @abstractmethod
    def lines(self, width: int) -> list[Line]: ...

    @abstractmethod
    def go_on(self) -> bool:
        """Enter was pressed; False if it means nothing here."""

    @abstractmethod
    def step(self, step: int) -> None: ...

    @property
    def question(self) -> str:
        """What a note taken now would be answering."""
        return ""

    def noticed(self, deed: str) -> None:  # noqa: B027 - optional
        """The student did something."""


def recalled() -> dict[str, int]:
    """What is remembered, or nothing if the file cannot be read: the launch has already said so."""
    try:
        return preferences.recall()
    except InputError:
        return {}
