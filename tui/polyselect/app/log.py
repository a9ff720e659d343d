"""What the log holds. Each entry remembers which data it is about."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from polyselect.lab.state import Lab
from polyselect.present.text.spans import Line, as_text, said
from polyselect.present.text.subjects import subject_text

MAX_ENTRIES = 1000


class Entry(NamedTuple):
    line: Line
    heading: str


class Log:
    def __init__(self) -> None:
        self.entries: deque[Entry] = deque(maxlen=MAX_ENTRIES)
        self.added = 0  # ever
        self.page_start = 0  # `added` when the page was last turned
        self._subject: int | None = None  # a hash, so that the log keeps no data alive
        self._heading, self._subjects = "", 0

    def add(self, lines: Iterable[Line], about: Lab | None = None) -> None:
        if about is not None and hash(about.subject) != self._subject:
            self._subject, self._subjects = hash(about.subject), self._subjects + 1
            self._heading = f"Data {self._subjects}: {subject_text(about)}"
            lines = [said(self._heading, "focus"), *lines]
        for line in lines:
            self.entries.append(Entry(line, self._heading if about else ""))
            self.added += 1

    def turn_page(self) -> None:
        """Start on a blank page. What came before is still there to scroll back to."""
        self.page_start, self._subject = self.added, None

    def heading_for(self, lab: Lab) -> str:
        """The latest heading, if it is about this data."""
        return self._heading if hash(lab.subject) == self._subject else ""

    def text(self) -> str:
        return as_text(entry.line for entry in self.entries) + "\n"
