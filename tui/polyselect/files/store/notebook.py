"""The notebook: states of the lab with the student's remarks. One record each, so running copies cannot collide."""

from __future__ import annotations

import getpass
from datetime import date
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from polyselect.core.checks import InputError
from polyselect.files import disk
from polyselect.files.store import records
from polyselect.files.store.documents import Format
from polyselect.lab.state import Lab


class Note(NamedTuple):
    lab: Lab
    remark: str
    question: str  # the step of a lesson that it answers, if any
    position: float  # notes are shown in this order
    path: Path


class _StoredNote(Struct):
    remark: str
    question: str
    position: int | float
    states: Annotated[list[records.State], Meta(min_length=1, max_length=1)]


_FORMAT = Format("note", _StoredNote, (records.with_preparation,))


def add(lab: Lab, remark: str, question: str = "") -> None:
    path = records.new_path(disk.home() / "notebook")
    write(Note(lab, remark, question, int(path.stem.partition("-")[0], 16), path))


def write(note: Note) -> None:
    states = records.states_of(note.path, [note.lab])
    records.write(note.path, _FORMAT.encode(_StoredNote(note.remark, note.question, note.position, states)), states)


def swap(first: Note, second: Note) -> None:
    write(first._replace(position=second.position))
    write(second._replace(position=first.position))


def read_all() -> tuple[list[Note], list[str]]:
    """The notes in order, and a message for each that cannot be read."""
    notes, problems = [], []
    for path in records.paths_in(disk.home() / "notebook"):
        try:
            stored = _FORMAT.decode(disk.read_bytes(path), path)
            (lab,) = records.labs_in(path, stored.states)
            notes.append(Note(lab, stored.remark, stored.question, stored.position, path))
        except InputError as error:
            problems.append(str(error))
    return sorted(notes, key=lambda note: note.position), problems


def byline() -> str:
    """Whose notebook this is, and today's date, for the top of a report."""
    try:
        return f"{getpass.getuser()}, {date.today()}"
    except (KeyError, OSError):  # an account with no name
        return str(date.today())
