"""The main screen: it shows the session, and turns what its widgets report into actions."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from rich.style import Style
from textual.app import App, ComposeResult
from textual.geometry import Offset
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input

from polyselect.app.actions import display, navigation, settings
from polyselect.app.cursor import place_line, placement
from polyselect.app.direct_repaint import DirectRepaint
from polyselect.app.field_visit import Allowed, FieldVisit
from polyselect.app.fields import FIELDS, editable
from polyselect.app.jobs import PATIENCE
from polyselect.app.log import Kind
from polyselect.app.log_layout import trace_rows
from polyselect.app.painter import Painter, Painting
from polyselect.app.row_layout import MIN_HEIGHT, MIN_WIDTH, Layout, share_out, usual_log
from polyselect.app.session import LOCKED, Session
from polyselect.app.status import FIELD_HINTS, LOG_HINTS, footer_lines, news_of
from polyselect.app.widgets.canvas import Canvas, Pointer
from polyselect.app.widgets.field import Field
from polyselect.app.widgets.form import Filled, Form, filled
from polyselect.app.widgets.header import Header
from polyselect.app.widgets.inspector import Inspector
from polyselect.app.widgets.key_panel import KeyPanel
from polyselect.app.widgets.log_panel import LogPanel
from polyselect.app.widgets.panel import Panel
from polyselect.present.text.spans import Line, as_text, line_of, wrapped
from polyselect.present.views.registry import view_of

_ROOM_FOR_BOTH = 30  # rows: for a banner and an idle log


class _Plan(NamedTuple):
    layout: Layout
    banner: list[Line]
    form: Filled
    footer: list[Line]


class LabScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = "Canvas"
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)  # Textual's would repaint the whole screen

    def __init__(self, app: App[None], ascii_only: bool) -> None:
        super().__init__()
        self.session = session = Session(app, self, ascii_only)
        self.painter = Painter(self, self._show)
        self.header, self.banner, self.canvas = Header(), KeyPanel(), Canvas()
        self.inspector = Inspector()
        self.form = Form(Field(name, spec, Allowed(spec, session)) for name, spec in FIELDS.items())
        self.log_panel, self.footer = LogPanel(), KeyPanel(labels_too=True)
        self._visit: FieldVisit | None = None
        self._plan: _Plan | None = None
        self._assumed_noise = ""  # the kind of noise in the latest readings
        self._rows: object = None  # as they were last shared out
        self.direct: DirectRepaint | None = None  # none without a terminal
        self._deadline: asyncio.TimerHandle | None = None

    @property
    def _panels(self) -> tuple[Panel, ...]:
        return self.header, self.banner, self.form, self.canvas, self.inspector, self.log_panel, self.footer

    def compose(self) -> ComposeResult:
        yield from self._panels

    def on_mount(self) -> None:
        self.watch(self, "focused", self._focus_moved, init=False)

    # The focus

    @property
    def focus_chain(self) -> list[Widget]:
        return [self.canvas, *(self.form.fields[name] for name in editable(self.session.lab)), self.log_panel]

    def move_focus(self, step: int) -> None:
        chain = self.focus_chain
        at = chain.index(self.focused) if self.focused in chain else 0
        self.set_focus(chain[(at + step) % len(chain)], scroll_visible=False)

    def return_to_canvas(self) -> bool:
        """Give the canvas the focus. Return False if it had it already."""
        away = self.focused is not self.canvas
        self.set_focus(self.canvas, scroll_visible=False)
        return away

    def _focus_moved(self, widget: Widget | None) -> None:
        if self._visit:
            self._visit.end()
        self._visit = None
        if widget is not self.canvas:
            self.session.full_screen = False
        self.session.is_in_a_field = isinstance(widget, Field)
        if isinstance(widget, Field):
            widget.show(widget.spec.text(self.session.lab))
            widget.select_all()
            self._visit = FieldVisit(widget.spec, self.session)
        self.session.tell_modes(lambda mode: mode.focus_moved())
        self.session.redraw()

    # What the session and the widgets report

    def on_session_focus_wanted(self, message: Session.FocusWanted) -> None:
        self.set_focus(self.form.fields[message.field] if message.field else self.canvas, scroll_visible=False)

    def on_input_changed(self, message: Input.Changed) -> None:
        if self._visit and message.input is self.focused:
            self._visit.typed(message.value, message.validation_result)
            self.session.redraw()

    def on_field_stepped(self, message: Field.Stepped) -> None:
        if self._visit and isinstance(field := self.focused, Field):
            self._visit.stepped(message.step)
            field.show(field.spec.text(self.session.lab))
            self.session.redraw()

    def on_form_clicked(self, message: Form.Clicked) -> None:
        if self.session.is_locked:
            self.session.say(LOCKED, "warning")
        else:
            self.session.focus(message.field)

    def on_input_submitted(self) -> None:
        self.return_to_canvas()

    def on_header_tab_clicked(self, message: Header.TabClicked) -> None:
        self.session.perform(partial(settings.show_view, view=message.view))

    def on_canvas_pressed(self, message: Canvas.Pressed) -> None:
        if painting := self.painter.current:
            self.session.perform(
                lambda session: navigation.click(
                    session, painting.picture, message.column, message.row, message.deletes
                )
            )

    def on_canvas_dragged(self, message: Canvas.Dragged) -> None:
        self.session.perform(partial(navigation.drag, column=message.column, row=message.row))

    def on_canvas_released(self) -> None:
        self.session.perform(navigation.release)

    def on_inspector_clicked(self) -> None:
        self.session.perform(display.explain)

    def on_log_panel_scrolled(self) -> None:
        self.session.redraw()

    # Drawing

    @property
    def too_small(self) -> bool:
        return self.app.size.width < MIN_WIDTH or self.app.size.height < MIN_HEIGHT

    def repaint(self, palette: dict[str, Style]) -> None:
        coloured = palette["text"].bgcolor is not None and not self.session.room.ascii_only
        self.session.room = self.session.room._replace(coloured=coloured)
        for panel in self._panels:
            panel.repaint(palette)
        self.session.redraw()

    @contextmanager
    def drawing_at_once(self) -> Iterator[None]:
        """Draw after the block, without the trip through the message queue unless something is waiting there."""
        self.session.redraw_follows = True
        try:
            yield
        finally:
            self.session.redraw_follows = False
        if self.message_queue_size or not self.session.tasks.at_rest:
            self.session.redraw()
        else:
            self.on_session_changed()

    def on_session_changed(self) -> None:
        """The panels wait a moment for the picture, so that one frame carries all of a change."""
        if self.focused not in self.focus_chain:
            self.return_to_canvas()
        if self._visit and isinstance(field := self.focused, Field) and self._visit.overtaken():
            field.show(field.spec.text(self.session.lab))
        self._share_out()
        if not self.too_small:
            self.painter.paint(self.session.lab, self.session.room)
        painting = self.painter.current
        if painting is None or painting.finished or painting.job.progress is not None:
            self._show()
        elif self._deadline is None:
            self._deadline = asyncio.get_running_loop().call_later(PATIENCE, self._show)

    def _share_out(self) -> None:
        session, (width, height) = self.session, self.app.size
        if self.too_small:
            self._plan = None
            return
        banner = [line for mode in session.modes for line in mode.banner(width)][: height // 3]
        footer = self._footer_lines(width)
        field = self.focused if isinstance(self.focused, Field) else None
        form = filled(session.lab, field, width, self._assumed_noise)
        if session.full_screen:
            form = form._replace(lines=[], places={})
        rows = height - len(banner) - len(form.lines) - (1 if session.full_screen else 3)
        layout = share_out(rows, self._log_rows(width, height, rows, bool(banner)), len(footer) - 1)
        alone = session.full_screen or any(mode.shows_one_picture for mode in session.modes)
        session.room = session.room._replace(width=width, height=layout.canvas - 1, alone=alone)
        self._plan = _Plan(layout, banner, form, footer)

    def _log_rows(self, width: int, height: int, rows: int, guided: bool) -> int:
        """Return how many rows the log would like.

        It grows to hold a trace, and to be read. On a short screen, a banner takes its place until there is news.
        """
        session, log = self.session, self.session.log
        if self.focused is self.log_panel or self.log_panel.scrolled:
            return rows // 2
        usual = 0 if session.full_screen else usual_log(height)
        if guided and height < _ROOM_FOR_BOTH:
            page = log.since(log.page_start)
            if all(entry.kind is Kind.READING or entry.line == entry.heading for entry in page):
                usual = 0
        if log.trace:
            return max(usual, len(trace_rows(log, width, max(6, rows * 2 // 5 + 1), session.lab.secret)))
        return usual

    def _footer_lines(self, width: int) -> list[Line]:
        if isinstance(self.focused, Field):
            return footer_lines(self.session, width, FIELD_HINTS, self._visit.problem if self._visit else "")
        return footer_lines(self.session, width, LOG_HINTS if self.focused is self.log_panel else ())

    def _show(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None
        session, painting = self.session, self.painter.current
        if not self.is_running:
            return
        if self._plan is None or painting is None:
            self._ask_for_room()
            return
        if painting.readings and painting.readings.assumed != self._assumed_noise:
            self._assumed_noise = painting.readings.assumed
            self._share_out()
            if painting.room != session.room:  # the form has gained or lost a line
                session.redraw()
        layout, banner, form, footer = self._plan
        lab, width = painting.lab, session.room.width
        if painting.readings and lab == session.lab:
            session.announcer.offer(lab, painting.readings)
        self._choose_route(self._plan)
        if session.full_screen:
            self.header.show([], width)
            self.inspector.show([], width)
        else:
            self.header.draw(lab, news_of(session), width)
            self.inspector.draw(painting.readings, lab, width)
        self.banner.show(banner, width)
        self.form.draw(form, width)
        self._draw_canvas(painting)
        self.log_panel.draw(session.log, lab, self.focused is self.log_panel, width, layout.log)
        self.footer.show(footer, width)
        if not form.focused and self.is_active:
            self.app.cursor_position = Offset()  # fields move it, and each frame would end by going there
        if self.direct:
            self.direct.send()

    def _choose_route(self, plan: _Plan) -> None:
        """Let the panels repaint directly, but only while nothing lies over them and none is about to move."""
        rows = plan.layout, len(plan.banner), len(plan.form.lines), len(plan.footer), self.session.room
        is_still = rows == self._rows and all(panel.is_settled for panel in self._panels)
        self._rows = rows
        is_clear = self.is_active and self.focused is self.canvas and not self.form.shows_a_field
        for panel in self._panels:
            panel.direct = self.direct.put if self.direct and is_still and is_clear else None

    def _draw_canvas(self, painting: Painting) -> None:
        lab, picture, progress = painting.lab, painting.picture, painting.job.progress
        carried = next((mode.carried for mode in self.session.modes if mode.carried), None)
        pointer, status = None, []
        wants_cursor = self.session.cursor.in_use or (lab.points and not self.session.borrowed)
        wants_cursor = wants_cursor or any(mode.wants_cursor for mode in self.session.modes)
        if view_of(lab).has_cursor and self.focused is self.canvas and wants_cursor:
            grid, margin = placement(lab.window, lab.request.log, painting.room)
            column, row = self.session.cursor.cell(grid)
            pointer = Pointer(margin + column, row, "chosen" if carried else "cursor")
            status = place_line(lab, *(carried or grid.coordinates(column, row)))
        if picture.status:
            status = line_of(picture.status, "dim")
        if progress is not None and not (painting.finished or picture.unfinished):
            status = line_of(f"working {progress:.0%}" if progress else "working", "warning")
        self.canvas.draw(picture, painting.room, pointer, status)

    def _ask_for_room(self) -> None:
        width, height = self.app.size
        text = f"The terminal is {width}×{height}. polyselect needs {MIN_WIDTH}×{MIN_HEIGHT}: enlarge it, or press q."
        self.header.direct = self._rows = None
        self.header.show((wrapped(line_of(text, "warning"), width) + [[]] * height)[:height], width)

    def text(self) -> str:
        return as_text(line_of(strip.text) for strip in self._compositor.render_strips()) + "\n"
