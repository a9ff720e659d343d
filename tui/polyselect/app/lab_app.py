"""The app: it holds the one state, replaces it when asked, and sends keys to whatever has the focus."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from rich.style import Style
from textual import events
from textual.app import App, SystemCommand
from textual.driver import Driver
from textual.screen import Screen
from textual.widget import AwaitMount

from polyselect.app import keys
from polyselect.app.actions import sessions
from polyselect.app.announcer import Announcer
from polyselect.app.fields import FIELDS, editable
from polyselect.app.lab_screen import LabScreen
from polyselect.app.lanes import Lane
from polyselect.app.panels.canvas import Canvas
from polyselect.app.panels.log import Log
from polyselect.app.panels.panel import Panel
from polyselect.app.terminal.differ import CLEAR
from polyselect.app.terminal.driver import SshDriver
from polyselect.app.terminal.lifeline import Lifeline
from polyselect.app.themes import themes
from polyselect.core.checks import InputError
from polyselect.files.store.autosave import Autosave
from polyselect.lab.history import History
from polyselect.lab.lesson import Lesson
from polyselect.lab.state import Lab
from polyselect.present.palettes import palette
from polyselect.present.text.spans import Line, said, sentence

if TYPE_CHECKING:
    from polyselect.app.actions.selecting import Run
    from polyselect.app.guides.guide import Guide

T = TypeVar("T")
Fail = Callable[[str], None]

_WRITE_PATIENCE = 1.0  # seconds


class Start(NamedTuple):
    lab: Lab | None = None  # opened over the resumed work
    lesson: Lesson | None = None
    ascii_only: bool = False


class LabApp(App[None]):
    TITLE = "polyselect"
    CSS_PATH = "lab.tcss"
    ALLOW_SELECT = False

    def __init__(self, start: Start = Start()) -> None:  # noqa: B008 - immutable
        self.ascii_only, self._start = start.ascii_only, start
        super().__init__(ansi_color=True)
        self.animation_level = "none"
        self.colours = 0 if self.no_color else 256 if self.console.color_system in ("256", "truecolor") else 16
        for theme in themes(self.colours):
            self.register_theme(theme)
        self.theme = "dark"
        self.history = History(Lab())
        self.zone = "canvas"  # or "log", or the name of a field
        self.message: Line = []  # in the footer until the next key
        self.draft_remark = ""  # typed for a note that was then cancelled
        self.shelved: Lab | None = None  # the unsaved work last set aside
        self.guide: Guide | None = None
        self.run_in_progress: Run | None = None
        self.unsaved_problem: str | None = None
        self.autosave = Autosave(lambda problem: self.post(partial(sessions.autosave_reported, self, problem)))
        self.lifeline = Lifeline(self.autosave.flush, lambda status: self.post(partial(self.exit, None, status)))
        self.announcer = Announcer(self)
        self.tasks, self.writes = Lane(self.post, self.redraw), Lane(self.post, self.redraw)
        self.main = LabScreen(self)
        self.canvas: Canvas = self.main.canvas
        self.log_panel: Log = self.main.log_panel
        self._undo_step: object = None
        self._redraw_due = False
        self._opening: AwaitMount | None = None

    def get_driver_class(self) -> type[Driver]:
        return SshDriver

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def on_mount(self) -> None:
        if not self.is_headless:
            self.lifeline.watch_signals()
        with self.responding():
            sessions.begin(self, self._start)
        self._start = Start()
        self._draw()

    def on_unmount(self) -> None:
        self.unsaved_problem = self.autosave.close()
        self.writes.close(cancel=False)
        self.tasks.close()
        self.main.painter.close()

    # The state

    @property
    def lab(self) -> Lab:
        return self.history.lab

    def change(self, lab: Lab, undo_step: object = None) -> None:
        """Replace the state. Changes in a row with the same `undo_step` are undone together; None adds no step."""
        if lab != self.lab:
            fresh_step = undo_step is not None and undo_step is not self._undo_step
            step = undo_step or self._undo_step
            self.restore(self.history.advanced(lab) if fresh_step else self.history.amended(lab))
            self._undo_step = step

    def restore(self, history: History) -> None:
        before, self.history, self._undo_step = self.lab, history, None
        lab = history.lab
        self.announcer.noticed(before, lab)
        if self.run_in_progress:
            self.run_in_progress.noticed(lab)
        if self.canvas.grab and (lab.view != "fit" or self.canvas.grab.point not in lab.points):
            self.canvas.grab = None
        if self.zone in FIELDS and self.zone not in editable(lab):
            self.enter("canvas")
        if not self.guide:
            self.autosave.note(history)
        self.did(f"degree {lab.degree}")

    def did(self, deed: str) -> None:
        """Tell a lesson what the student just did."""
        if self.guide:
            self.guide.noticed(deed)
        self.redraw()

    def enter(self, zone: str) -> None:
        self.main.side.start_visit()
        self.zone = zone

    # Showing things

    @property
    def palette(self) -> dict[str, Style]:
        return palette(self.theme == "dark", self.colours)

    def say(self, text: str, role: str = "warning") -> None:
        self.message = said(sentence(text), role)
        self.redraw()

    def redraw(self) -> None:
        """Draw once, after the keys that are already waiting."""
        if not self._redraw_due:
            self._redraw_due = True
            self.post(self._draw)

    def _draw(self) -> None:
        self._redraw_due = False
        if self.is_running and self.screen_stack:
            self.main.draw()

    def repaint(self) -> None:
        """Send the whole screen again, whatever the terminal may have done to it."""
        if self._driver and not self.is_headless:
            self._driver.write(CLEAR)
        for panel in self.main.query(Panel):
            panel.repaint()

    def open_dialog(self, dialog: Screen[Any]) -> None:
        self.canvas.grab = None
        self._opening = self.push_screen(dialog)

    # Doing things

    def post(self, function: Callable[[], object]) -> None:
        """Run `function` on the app's thread. Any thread may call this."""
        with suppress(RuntimeError):  # the loop has closed
            self.call_later(function)

    @contextmanager
    def responding(self) -> Iterator[None]:
        """Around each thing that the user does: bad input becomes a message, and the screen is brought up to date."""
        self.message = []
        with self.explaining():
            yield

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.say(str(error), "error")
        self.redraw()

    def work(self, name: str, job: Callable[[], T], then: Callable[[T], object], fail: Fail | None = None) -> None:
        """Run `job` in the background, with progress and Escape to cancel, and pass its result to `then`."""
        if self.run_in_progress:
            self.run_in_progress.stop("stopped")
        self._start_on(self.tasks, name, job, then, fail)

    def write(self, name: str, job: Callable[[], T], then: Callable[[T], object]) -> None:
        """The same for saving something. Only Escape cancels it: later work does not, and quitting waits for it."""
        if not self.writes.finish(_WRITE_PATIENCE):
            raise InputError("something else is still being written: try again when it is done")
        self._start_on(self.writes, name, job, then, None)

    def _start_on(
        self, lane: Lane, name: str, job: Callable[[], T], then: Callable[[T], object], fail: Fail | None
    ) -> None:
        def deliver(result: T) -> None:
            with self.explaining():
                then(result)

        lane.name = name
        lane.start(lambda: [job()], deliver, fail or partial(self.say, role="error"))

    @property
    def busy_lane(self) -> Lane | None:
        return next((lane for lane in (self.tasks, self.writes) if lane.progress is not None), None)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        return keys.palette_entries(self)

    async def on_event(self, event: events.Event) -> None:
        """Keys are handled here, one at a time, so that typing ahead over a slow link keeps its order."""
        if isinstance(event, events.Resize):
            await super().on_event(event)
            self.post(self.repaint)
            self.redraw()
        elif not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        else:
            if self._opening is not None:
                opening, self._opening = self._opening, None
                await opening
            if self.screen is self.main:
                self.main.measure()
                with self.responding():
                    keys.dispatch(self, event)
            else:
                await super().on_event(event)
                await self._caught_up()

    async def _caught_up(self) -> None:
        """Wait until the focused widget has handled what it was sent."""
        handled = asyncio.Event()
        if self.focused and self.focused.call_later(handled.set):
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(handled.wait(), 0.1)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if hasattr(event.widget, "cursor_blink"):
            event.widget.cursor_blink = False  # blinking sends bytes while idle
