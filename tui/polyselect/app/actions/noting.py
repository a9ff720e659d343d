"""The notebook: adding to it, reviewing it, and writing it as a report."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from textual.widgets import Input

from polyselect.app.actions.sessions import open_lab
from polyselect.app.actions.viewing import with_data
from polyselect.app.dialogs.basic import Choice, Confirmation, Picker, Question, ask_for_file
from polyselect.core.checks import InputError
from polyselect.files.store import notebook, records
from polyselect.files.store.notebook import Note
from polyselect.present.reports.sections import note_title
from polyselect.present.reports.writing import notebook_report
from polyselect.present.text.spans import said
from polyselect.present.text.subjects import subject_text

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp

_EMPTY = "the notebook is empty: n adds the current view to it"


def add_note(app: LabApp) -> None:
    if app.run_in_progress:
        app.run_in_progress.skip()
    lab = replace(with_data(app), saved=True)

    question = app.guide.question if app.guide else ""

    def added(_: None) -> None:
        app.draft_remark = ""
        app.say("added to the notebook: N reviews it", "better")
        app.did("note")

    def read(text: str) -> Callable[[], object]:
        return lambda: app.write("Noting", lambda: notebook.add(lab, text, question), added)

    app.open_dialog(_NewRemark(f"Note: {note_title(lab)}", "", read, app.draft_remark, append=True))


class _NewRemark(Question):
    """At the foot of the screen, clear of the view that it is about. Its text outlasts Escape and a failed write."""

    DEFAULT_CLASSES = "low"

    def action_close(self) -> None:
        self.lab_app.draft_remark = self.query_one(Input).value
        super().action_close()


def _with_notes(app: LabApp, then: Callable[[list[Note]], None]) -> None:
    """Read the notebook, telling of any note that cannot be read."""
    app.writes.finish(1)  # a note just added belongs among them

    def read(found: tuple[list[Note], list[str]]) -> None:
        notes, problems = found
        app.log_panel.add(said(problem, "error") for problem in problems)
        if not notes:
            raise InputError(_EMPTY)
        then(notes)

    app.work("Reading the notebook", notebook.read_all, read)


def show_notebook(app: LabApp, at: int = 0) -> None:
    def show(notes: list[Note]) -> None:
        hints = "`enter` Show  `e` Edit  `x` Delete  `J` `K` Move  `w` Report"
        app.open_dialog(Picker("Notebook", [_choice(app, notes, index) for index in range(len(notes))], hints, at))

    _with_notes(app, show)


def _choice(app: LabApp, notes: list[Note], index: int) -> Choice:
    note = notes[index]

    def then_list(operation: Callable[[], object], at: int = index) -> None:
        operation()
        show_notebook(app, at)

    def show() -> None:
        open_lab(app, note.lab)
        app.log_panel.add([said(f"Note {index + 1}: {note.remark}", "title")], note.lab)

    def edit() -> None:
        def read(text: str) -> Callable[[], object]:
            notebook.write(note._replace(remark=text))
            return partial(show_notebook, app, index)

        app.open_dialog(Question(f"Note: {note_title(note.lab)}", subject_text(note.lab), read, note.remark, True))

    def move(step: int) -> None:
        other = max(0, min(index + step, len(notes) - 1))
        then_list(partial(notebook.swap, note, notes[other]), other)

    delete = partial(then_list, partial(records.delete, note.path))
    actions: dict[str, Callable[[], object]] = {
        "enter": show,
        "e": edit,
        "x": lambda: app.open_dialog(Confirmation(f"Delete note {index + 1}, {note_title(note.lab)}?", delete)),
        "J": partial(move, 1),
        "K": partial(move, -1),
        "w": partial(write_report, app),
    }
    return Choice(f"{index + 1}. {note_title(note.lab)}", note.remark or subject_text(note.lab), actions)


def write_report(app: LabApp) -> None:
    def ask(notes: list[Note]) -> None:
        def content(ending: str) -> str:
            return notebook_report([note[:3] for note in notes], ending[1:], app.ascii_only, notebook.byline())

        ask_for_file(app, "Write the notebook as a report", "report.html", [".html", ".md"], content, "report")

    _with_notes(app, ask)
