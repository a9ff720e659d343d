"""The header, with the views, and the footer's hints."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from textual import events

from polyselect.app.actions.viewing import show_view
from polyselect.app.fields import FIELDS
from polyselect.app.panels.panel import Panel
from polyselect.lab.state import VIEWS
from polyselect.present.text.spans import Line, length, said, spread

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp

_TABS = {view: f" {number} {view.title()} " for number, view in enumerate(VIEWS, 1)}


class Header(Panel):
    def draw(self, width: int) -> None:
        app = self.lab_app
        lab = app.lab
        name = said(" polyselect", "title")
        if app.unsaved_problem:
            name += said("  NOT SAVED", "error")
        elif lab.name:
            name += said(f"  {lab.name}{'' if lab.saved else ' *'}")
        tabs = [(text, "chosen" if view == lab.view else "dim") for view, text in _TABS.items()]
        self.show([spread(name, tabs, width)], width)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        edge = self.size.width
        for view, text in reversed(_TABS.items()):
            edge -= len(text)
            if event.x >= edge:
                with self.lab_app.responding():
                    show_view(self.lab_app, view)
                return


def footer_hints(app: LabApp, width: int) -> Line:
    lab = app.lab
    if app.zone in FIELDS:
        hints = "type a value|arrows Step|tab Next|enter Done"
    elif app.zone == "log":
        hints = "arrows Scroll|pgup/pgdn Page|esc Done"
    elif app.run_in_progress:
        hints = "enter Skip ahead|esc Stop"
    elif app.canvas.grab:
        hints = "arrows Move|space Drop|esc Put back"
    elif lab.hidden:
        hints = "+/- Degree|v Validate|2 Residuals|enter Commit"
    elif lab.view == "study" and lab.recipe:
        hints = f"arrows Cell|space Load|w {'Noise' if lab.sweep else 'Sweep'}|s Search|m Criteria|X Export"
    elif lab.view == "scores":
        hints = "arrows Degree|s Search|E Known/estimated noise|m Criteria|n Note"
    elif not lab.recipe:
        hints = "+/- Degree|m Criteria|e Equation|y Predict|i Solve|o Open|X Export|S Save"
    elif lab.view == "fit":
        hints = "space Place|x Delete|+/- Degree|a AIC|b BIC|v Validate|g Grab|r Reseed|u Undo|tab Fields|o Open"
    else:
        hints = "+/- Degree|a AIC|b BIC|r Reseed|tab Fields|n Note"
    return _hint_line(hints, "? Help" if app.zone in FIELDS else f"? Help|q {'Leave' if app.guide else 'Quit'}", width)


@lru_cache(maxsize=8)
def _hint_line(hints: str, last: str, width: int) -> Line:
    """As many of `hints` as leave room for `last`."""

    def styled(hint: str) -> Line:
        key, _, label = hint.partition(" ")
        return [(f" {key} ", "key"), (f"{label} ", "text")]

    line: Line = []
    end = [span for hint in last.split("|") for span in styled(hint)]
    for hint in hints.split("|"):
        if length(line + styled(hint) + end) <= width:
            line += styled(hint)
    return line + end
