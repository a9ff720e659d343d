"""The form and the inspector: labels and readings as lines, with the form's fields placed over them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.message import Message

from polyselect.app.fields import FIELDS, editable
from polyselect.app.widgets.field import Field
from polyselect.app.widgets.panel import Panel
from polyselect.core.data.allowances import AUTO
from polyselect.lab.state import Lab
from polyselect.present.inspector import LABELS, Readings
from polyselect.present.text.frames import rule, walled
from polyselect.present.text.numbers import exact
from polyselect.present.text.spans import Line, cut, indented, said, spread
from polyselect.present.text.subjects import truth_text

_FIELD_WIDTH = 12
_ROOMY = 21  # rows, from which generated data shows the further statistics too
_FURTHER = ("aicc", "r_squared", "residual_sd")


class _Row(NamedTuple):
    line: Line
    need: int  # when rows are short, the least needed go first
    field: str = ""
    walled: bool = True


class Form(NamedTuple):
    lab: Lab
    readings: Readings | None  # None while they are being worked out
    focused: str | None  # the name of a field
    problem: str  # with what is typed there
    width: int
    height: int


class Side(Panel):
    @dataclass
    class LabelClicked(Message):
        field: str

    def __init__(self, fields: Iterable[Field]) -> None:
        super().__init__()
        self.fields = {str(field.name): field for field in fields}
        self._drawn: Form | None = None
        self._by_row: list[str] = []

    def compose(self) -> ComposeResult:
        yield from self.fields.values()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if 0 < event.y <= len(self._by_row) and (name := self._by_row[event.y - 1]):
            self.post_message(self.LabelClicked(name))

    def draw(self, form: Form) -> None:
        if form == self._drawn:
            return
        self._drawn = form
        lab, readings, focused, _, width, height = form
        role, truth = "focus" if focused else "border", lab.visible_truth
        method = said(f"{readings.odds_method} odds", "dim") if readings and readings.odds_method else []

        def divider(title: Line) -> _Row:
            return _Row(rule(title, [], width, role, "├┤"), 5, walled=False)

        heading = said("Inspector", "title")
        if lab.preparation.estimate_noise:
            heading += said("  noise est.", "warning")
        rows = [*_data_rows(form), divider(heading), *_inspector_rows(form)]
        while len(rows) > height - 2:
            rows.remove(min(rows, key=lambda row: row.need))
        if truth and truth.points and height >= max(_ROOMY, 4 + len(rows) + len(truth.points)):
            rows += [_Row(spread([], method, width - 4), 0), divider(said("Points", "title"))]
            rows += [_reading(f"x {exact(x)}", f"y {y:.6g}", form, 0) for x, y in truth.points]
            method = []
        rows += [_Row([], 0)] * (height - 2 - len(rows))
        title = said("Data", "title")
        if truth and lab.recipe:
            title += said(f"  {truth_text(lab.recipe)}", "truth")
        lines = [walled(indented(row.line), width, role) if row.walled else row.line for row in rows]
        self.show([rule(title, [], width, role, "╭╮"), *lines, rule([], method, width, role, "╰╯")], width)
        self._place_fields(form, [row.field for row in rows])

    def _place_fields(self, form: Form, by_row: list[str]) -> None:
        in_use, self._by_row = editable(form.lab), by_row
        for name, field in self.fields.items():
            field.display = name in in_use
            if name in in_use:
                # One that there is no room for waits below the panel, where Tab can still reach it.
                row = 1 + by_row.index(name) if name in by_row else form.height
                field.styles.offset = form.width - 1 - _FIELD_WIDTH, row
                field.placeholder = field.spec.blank if name == "validation" or not form.lab.recipe else ""
                if name != form.focused:
                    field.show(cut(field.spec.text(form.lab), _FIELD_WIDTH - 1))


def _field_rows(name: str, form: Form, need: int) -> list[_Row]:
    spec, width = FIELDS[name], form.width - 4
    if name not in editable(form.lab):
        return [_Row(spread(said(spec.label), said(spec.text(form.lab)), width), need)]
    if name != form.focused:
        return [_Row(said(spec.label), need, name)]
    problem = [_Row(spread([], said(form.problem, "error"), width), 98)] if form.problem else []
    return [_Row(said(spec.label, "key"), 99, name), *problem]


def _data_rows(form: Form) -> list[_Row]:
    if form.lab.recipe:
        needs = {"noise": 9, "n": 8, "seed": 4, "spacing": 1}
        return [row for name, need in needs.items() for row in _field_rows(name, form, need)]
    data = form.lab.raw_data()
    facts = {"y": data.labels.y, "x": data.labels.x, "n": f"{data.n:,}"}
    if data.weights is not None:
        facts["Weights"] = data.weight_rule or "a column"
    if data.sigma is not None:
        facts["Noise"] = "each row's own"
    rows = [_reading(label, text, form, 4) for label, text in facts.items()]
    return rows + (_field_rows("noise", form, 6) if data.sigma is None else [])


def _inspector_rows(form: Form) -> list[_Row]:
    def value(name: str) -> str:
        return form.readings.values.get(name, "") if form.readings else "…"

    lab, rows = form.lab, _field_rows("degree", form, 10)
    if lab.advised:
        rows.append(_reading("Chance", value("chance"), form, 9))
    if lab.advised or lab.preparation.assume:
        rows.append(_reading("Judged" if lab.assumption == AUTO else "Assumed", value("assumed"), form, 9))
    needs = {"log_likelihood": 2} | dict.fromkeys(_FURTHER, 1)
    for name, label in LABELS.items():
        if name not in _FURTHER or form.height >= _ROOMY or not lab.recipe:
            rows.append(_reading(label, value(name), form, needs.get(name, 8)))
    if lab.recipe:
        rows += _field_rows("validation", form, 3)
        errors = [("old ", "dim"), (value("old"), "text")], [("new ", "dim"), (value("new"), "fresh")]
        rows.append(_Row([], 0) if lab.validation is None else _Row(spread(*errors, form.width - 4), 7))
        if not lab.hidden:
            rows.append(_reading("Odds", value("odds"), form, 9))
    return rows


def _reading(label: str, text: str, form: Form, need: int) -> _Row:
    width = form.width - 4
    if len(label) + len(text) >= width:
        text = text.replace("  ", " ")
    return _Row(spread(said(label, "dim"), said(cut(text, width - len(label) - 1)), width), need)
