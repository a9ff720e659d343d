"""Help: the keys, and each statistic in plain words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar, Literal

from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Static

from polyselect.app.dialogs.dialog import Dialog, Page
from polyselect.present.text.glossary import glossary
from polyselect.present.text.spans import Line, said, with_keys, wrapped

_INTRO = (
    "Points define a true polynomial, and the data is noisy samples of it. Fit any degree, then see whether AIC and "
    "BIC can find the true one. Your work is saved as you go. New here? Press `L` for guided lessons. What each "
    "number means is explained after the keys."
)
_MOVING = {
    "arrows": "Move the cursor (also h j k l; H J K L go farther)",
    "mouse": "Click to place, drag to move, right-click to delete",
    "enter": "Finish: leave a field, skip ahead, drop a point",
    "esc": "Back out: stop a run, cancel, put a point back",
}
_LABEL = 13

Section = list[tuple[str, str]]  # labels, each with its text


class Help(Dialog[Literal["lessons", "game"]]):
    BINDINGS: ClassVar[list[BindingType]] = [("q,question_mark,enter", "close"), ("L,l", "lessons"), ("G,g", "game")]
    BOX_CLASSES = "page"

    def __init__(self, keys: dict[str, Section]) -> None:
        super().__init__("Help", "`arrows` Scroll  `L` Lessons  `G` Guess the degree  `esc` Close")
        self._sections = {
            "Getting around": list(_MOVING.items()),
            **keys,
            "What the numbers mean": list(glossary().items()),
        }

    def body(self) -> Iterable[Widget]:
        width = self.inner_width - 2
        lines: list[Line] = wrapped(with_keys(_INTRO), width)
        for title, entries in self._sections.items():
            lines += [[], said(title, "title")]
            for label, text in entries:
                lines += wrapped([(label.ljust(_LABEL), "key"), (text, "text")], width, _LABEL)
        yield Page(Static(self.styled(*lines)))

    def action_lessons(self) -> None:
        self.answer("lessons")

    def action_game(self) -> None:
        self.answer("game")
