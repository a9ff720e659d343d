"""Changed lines go straight to the driver. Textual's compositor would take a quarter of a key's time over them."""

from typing import Any

from rich.color import ColorSystem
from rich.style import Style
from textual.app import App

from polyselect.app.terminal.differ import Lines
from polyselect.app.terminal.driver import SshDriver
from polyselect.present.text.spans import Line


class DirectRepaint:
    def __init__(self, app: App[Any], driver: SshDriver, palette: dict[str, Style]) -> None:
        self._app, self._driver, self._palette = app, driver, palette
        self._lines: dict[int, Line] = {}

    def put(self, row: int, line: Line) -> None:
        """Queue a whole line of the screen, for `send` to write."""
        self._lines[row] = line

    def send(self) -> None:
        if self._lines:
            self._driver.write_lines(Lines(self._lines, self._codes, self._app.cursor_position))
            self._lines = {}

    def _codes(self, role: str) -> str:
        has_256_colours = self._app.console.color_system in ("256", "truecolor")
        system = ColorSystem.EIGHT_BIT if has_256_colours else ColorSystem.STANDARD
        return self._palette[role].render("|", color_system=system).partition("m|")[0][2:]
