"""A widget that shows styled lines and repaints only those that changed."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from polyselect.present.text.spans import Line, length, printable, sized, spread

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp


class Panel(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._strips: dict[int, Strip] = {}
        self._room = (-1, -1)

    @property
    def lab_app(self) -> LabApp:
        return cast("LabApp", self.app)

    def show(self, lines: list[Line], width: int) -> None:
        """Take exactly this much room."""
        before, self.lines = self.lines, lines
        if self._room != (width, len(lines)):
            self._room = width, len(lines)
            self.styles.width, self.styles.height = self._room
            self.repaint()
        elif changed := [row for row, (old, new) in enumerate(zip(before, lines, strict=True)) if old != new]:
            for row in changed:
                self._strips.pop(row, None)
            self.refresh(*(Region(0, row, width, 1) for row in changed))

    def repaint(self) -> None:
        self._strips.clear()
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Bypasses the styles cache: panels have no CSS borders or padding, and their colours are final."""
        strips = [self.render_line(row) for row in crop.line_range]
        return (
            strips
            if (crop.x, crop.width) == (0, self._room[0])
            else [s.crop_extend(crop.x, crop.right, None) for s in strips]
        )

    def render_line(self, y: int) -> Strip:
        if (strip := self._strips.get(y)) is None:
            styles, width = self.lab_app.palette, max(0, self._room[0])
            line = (
                [(printable(text).replace("\n", " "), role) for text, role in self.lines[y]]
                if y < len(self.lines)
                else []
            )
            segments = [Segment(text, styles[role]) for text, role in sized(line, width) if text]
            strip = self._strips[y] = Strip(segments, width)
        return strip


def rule(left: Line, right: Line, width: int, role: str, ends: str = "──") -> Line:
    """A horizontal line with text set into it."""

    def spaced(line: Line) -> Line:
        return [(" ", role), *line, (" ", role)] if line else []

    if length(left) + length(right) + 6 > width and left:
        right = []
    return [(ends[0], role), *spread(spaced(left), spaced(right), width - 2, ("─", role)), (ends[1], role)]


def walled(line: Line, width: int, role: str) -> Line:
    return [("│", role), *sized(line, width - 2), ("│", role)]
