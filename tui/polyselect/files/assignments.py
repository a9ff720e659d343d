"""From a roster to one data set file for each student, and the answer key."""

from __future__ import annotations

import os
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from polyselect.core.checks import InputError, shown
from polyselect.core.data.points import points_text
from polyselect.core.numerics.arrays import blocks
from polyselect.core.selection.choosing import select
from polyselect.core.selection.criterion import Needs
from polyselect.core.selection.registry import CRITERIA
from polyselect.files import disk
from polyselect.files.exports import csv_rows
from polyselect.files.store import library
from polyselect.files.store.data_file import as_json
from polyselect.files.tables.text import decode
from polyselect.lab.puzzles import personal_data

MAX_STUDENTS = 5000
_HEADING = re.compile(r"(full |student )?names?|students?", re.IGNORECASE)
_SEVERAL_COLUMNS = re.compile(r"[,;\t]\S*@|\w[,;\t]\w|\"[,;]\S")


class Assignment(NamedTuple):
    secret: str
    degrees: range
    noise: float
    n: int


def read_roster(path: Path, encoding: str | None) -> dict[str, str]:
    """Each name with its file name. The roster has one name a line."""
    files: dict[str, str] = {}
    lines: dict[str, int] = {}
    text = decode(disk.read_bytes(path, 10**6), path.name, encoding).removeprefix("\ufeff")
    for number, line in enumerate(text.splitlines(), 1):
        name = " ".join(line.split()).rstrip(",;")  # a spreadsheet pads its rows, and quotes names with commas
        if len(name) > 1 and name[0] == name[-1] == '"':
            name = name[1:-1].replace('""', '"')
        if not name.strip() or name.startswith("#") or (not files and _HEADING.fullmatch(name)):
            continue
        if _SEVERAL_COLUMNS.search(line.strip()):
            raise InputError(f"{path.name}, line {number}: this looks like several columns, and a roster has one")
        try:
            name = library.clean_name(name)
            files[name] = library.file_name(name)
        except InputError as error:
            raise InputError(f"{path.name}, line {number}: {error}") from None
        folded = unicodedata.normalize("NFKC", name).casefold()  # some file systems would give them one file
        if folded in lines:
            raise InputError(f"{path.name}, line {number}: {shown(name)} is also on line {lines[folded]}")
        lines[folded] = number
    if not 0 < len(files) <= MAX_STUDENTS:
        raise InputError(f"{path.name} must hold from 1 to {MAX_STUDENTS:,} names, one a line")
    return files


def write_assignment(assignment: Assignment, files: dict[str, str], folder: Path, key: Path) -> None:
    """The key is written first: data sets without it could not be marked."""
    secret, degrees, noise, n = assignment
    textbook = [key for key, criterion in CRITERIA.items() if criterion.needs is not Needs.ROWS]
    searches = [(criterion, search) for search in ("all", "first-worse") for criterion in textbook]
    rows: list[list[object]] = [
        ["name", "file", "true_degree", *(f"{c}_{s}" for c, s in searches), "noise", "n", "points", "seed"]
    ]
    names = list(files)
    for part in blocks(len(names), 1):
        name = names[part.start]
        truth, data = personal_data(secret, name, degrees, noise, n)
        answers = [select(data, criterion, search).degree for criterion, search in searches]
        file = os.fsencode(files[name]).decode()  # as it is on disk, in any locale
        rows.append([name, file, truth.degree, *answers, noise, n, points_text(truth.points), secret])
    with disk.explained(f"cannot create {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
    disk.write(key, [b"\xef\xbb\xbf", csv_rows(rows)], private=True)  # Excel needs the mark to read names as UTF-8
    for name in names:
        disk.write(folder / files[name], as_json(personal_data(secret, name, degrees, noise, n)[1]))
