"""The form and the inspector."""

from __future__ import annotations

from typing import NamedTuple

from textual import events

from polyselect.app.fields import FIELDS, editable
from polyselect.app.panels.panel import Panel, rule, walled
from polyselect.core.checks import InputError, shown
from polyselect.lab.history import History
from polyselect.lab.state import Lab
from polyselect.present.inspector import LABELS, Figures
from polyselect.present.text.numbers import exact
from polyselect.present.text.spans import Line, cut, said, spread

_MAX_TYPED = 24
_FIELD_WIDTH = 12
_ROOMY = 21  # rows, from which generated data shows the further statistics too
_STEPS = {"up": 1, "down": -1, "right": 1, "left": -1}


class _Row(NamedTuple):
    line: Line
    need: int  # when rows are short, the least needed go first
    field: str = ""
    walled: bool = True


class Side(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.figures: Figures | None = None  # None while they are being worked out
        self._typed: str | None = None  # None until the first key, which replaces the whole value
        self._invalid = False
        self._before: History | None = None  # as it was when typing began
        self._visit = object()  # all edits in one visit to a field are one undo step
        self._fields_by_row: list[str] = []
        self._drawn: object = None

    def start_visit(self) -> None:
        app = self.lab_app
        if self._invalid and self._typed and (field := FIELDS.get(app.zone)):
            app.say(
                f"{field.label} stays {field.text(app.lab) or field.blank}, since {shown(self._typed)} is not allowed"
            )
        self._typed, self._invalid, self._visit = None, False, object()

    def press(self, key: str, character: str | None) -> bool:
        """Edit the focused field; False if the key is not for it."""
        app = self.lab_app
        field = FIELDS[app.zone]
        if key in _STEPS or (key == "space" and app.zone == "spacing"):
            self._put(field.stepped(app.lab, _STEPS.get(key, 1)))
            self._typed = None
        elif key == "backspace":
            self._put((field.text(app.lab) if self._typed is None else self._typed)[:-1])
        elif key in ("delete", "ctrl+u"):
            self._put("")
        elif character and character.isprintable() and character != "?":
            self.type(character)
        else:
            return False
        return True

    def type(self, text: str) -> None:
        self._put(((self._typed or "") + text.strip())[:_MAX_TYPED])

    def _put(self, text: str) -> None:
        app = self.lab_app
        if self._typed is None:
            self._before = app.history
        field, self._typed = FIELDS[app.zone], text
        try:
            lab = field.put(app.lab, text)
        except InputError:
            self._invalid = True
            if self._before and self._before != app.history:
                app.restore(self._before)  # the 9 of a mistyped 99 was never meant
        else:
            self._invalid = False
            app.change(lab, undo_step=self._visit if field.edits_data else None)

    def draw(self, width: int, height: int) -> None:
        lab, zone = self.lab_app.lab, self.lab_app.zone
        if self._drawn == (key := (lab, zone, self.figures, self._typed, self._invalid, width, height)):
            return
        self._drawn = key
        role, inner = "focus" if zone in FIELDS else "border", width - 4
        method = said(f"{self.figures.odds_method} odds", "dim") if self.figures and self.figures.odds_method else []

        def divider(title: Line, remark: Line) -> _Row:
            return _Row(rule(title, remark, width, role, "├┤"), 5, walled=False)

        heading = said("Inspector", "title") + said("  noise est." * lab.estimate_noise, "warning")
        rows = [*self._data_rows(lab, inner), divider(heading, []), *self._inspector_rows(lab, inner, height >= _ROOMY)]
        while len(rows) > height - 2:
            rows.remove(min(rows, key=lambda row: row.need))
        if lab.points and not lab.hidden and height >= max(_ROOMY, 4 + len(rows) + len(lab.points)):
            rows += [_Row(spread([], method, inner), 0), divider(said("Points", "title"), [])]
            rows += [_figure(f"x {exact(x)}", f"y {y:.6g}", inner, 0) for x, y in lab.points]
            method = []
        rows += [_Row([], 0)] * (height - 2 - len(rows))
        self._fields_by_row = ["", *(row.field for row in rows), ""]
        title = said("Data", "title")
        if lab.points and not lab.hidden and lab.recipe:
            title += said(f"  true degree {lab.recipe.truth.degree}", "truth")
        lines = [walled([(" ", "text"), *row.line], width, role) if row.walled else row.line for row in rows]
        self.show([rule(title, [], width, role, "╭╮"), *lines, rule([], method, width, role, "╰╯")], width)

    def _field(self, name: str, lab: Lab, width: int, need: int) -> list[_Row]:
        field, focused = FIELDS[name], self.lab_app.zone == name
        label = said(field.label, "key" if focused else "text")
        if focused and self._typed is not None:
            value = [(self._typed[1 - _FIELD_WIDTH :].rjust(_FIELD_WIDTH - 1), "error" if self._invalid else "field")]
            value.append((" ", "cursor"))
        else:
            role = "chosen" if focused else "field" if name in editable(lab) else "text"
            value = [(f"{field.text(lab) or field.blank} ".rjust(_FIELD_WIDTH), role)]
        rows = [_Row(spread(label, value, width + 1), 99 if focused else need, name)]
        return rows + [_Row(spread([], said(field.allowed(lab), "error"), width), 98)] * (focused and self._invalid)

    def _data_rows(self, lab: Lab, width: int) -> list[_Row]:
        if lab.recipe:
            needs = {"noise": 9, "n": 8, "seed": 4, "spacing": 1}
            return [row for name, need in needs.items() for row in self._field(name, lab, width, need)]
        data = lab.raw_data()
        facts = {"y": data.labels.y, "x": data.labels.x, "n": f"{data.n:,}"}
        if data.weights is not None:
            facts["Weights"] = data.weight_rule or "a column"
        if data.sigma is not None:
            facts["Noise"] = "each row's own"
        rows = [_figure(label, text, width, 4) for label, text in facts.items()]
        return rows + (self._field("noise", lab, width, 6) if data.sigma is None else [])

    def _inspector_rows(self, lab: Lab, width: int, roomy: bool) -> list[_Row]:
        def value(label: str) -> str:
            return self.figures.values.get(label, "") if self.figures else "…"

        needs = {"Log-lik.": 2} | dict.fromkeys(["AICc", "R²", "Resid. SD"], 1 if roomy or not lab.recipe else 0)
        rows = self._field("degree", lab, width, 10)
        rows += [_figure(label, value(label), width, need) for label in LABELS if (need := needs.get(label, 8))]
        if lab.recipe:
            rows += self._field("validation", lab, width, 3)
            errors = [("old ", "dim"), (value("old"), "text")], [("new ", "dim"), (value("new"), "fresh")]
            rows.append(_Row([], 0) if lab.validation is None else _Row(spread(*errors, width), 7))
            rows += [] if lab.hidden else [_figure("Odds", value("Odds"), width, 9)]
        return rows

    def on_mouse_down(self, event: events.MouseDown) -> None:
        app = self.lab_app
        if event.y < len(self._fields_by_row) and (name := self._fields_by_row[event.y]) in editable(app.lab):
            with app.responding():
                app.enter(name)


def _figure(label: str, text: str, width: int, need: int) -> _Row:
    if len(label) + len(text) >= width:
        text = text.replace("  ", " ")
    value = said(cut(text, width - len(label) - 1), "text")
    return _Row(spread(said(label, "dim"), value, width), need)
