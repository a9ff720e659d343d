"""The log on the screen."""

from __future__ import annotations

from collections import deque
from typing import ClassVar, NamedTuple

from textual.binding import BindingType
from textual.message import Message

from polyselect.app.log import MAX_ENTRIES, Log
from polyselect.app.widgets.panel import Panel
from polyselect.lab.state import Lab
from polyselect.present.text.frames import rule
from polyselect.present.text.spans import Line, indented, said, wrapped


class _Row(NamedTuple):
    line: Line
    heading: str
    entry: int  # counted from the first ever


class LogPanel(Panel, can_focus=True):
    class Scrolled(Message):
        pass

    BINDINGS: ClassVar[list[BindingType]] = [
        ("up,k", "move(-1)"),
        ("down,j", "move(1)"),
        ("home", f"move({-2 * MAX_ENTRIES})"),
        ("end", f"move({2 * MAX_ENTRIES})"),
    ]
    FOCUS_ON_CLICK = False

    def __init__(self) -> None:
        super().__init__()
        self._rows: deque[_Row] = deque(maxlen=2 * MAX_ENTRIES)
        self._wrapped = 0  # entries so far
        self._width, self._page = 80, 6
        self._back = 0  # rows scrolled up from the end

    def action_move(self, rows: int) -> None:
        self._back = max(0, min(self._back - rows, len(self._rows) - self._page))
        self.post_message(self.Scrolled())

    def turn(self, pages: int) -> None:
        self.action_move(pages * max(1, self._page - 1))

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-2)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(2)

    def draw(self, log: Log, lab: Lab, reading: bool, width: int, height: int) -> None:
        self._wrap(log, width, reading)
        if not height:
            self.show([], width)
            return
        self._page = height - 1
        self._back = max(0, min(self._back, len(self._rows) - self._page))
        end = len(self._rows) - self._back
        visible = [self._rows[index] for index in range(max(0, end - self._page), end)]
        if not (self._back or reading):
            visible = [row for row in visible if row.entry >= log.page_start]
        title, heading = said("Log", "title"), visible[0].heading if visible else ""
        if heading and (self._back or heading != log.heading_for(lab)):
            title += said(f"  {heading}", "dim")
        remark = (
            said(f"{self._back} more below", "warning") if self._back else said(f"search {lab.search_in_use}", "dim")
        )
        top = rule(title, remark, width, "focus" if reading else "border")
        self.show([top, *(row.line for row in visible), *[[]] * (self._page - len(visible))], width)

    def _wrap(self, log: Log, width: int, reading: bool) -> None:
        if width != self._width:
            self._width, self._back, self._wrapped = width, 0, 0
            self._rows.clear()
        for number in range(max(self._wrapped, log.added - len(log.entries)), log.added):
            line, heading = log.entries[number - log.added]
            rows = wrapped(line, width - 2, 2)
            self._rows.extend(_Row(indented(row), heading, number) for row in rows)
            self._back = self._back + len(rows) if reading and self._back else 0  # a reader keeps their place
        self._wrapped = log.added
