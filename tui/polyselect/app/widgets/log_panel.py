"""The log on the screen."""

from collections import deque
from typing import ClassVar, NamedTuple

from textual.binding import BindingType
from textual.message import Message

from polyselect.app.log import MAX_ENTRIES, Log
from polyselect.app.log_layout import latest_rows, rows_of, trace_rows
from polyselect.app.widgets.panel import Panel
from polyselect.lab.state import Lab
from polyselect.present.text.spans import Line, line_of, restyled, rule, without_truth


class _Row(NamedTuple):
    line: Line
    heading: Line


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
        self._wrapping, self._page = (80, False), 6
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
        self._wrap(log, width, reading, lab.secret)
        self._page = max(1, height - 1)
        self._back = max(0, min(self._back, len(self._rows) - self._page))
        if not height:
            lines = []
        elif self._back or reading:
            lines = self._scrolled(lab, reading, width)
        else:
            lines = _live(log, lab, width, height)
        self.show([*lines, *[[]] * height][:height], width)

    @property
    def scrolled(self) -> bool:
        return self._back > 0

    def _scrolled(self, lab: Lab, reading: bool, width: int) -> list[Line]:
        end = len(self._rows) - self._back
        visible = [self._rows[index] for index in range(max(0, end - self._page), end)]
        heading = visible[0].heading if visible else []
        title = [("Log  ", "title"), *restyled(without_truth(heading) if lab.secret else heading, "dim")]
        remark = line_of(f"{self._back} more below", "warning") if self._back else []
        return [rule(title, remark, width, "focus" if reading else "border"), *(row.line for row in visible)]

    def _wrap(self, log: Log, width: int, reading: bool, secret: bool) -> None:
        if (width, secret) != self._wrapping:
            self._wrapping, self._back, self._wrapped = (width, secret), 0, 0
            self._rows.clear()
        for number in range(max(self._wrapped, log.added - len(log.entries)), log.added):
            line, heading, _ = log.entries[number - log.added]
            rows = rows_of(line, width, secret)
            self._rows.extend(_Row(row, heading) for row in rows)
            self._back = self._back + len(rows) if reading and self._back else 0  # a reader keeps their place
        self._wrapped = log.added


def _live(log: Log, lab: Lab, width: int, height: int) -> list[Line]:
    """Return the latest rows. A trace stays in view, with as much of what came after it as there is room for."""
    if log.trace:
        trace = trace_rows(log, width, height, lab.secret)
        later = latest_rows(log.since(log.trace_start + len(log.trace))[-height:], width, lab.secret)
        spare = height - len(trace)
        return trace + later[-spare:] if spare > 0 else trace
    entries = log.since(max(log.page_start, log.added - 2 * height))
    rows = latest_rows(entries, width, lab.secret)[-height:]
    if entries and entries[-1].heading not in ([], log.heading_for(lab)):  # they are about data that is gone
        earlier = [
            line_of(" Before the data changed:", "warning"),
            *(restyled(row, "dim") for row in rows[1 - height :]),
        ]
        return earlier[:height]
    return rows
