"""Choosing from a list."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import OptionList

from polyselect.app.dialogs.dialog import Dialog
from polyselect.present.text.spans import cut, one_line, width_of

T = TypeVar("T")


@dataclass(frozen=True)
class Choice(Generic[T]):
    name: str
    about: str
    value: T
    keys: str = ""  # characters that pick it, besides enter


@dataclass(frozen=True)
class Picked(Generic[T]):
    value: T
    key: str  # "enter", or one of the choice's keys


class _Options(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [("j", "cursor_down"), ("k", "cursor_up")]


class Picker(Dialog[Picked[T]]):
    BINDINGS: ClassVar[list[BindingType]] = [("q", "close")]

    def __init__(self, title: str, choices: Sequence[Choice[T]], hints: str = "`enter` Choose", at: int = 0) -> None:
        super().__init__(title, f"{hints}  `esc` Close")
        self._choices = choices
        names = [cut(one_line(choice.name), 44) if choice.about else one_line(choice.name) for choice in choices]
        pairs = list(zip(names, (one_line(choice.about) for choice in choices), strict=True))
        width = max((width_of(name) for name, about in pairs if about), default=0) + 2
        self._options = _Options(*(Text(name + " " * (width - width_of(name)) + about) for name, about in pairs))
        self._options.highlighted = max(0, min(at, len(names) - 1))

    def body(self) -> Iterable[Widget]:
        yield self._options

    def on_key(self, event: events.Key) -> None:
        choice = self._choices[self._options.highlighted or 0]
        if event.character and event.character in choice.keys:
            event.stop()
            self.answer(Picked(choice.value, event.character))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(Picked(self._choices[event.option_index].value, "enter"))
