"""Asking for a line of text, and asking yes or no."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import ClassVar, TypeVar

from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Input, Static

from polyselect.app.dialogs.dialog import Dialog
from polyselect.core.checks import InputError
from polyselect.present.text.spans import said, sentence, width_of

T = TypeVar("T")


class Question(Dialog[T]):
    """`read` turns the text into the answer. If it raises InputError, the message shows and the text stays."""

    def __init__(self, title: str, about: str, read: Callable[[str], T], value: str = "", append: bool = False):
        super().__init__(title, "`enter` OK  `esc` Cancel")
        self._about, self._read = about, read
        self._entry = Input(value, placeholder="type here", max_length=4000, select_on_focus=not append)
        self._entry.cursor_blink = False
        self._below = Static()
        self._below.display = False

    @property
    def text(self) -> str:
        return self._entry.value

    def body(self) -> Iterable[Widget]:
        if self._about:
            yield Static(self.styled(said(self._about, "dim")))
        yield from (self._entry, self._below)

    def on_input_changed(self, event: Input.Changed) -> None:
        """An answer too long for its line is also shown whole."""
        self._show_below(event.value if width_of(event.value) >= self.inner_width else "", "text")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.answer(self._read(event.value.strip()))
        except InputError as error:
            self._show_below(sentence(str(error)), "error")

    def _show_below(self, text: str, role: str) -> None:
        if text or self._below.display:
            self._below.update(self.styled(said(text, role)))
            self._below.display = bool(text)


class Confirmation(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [("y,Y", "agree"), ("n,N,q", "close")]

    def __init__(self, question: str) -> None:
        super().__init__("Are you sure?", "`y` Yes  `n` No")
        self._question = question

    def body(self) -> Iterable[Widget]:
        yield Static(self.styled([], said(self._question), []))

    def action_agree(self) -> None:
        self.answer(True)
