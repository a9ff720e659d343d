"""The main screen: it turns the app's state into the lines of each panel."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.screen import Screen

from polyselect.app.lanes import Lane
from polyselect.app.layout import MIN_HEIGHT, MIN_WIDTH, Layout, share_out
from polyselect.app.panels.bars import Header, footer_hints
from polyselect.app.panels.canvas import Canvas
from polyselect.app.panels.log import Log
from polyselect.app.panels.panel import Panel
from polyselect.app.panels.side import Side
from polyselect.lab.state import Lab
from polyselect.present.inspector import Figures, figures_of
from polyselect.present.text.spans import Line, as_text, said, with_keys, wrapped
from polyselect.present.views.pictures import Picture, Room, notice, pictures

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp


class LabScreen(Screen[None]):
    AUTO_FOCUS = ""

    def __init__(self, app: LabApp) -> None:
        super().__init__()
        self._app = app
        self.header, self.guide, self.canvas, self.side = Header(), Panel(), Canvas(), Side()
        self.log_panel, self.footer = Log(), Panel()
        self.painter = Lane(app.post, self._draw_panels)
        self._painted: tuple[Lab, Room] | None = None
        self._plan: tuple[Layout, list[Line], list[Line]] | None = None

    def compose(self) -> ComposeResult:
        yield from (self.header, self.guide, HorizontalGroup(self.canvas, self.side), self.log_panel, self.footer)

    @property
    def too_small(self) -> bool:
        return self._app.size.width < MIN_WIDTH or self._app.size.height < MIN_HEIGHT

    def measure(self) -> None:
        """Share out the terminal. Keys need the canvas's size before the next drawing."""
        app, (width, height) = self._app, self._app.size
        if self.too_small:
            self._plan = None
            return
        guide = app.guide.lines(width)[: height // 3] if app.guide else []
        if lane := app.busy_lane:
            share = f"{lane.progress:.0%} " if lane.progress else ""
            footer = [said(f" {lane.name} {share}", "warning") + with_keys(" `esc` Cancel")]
        elif app.message:
            footer = [[(" ", "text"), *line] for line in wrapped(app.message, width - 2)][:4]
        else:
            footer = [footer_hints(app, width)]
        tall = app.lab.view in ("scores", "repeats", "study")
        layout = share_out(
            width, height, guide=len(guide), footer=len(footer), tall_view=tall, reading_log=app.zone == "log"
        )
        self.canvas.room = Room(layout.canvas - 2, layout.main - 2, app.ascii_only)
        self._plan = layout, guide, footer

    def draw(self) -> None:
        self.measure()
        lab, room = self._app.lab, self.canvas.room
        if self._plan and self._painted != (lab, room):
            before = self._painted[0] if self._painted else None
            if before is None or replace(before, view=lab.view, cell=lab.cell, window=lab.window) != lab:
                self.side.figures = None
            if before is None or before.view != lab.view:
                self.canvas.picture = Picture(said(lab.view.title()), [])
            self._painted = lab, room
            self.painter.start(lambda: _paint(lab, room), self._receive, self._refuse)
        else:
            self._draw_panels()

    def stop_painting(self) -> bool:
        """Give up on a slow view; any change starts it again."""
        if not self.painter.cancel():
            return False
        study = self._app.lab.view == "study"
        picture = self.canvas.picture if study else notice(self._app.lab, "Stopped.", self.canvas.room)
        self.canvas.picture = picture._replace(status=f"stopped{f' at {picture.status}' * study}: any change goes on")
        return True

    def _receive(self, part: Figures | Picture) -> None:
        if isinstance(part, Picture):
            self.canvas.picture = part
        else:
            self.side.figures = part
            self._app.announcer.figures_arrived()

    def _refuse(self, problem: str) -> None:
        self.side.figures = self.side.figures or Figures({}, "", [], [])
        self.canvas.picture = notice(self._app.lab, problem, self.canvas.room)

    def figures_for(self, lab: Lab) -> Figures | None:
        return self.side.figures if self._painted and self._painted[0] == lab else None

    def _draw_panels(self) -> None:
        if self._plan is None:
            width, height = self._app.size
            text = (
                f"The terminal is {width}×{height}. polyselect needs {MIN_WIDTH}×{MIN_HEIGHT}: enlarge it, or press q."
            )
            self.header.show((wrapped(said(text, "warning"), width) + [[]] * height)[:height], width)
            return
        layout, guide, footer = self._plan
        self.header.draw(layout.width)
        self.guide.show(guide, layout.width)
        self.canvas.draw(self._app.zone == "canvas", self.painter.progress)
        self.side.draw(layout.side, layout.main)
        self.log_panel.draw(layout.width, layout.log)
        self.footer.show(footer, layout.width)

    def text(self) -> str:
        """The screen as plain text."""
        main = [left + right for left, right in zip(self.canvas.lines, self.side.lines, strict=False)]
        return as_text([*self.header.lines, *self.guide.lines, *main, *self.log_panel.lines, *self.footer.lines]) + "\n"


def _paint(lab: Lab, room: Room) -> Iterator[Figures | Picture]:
    yield figures_of(lab)
    yield from pictures(lab, room)
