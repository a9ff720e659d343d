"""The log. Each entry remembers which data it is about."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable

from polyselect.app.panels.panel import Panel, rule
from polyselect.lab.state import Lab
from polyselect.present.text.spans import Line, as_text, said, wrapped
from polyselect.present.text.subjects import subject_text

MAX_ENTRIES = 1000


class Log(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: deque[tuple[Line, str]] = deque(maxlen=MAX_ENTRIES)  # each with its heading
        self._rows: deque[tuple[Line, str]] = deque(maxlen=2 * MAX_ENTRIES)  # the same, wrapped
        self._width, self._page = 80, 6
        self._back = 0  # rows scrolled up from the end
        self._on_page = 0  # rows since the page was turned
        self._subject: int | None = None  # a hash, so that the log keeps no data alive
        self._heading, self._count = "", 0

    def add(self, lines: Iterable[Line], about: Lab | None = None) -> None:
        if about is not None and hash(about.subject) != self._subject:
            self._subject, self._count = hash(about.subject), self._count + 1
            self._heading = f"Data {self._count}: {subject_text(about)}"
            lines = [said(self._heading, "focus"), *lines]
        for line in lines:
            self.entries.append(entry := (line, self._heading if about else ""))
            self._wrap(*entry)
        if self.lab_app.zone != "log":
            self._back = 0

    def turn_page(self) -> None:
        """Start on a blank page. What came before is still there to scroll back to."""
        self._on_page, self._back, self._subject = 0, 0, None

    def _wrap(self, line: Line, heading: str) -> None:
        rows = wrapped(line, self._width - 2, 2)
        self._rows.extend(([(" ", "text"), *row], heading) for row in rows)
        self._on_page += len(rows)
        self._back += len(rows) * bool(self._back)  # a reader keeps their place

    def text(self) -> str:
        return as_text(line for line, _ in self.entries) + "\n"

    def move(self, rows: int = 0, pages: int = 0) -> None:
        self._back = max(0, min(self._back - rows - pages * max(1, self._page - 1), len(self._rows) - self._page))

    def press(self, key: str) -> bool:
        rows = {"up": -1, "k": -1, "down": 1, "j": 1, "home": -len(self._rows), "end": len(self._rows)}.get(key, 0)
        self.move(rows)
        return bool(rows)

    def draw(self, width: int, height: int) -> None:
        if not height:
            return self.show([], width)
        if width != self._width:
            self._width, self._back = width, 0
            self._rows.clear()
            on_page = self._on_page
            for entry in self.entries:
                self._wrap(*entry)
            self._on_page = on_page
        self._page = height - 1
        self.move()
        end = len(self._rows) - self._back
        count = self._page if self._back or self.lab_app.zone == "log" else min(self._page, self._on_page)
        visible = [self._rows[index] for index in range(max(0, end - count), end)]
        lab, heading = self.lab_app.lab, visible[0][1] if visible else ""
        title = said("Log", "title")
        if heading:
            current = heading == self._heading and hash(lab.subject) == self._subject
            title += [(f"  {heading}" if self._back or not current else "", "dim")]
        right = f"{self._back} more below" if self._back else f"search {lab.search_in_use}"
        top = rule(
            title,
            said(right, "warning" if self._back else "dim"),
            width,
            "focus" if self.lab_app.zone == "log" else "border",
        )
        return self.show([top, *(line for line, _ in visible), *[[]] * (self._page - len(visible))], width)

    def on_mouse_scroll_up(self) -> None:
        with self.lab_app.responding():
            self.move(-2)

    def on_mouse_scroll_down(self) -> None:
        with self.lab_app.responding():
            self.move(2)
