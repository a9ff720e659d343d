"""A widget that shows styled lines and repaints only those that changed."""

from collections.abc import Callable

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from polyselect.core.checks import printable
from polyselect.present.text.spans import Line, plain, sized, width_of


class Panel(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._palette: dict[str, Style] = {}
        self._strips: dict[int, Strip] = {}
        self._room = (-1, -1)
        self.direct: Callable[[int, Line], None] | None = None  # takes a changed line, in place of Textual

    def watch_has_focus(self, _has_focus: bool) -> None:
        """Skip Textual's restyling, which takes a millisecond: no CSS rule here depends on the focus."""

    def repaint(self, palette: dict[str, Style]) -> None:
        self._palette = palette
        self._strips.clear()
        self.refresh()

    def show(self, lines: list[Line], width: int) -> None:
        """Show the lines, and take exactly the room that they need."""
        before, self.lines = self.lines, lines
        if self._room != (width, len(lines)):
            self._room = width, len(lines)
            self.styles.width, self.styles.height = self._room
            self.repaint(self._palette)
        elif changed := [row for row, (old, new) in enumerate(zip(before, lines, strict=True)) if old != new]:
            for row in changed:
                self._strips.pop(row, None)
            if self.direct is None:
                self.refresh(*(Region(0, row, width, 1) for row in changed))
            else:
                top = self.region.y
                for row in changed:
                    self.direct(top + row, self._fitted(row))

    @property
    def is_settled(self) -> bool:
        """Return whether Textual has given the panel the room that it last asked for."""
        return self.outer_size == self._room or not self._room[1]

    def _fitted(self, row: int) -> Line:
        line = self.lines[row] if row < len(self.lines) else []
        if not (text := plain(line)).isprintable():
            line = [(printable(text).replace("\n", " "), role) for text, role in line]
        elif width_of(text) == self._room[0]:
            return line
        return sized(line, max(0, self._room[0]))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Bypass the styles cache: panels have no CSS borders or padding, and their colours are final."""
        strips = [self.render_line(row) for row in crop.line_range]
        if (crop.x, crop.width) == (0, self._room[0]):
            return strips
        return [strip.crop_extend(crop.x, crop.right, None) for strip in strips]

    def render_line(self, y: int) -> Strip:
        if (strip := self._strips.get(y)) is None:
            segments = [Segment(text, self._palette[role]) for text, role in self._fitted(y) if text]
            strip = self._strips[y] = Strip(segments, max(0, self._room[0]))
        return strip
