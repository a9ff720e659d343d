"""The main panel: the current view, with the cursor over it."""

from __future__ import annotations

from dataclasses import replace

from textual import events

from polyselect.app.actions import points
from polyselect.app.panels.panel import Panel, rule, walled
from polyselect.lab.window import Window
from polyselect.present.plot.chart import Chart
from polyselect.present.plot.grid import Grid
from polyselect.present.text.numbers import exact, x_text
from polyselect.present.text.spans import Line, overlaid, said, with_keys
from polyselect.present.views.pictures import Picture, Room

_LEFT, _RIGHT = 1, 3


class Canvas(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.picture = Picture([], [])
        self.room = Room(52, 13, False)
        self.grab: points.Grab | None = None
        self._place = (0.5, 0.5)  # of the cursor, as fractions, so that it survives a resize
        self._placed: tuple[object, Grid, int] | None = None
        self._walled: tuple[object, list[Line]] = (None, [])

    def _placement(self, window: Window) -> tuple[Grid, int]:
        if self._placed is None or self._placed[0] != (window, self.room):
            grid, margin, _ = Chart(window, ()).placed(self.room.width, self.room.height)
            self._placed = (window, self.room), grid, margin
        return self._placed[1:]

    @property
    def grid(self) -> Grid:
        return self._placement(self.lab_app.lab.window)[0]

    @property
    def cursor(self) -> tuple[int, int]:
        grid = self.grid
        return round(self._place[0] * (grid.columns - 1)), round(self._place[1] * (grid.rows - 1))

    @cursor.setter
    def cursor(self, cell: tuple[int, int]) -> None:
        grid = self.grid
        column, row = grid.clamped(*cell)
        self._place = column / (grid.columns - 1), row / (grid.rows - 1)

    def draw(self, active: bool, progress: float | None) -> None:
        lab, picture, width = self.lab_app.lab, self.picture, self.room.width + 2
        role = "focus" if active else "border"
        if self._walled[0] != (key := (picture, self.room, role)):
            rows = (picture.lines + [[]] * self.room.height)[: self.room.height]
            self._walled = key, [walled(line, width, role) for line in rows]
        lines, readout = list(self._walled[1]), []
        if lab.view == "fit":
            (column, row), (grid, margin) = self.cursor, self._placement(lab.window)
            x, y = self.grab.point if self.grab else grid.coordinates(column, row)
            dated = lab.samples and lab.samples.labels.clock
            readout = [("x ", "dim"), (x_text(x, lab.raw_data()) if dated else exact(x), "text")]
            readout += [("  y ", "dim"), (exact(y), "text")]
            if active:
                style = "chosen" if self.grab else "cursor"
                lines[row] = overlaid(lines[row], 1 + margin + column, lambda under: (under.strip() or "+", style))
        status = said(picture.status, "dim") if picture.status else []
        if progress is not None and lab.view != "study":
            status = said(f"working {progress:.0%}" if progress else "working", "warning")
        elif self.grab:
            status = with_keys("`space` drops the point", "dim")
        bottom = rule(readout or status, status if readout else [], width, role, "╰╯")
        self.show([rule(picture.title, [], width, role, "╭╮"), *lines, bottom], width)

    def _cell_at(self, event: events.MouseEvent) -> tuple[int, int]:
        return event.x - 1 - self._placement(self.lab_app.lab.window)[1], event.y - 1

    def on_mouse_down(self, event: events.MouseDown) -> None:
        app = self.lab_app
        with app.responding():
            app.enter("canvas")
            lab, cell = app.lab, self._cell_at(event)
            if lab.view != "fit":
                for row, columns, choice in self.picture.targets:
                    if row == event.y - 1 and event.x - 1 in columns:
                        app.change(
                            replace(lab, degree=choice) if isinstance(choice, int) else replace(lab, cell=choice)
                        )
            elif self.grid.clamped(*cell) == cell:
                self.grab, self.cursor = None, cell
                if event.button == _RIGHT:
                    points.delete(app)
                elif event.button == _LEFT and lab.recipe and not lab.hidden:
                    points.press(app)
                    self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.grab and self.app.mouse_captured is self:
            with self.lab_app.responding():
                points.drag(self.lab_app, self.grid.clamped(*self._cell_at(event)))

    def on_mouse_up(self) -> None:
        if self.app.mouse_captured is self:
            with self.lab_app.responding():
                self.release_mouse()
                self.grab = None
