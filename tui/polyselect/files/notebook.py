"""The notebook: states of the lab with the student's remarks. One record each, so running copies cannot collide."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from polyselect.core.checks import InputError
from polyselect.core.lab import Lab
from polyselect.files import disk, records
from polyselect.files.documents import opened, typed


class Note(NamedTuple):
    lab: Lab
    remark: str
    position: float  # notes are shown in this order
    path: Path


def add(lab: Lab, remark: str) -> None:
    path = records.new_path(disk.home() / "notebook")
    write(Note(lab, remark, int(path.stem.partition("-")[0], 16), path))


def write(note: Note) -> None:
    records.write(note.path, "note", [note.lab], {"remark": note.remark, "position": note.position})


def swap(first: Note, second: Note) -> None:
    write(first._replace(position=second.position))
    write(second._replace(position=first.position))


def read_all() -> tuple[list[Note], list[str]]:
    """The notes in order, and a message for each that cannot be read."""
    notes, problems = [], []
    for path in records.paths_in(disk.home() / "notebook"):
        try:
            with opened(disk.read_bytes(path), "note", path) as fields:
                (lab,) = records.labs_in(path, fields["states"])
                notes.append(Note(lab, typed(fields["remark"], str), typed(fields["position"], int | float), path))
        except InputError as error:
            problems.append(str(error))
    return sorted(notes, key=lambda note: note.position), problems
