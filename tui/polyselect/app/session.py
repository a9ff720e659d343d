"""What actions work on: the state with its history, the modes, the log and the cursor. The screen shows it."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from textual.app import App
from textual.message import Message
from textual.message_pump import MessagePump

from polyselect.app.announcer import Announcer
from polyselect.app.cursor import Cursor, placement
from polyselect.app.log import Log
from polyselect.app.mode import Mode
from polyselect.app.tasks import Tasks
from polyselect.core.checks import InputError
from polyselect.files.store.autosave import Autosave
from polyselect.files.store.background_writer import BackgroundWriter
from polyselect.files.store.drafts import Drafts
from polyselect.lab.history import History
from polyselect.lab.state import Lab
from polyselect.present.plot.grid import Grid
from polyselect.present.text.spans import Line, line_of, sentence, with_keys
from polyselect.present.views.view import Room
lazy from polyselect.app.class_link import ClassLink

LOCKED = "make your prediction first: press enter"


class Session:
    class Changed(Message, bubble=False):
        """Something that the screen shows is out of date."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Session.Changed)

    @dataclass
    class FocusWanted(Message, bubble=False):
        field: str | None  # None for the canvas

    def __init__(self, app: App[Any], screen: MessagePump, ascii_only: bool) -> None:
        self._screen = screen
        self.history = History(Lab())
        self.modes: list[Mode] = []
        self.log, self.cursor = Log(), Cursor()
        self.estimates: dict[str, object] = {}  # the latest of each kind that was asked of this data, for exports
        self.room = Room(80, 15, ascii_only)
        self.full_screen = False
        self.is_in_a_field = False
        self.redraw_follows = False  # so there is no need to ask for one
        self.message: Line = []  # in the footer until the next key
        self.shelved: Lab | None = None  # the unsaved work last set aside
        self.unsaved_problem: str | None = None
        self.announcer = Announcer(self.log, self.redraw)
        self.writer = BackgroundWriter(lambda problem: screen.call_later(self._saving_changed, problem))
        self.autosave, self.drafts = Autosave(self.writer), Drafts(self.writer)
        self.tasks = Tasks(app, self.drafts, self.redraw)
        self.classroom: ClassLink | None = None
        self.way_back: Action | None = None  # to a lesson that was left for a moment
        self._undo_step: object = None

    @property
    def lab(self) -> Lab:
        return self.history.lab

    @property
    def grid(self) -> Grid:
        return placement(self.lab.window, self.lab.request.log, self.room)[0]

    @property
    def cursor_cell(self) -> tuple[int, int]:
        return self.cursor.cell(self.grid)

    @cursor_cell.setter
    def cursor_cell(self, cell: tuple[int, int]) -> None:
        self.cursor.move_to(cell, self.grid)

    @property
    def borrowed(self) -> bool:
        return any(mode.borrows_lab for mode in self.modes)

    @property
    def is_locked(self) -> bool:
        return any(mode.locks for mode in self.modes)

    def change(self, lab: Lab, undo_step: object = None) -> None:
        """Replace the state. Changes in a row with the same `undo_step` are undone together; None adds no step."""
        if lab != self.lab:
            if lab.samples:
                lab.model()  # a state that cannot be fitted is refused here, before it is shown or saved
            fresh_step = undo_step is not None and undo_step is not self._undo_step
            step = undo_step or self._undo_step
            self.restore(self.history.advanced(lab) if fresh_step else self.history.amended(lab))
            self._undo_step = step

    def edit(self, lab: Lab) -> None:
        """Replace the state, as one undo step."""
        self.change(lab, object())

    def restore(self, history: History) -> None:
        before, self.history, self._undo_step = self.lab, history, None
        if before.subject != self.lab.subject or before.view != self.lab.view:
            self.log.trace = []
        if _source(before) != _source(self.lab):
            self.estimates = {}
        self.announcer.noticed(before, self.lab)
        self.tell_modes(lambda mode: mode.changed(self.lab))
        if not self.borrowed:
            self.autosave.note(self.history)
        self.did(f"degree {self.lab.degree}")

    def did(self, deed: str) -> None:
        self.tell_modes(lambda mode: mode.noticed(deed))
        self.redraw()

    def offer(self, key: Callable[[Mode], bool]) -> bool:
        """Offer a key to the modes, latest first, and return whether one took it."""
        return any(key(mode) for mode in self.modes[::-1])

    def tell_modes(self, news: Callable[[Mode], object]) -> None:
        for mode in self.modes[::-1]:
            if mode in self.modes:  # it may have ended meanwhile
                news(mode)

    def wind_up(self) -> None:
        self.tell_modes(lambda mode: mode.wind_up())

    def say(self, text: str, role: str = "text") -> None:
        self.message = line_of(sentence(text), role)
        self.redraw()

    def announce(self, text: str, role: str) -> None:
        """Put news in the log, where no key takes it away. Any thread may call this."""
        self._screen.call_later(self.log.add, [with_keys(text, role)])
        self.redraw()

    def finish_writing(self) -> None:
        """Finish all pending writes before the process ends. Any thread may call this."""
        self.tasks.wait_for_writes()
        self.unsaved_problem = self.writer.close()
        if self.classroom:
            self.classroom.close()

    def redraw(self) -> None:
        if not self.redraw_follows:
            self._screen.post_message(self.Changed())

    def focus(self, field: str | None = None) -> None:
        self._screen.post_message(self.FocusWanted(field))

    def perform(self, action: Callable[[Session], object]) -> None:
        """Do what the user asked. Bad input becomes a message."""
        with self._explaining():
            if isinstance(result := action(self), Awaitable):
                self.wind_up()
                self.tasks.start(self._explained(result))

    async def _explained(self, action: Awaitable[object]) -> None:
        with self._explaining():
            await action

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.say(str(error), "error")
        finally:
            self.redraw()

    def _saving_changed(self, problem: str | None) -> None:
        self.unsaved_problem = problem
        if problem:
            self.log.add(
                [line_of(f"Your work is not being saved: {problem}. Saving is tried again by itself.", "error")]
            )
        else:
            self.log.add([line_of("Saving works again.", "better")])
        self.redraw()


def _source(lab: Lab) -> tuple[object, ...]:
    return lab.name, lab.samples and (lab.samples.n, lab.samples.x_range)


Action = Callable[[Session], object]
