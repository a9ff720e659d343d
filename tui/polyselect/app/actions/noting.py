"""The notebook: adding to it, reviewing it, and writing it as a report."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from polyselect.app.actions.opening import open_lab
from polyselect.app.actions.writing import write_file
from polyselect.app.dialogs.picker import Choice, Picker
from polyselect.app.dialogs.question import Confirmation, Question
from polyselect.app.session import Session
from polyselect.core.checks import InputError
from polyselect.files.store import notebook, records
from polyselect.files.store.notebook import Note
from polyselect.present.reports.documents import notebook_report
from polyselect.present.text.spans import said
from polyselect.present.text.subjects import subject_text
from polyselect.present.views.registry import view_of

_HINTS = "`enter` Show  `e` Edit  `x` Delete  `J` `K` Move  `w` Report"


async def add_note(session: Session) -> None:
    lab = replace(session.lab.require_data(), saved=True)
    question = "".join(mode.question for mode in session.modes)
    dialog = Question(f"Note: {view_of(lab).heading(lab)}", "", str, session.draft_remark, append=True)
    dialog.add_class("low")  # clear of the view that it is about
    remark = await session.tasks.ask(dialog)
    session.draft_remark = dialog.text  # it outlasts Escape and a failed write
    if remark is not None:
        await session.tasks.write("Noting", lambda: notebook.add(lab, remark, question))
        session.draft_remark = ""
        session.say("added to the notebook: N reviews it", "better")
        session.did("note")


async def _read_notes(session: Session) -> list[Note]:
    """Tells of any note that cannot be read."""
    await session.tasks.writes_done()  # a note just added belongs among them
    notes, problems = await session.tasks.compute("Reading the notebook", notebook.read_all)
    session.log.add(said(problem, "error") for problem in problems)
    if not notes:
        raise InputError("the notebook is empty: n adds the current view to it")
    return notes


def _heading(note: Note) -> str:
    return view_of(note.lab).heading(note.lab)


async def show_notebook(session: Session) -> None:
    at: int | None = 0
    while at is not None:
        notes = await _read_notes(session)
        choices = [
            Choice(
                f"{index + 1}. {_heading(note)}",
                note.remark or ("" if session.lab.secret else subject_text(note.lab)),
                index,
                "exJKw",
            )
            for index, note in enumerate(notes)
        ]
        picked = await session.tasks.ask(Picker("Notebook", choices, _HINTS, at))
        at = await _act_on(session, notes, picked.value, picked.key) if picked else None


async def _act_on(session: Session, notes: list[Note], index: int, key: str) -> int | None:
    """The row at which to show the list again, if it should be."""
    note, tasks = notes[index], session.tasks
    if key == "enter":
        open_lab(session, note.lab)
        session.log.add([said(f"Note {index + 1}: {note.remark}", "title")], note.lab)
    elif key == "w":
        await write_report(session)
    elif key in "JK":
        other = min(index + 1, len(notes) - 1) if key == "J" else max(index - 1, 0)
        await tasks.write("Moving the note", partial(notebook.swap, note, notes[other]))
        return other
    elif key == "e":

        def save(remark: str) -> bool:  # here, so that the text stays in the dialog if it fails
            notebook.write(note._replace(remark=remark))
            return True

        if await tasks.ask(Question(f"Note: {_heading(note)}", subject_text(note.lab), save, note.remark, append=True)):
            return index
    elif await tasks.ask(Confirmation(f"Delete note {index + 1}, {_heading(note)}?")):
        records.delete(note.path)
        return index
    return None


async def write_report(session: Session) -> None:
    notes = [(note.lab, note.remark, note.question) for note in await _read_notes(session)]

    def content(ending: str) -> str:
        return notebook_report(notes, ending[1:], session.room.ascii_only, notebook.byline())

    if await write_file(session, "Write the notebook as a report", "report", [".html", ".md"], content):
        session.did("report")
