"""What a view is: its pictures, its part of a report, and what the keys do in it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

from polyselect.lab.state import Lab
from polyselect.present.plot.chart import Chart
from polyselect.present.text.spans import Line, indented, length, restyled, said, sentence, wrapped


class Hint(NamedTuple):
    key: str
    label: str


DEGREE_HINT = Hint("+/-", "Degree")
MEASURED_HINTS = (
    *(
        DEGREE_HINT,
        Hint("M", "Assume"),
        Hint("m", "Criteria"),
        Hint("e", "Equation"),
        Hint("y", "Predict"),
        Hint("i", "Solve"),
    ),
    *(Hint("o", "Open"), Hint("X", "Export"), Hint("S", "Save")),
)


class Target(NamedTuple):
    """A stretch of a line where a click changes some fields of the lab."""

    row: int
    columns: range
    changes: dict[str, Any]


class Picture(NamedTuple):
    title: Line
    lines: list[Line]
    status: str = ""
    targets: tuple[Target, ...] = ()
    unfinished: bool = False  # a fuller one is coming, and `status` says how far it is


class Printout(NamedTuple):
    lines: list[Line]
    command: str  # prints them again; empty if none does


class Outcome(NamedTuple):
    lab: Lab
    message: str
    deed: str  # what a lesson can wait for


Block = Chart | Printout | str


class Room(NamedTuple):
    width: int
    height: int
    ascii_only: bool

    def draw(self, chart: Chart) -> tuple[list[Line], int]:
        """The lines, and how many dots fall outside."""
        from polyselect.present.plot.raster import draw  # plotext is slow to import, and HTML reports need none

        return draw(chart, *self)

    def legend(self, chart: Chart) -> Line:
        from polyselect.present.plot.raster import legend

        roomy = legend(chart, self.ascii_only)
        return roomy if length(roomy) <= self.width - 2 else legend(chart, self.ascii_only, " ")


class View(ABC):
    key: str
    title: str
    about: str  # for the help and the palette
    has_cursor = False  # the arrows move a cursor over the lab's window, instead of calling `moved`
    has_table = False  # it borrows rows from the log
    only_the_fit = False  # it gives no hidden truth away, and stays on show while a selection runs
    takes_enter = False  # `chosen` does something
    compares_criteria = False  # choosing a criterion changes the picture, instead of starting a run

    @abstractmethod
    def pictures(self, lab: Lab, room: Room) -> Iterator[Picture]:
        """Usually one. Slow work can give one after another as it fills in."""

    @abstractmethod
    def blocks(self, lab: Lab) -> list[Block]:
        """What a note of this view puts in a report."""

    def heading(self, lab: Lab) -> str:
        return f"{self.title} at degree {lab.degree_in_use}"

    def hints(self, lab: Lab) -> tuple[Hint, ...]:
        if not lab.recipe:
            return MEASURED_HINTS
        return (
            DEGREE_HINT,
            Hint("a", "AIC"),
            Hint("b", "BIC"),
            Hint("r", "Reseed"),
            Hint("tab", "Fields"),
            Hint("n", "Note"),
        )

    def moved(self, lab: Lab, across: int, down: int) -> Lab:
        """What the arrows do."""
        return lab.with_degree_step(across + down)

    def chosen(self, lab: Lab) -> Outcome | None:
        """What space and enter do, if anything."""
        return None

    def notice(self, text: str, room: Room) -> Picture:
        """In place of a picture that cannot be shown."""
        lines = [indented(line, 4) for line in wrapped(said(sentence(text), "warning"), room.width - 8)]
        return Picture(said(self.title), [[]] * (room.height // 3) + lines)


def rows_around(
    table: list[Line], degree: int, top: int, height: int, width: int
) -> tuple[list[Line], tuple[Target, ...]]:
    """The heading and the rows near `degree`, which is highlighted, for a table that starts at row `top`."""
    heading, *rows = table
    first = max(0, min(degree - (height - 1) // 2, len(rows) - height + 1))
    visible = range(first, min(len(rows), first + height - 1))
    lines = [heading, *(restyled(rows[d], "chosen") if d == degree else rows[d] for d in visible)]
    targets = tuple(Target(top + 1 + d - first, range(width), {"degree": d}) for d in visible)
    return [indented(line, max(0, (width - length(heading)) // 2)) for line in lines], targets
