"""Mangled files give data or a message, never a crash. POLYSELECT_FUZZ multiplies the rounds."""

import os
import random
from pathlib import Path

import pytest

import polyselect as ps
from polyselect.files.lesson_files import lesson_paths, read_lesson
from polyselect.files.store import autosave
from polyselect.present.views.registry import VIEWS
from tests.files.test_tables import SAME_TABLE, workbook
from tests.references import DATA

ROUNDS = 400 * int(os.environ.get("POLYSELECT_FUZZ", "1"))
PIECES = [
    *b'",;\t \n\r#-.e0{}[]:=',
    b"null",
    b"true",
    b"1e400",
    b"nan",
    b"\xff",
    b"\0",
    b"2024-02-30",
    b'""',
    b"[]",
    b"9" * 30,
]


def mangled(raw, generator):
    raw = bytearray(raw)
    for _ in range(generator.randint(1, 4)):
        at, piece = generator.randrange(len(raw) + 1), generator.choice(PIECES)
        elsewhere = generator.randrange(len(raw) + 1)
        options = [b"", bytes([piece]) if isinstance(piece, int) else piece, raw[elsewhere : elsewhere + 12]]
        raw[at : at + generator.choice([0, 1, 1, 3, 12])] = generator.choice(options)
    return bytes(raw)


def analysed(path):
    return ps.select(ps.load(path))


def samples(kind):
    stored = DATA / "formats" / "v1"
    if kind == "table":
        return [text.encode() for text in SAME_TABLE.values()], "f.csv", analysed
    if kind == "workbook":
        workbook([["x", "y"], [1, 2], [3, 4]])
        return [Path("book.xlsx").read_bytes()], "f.xlsx", analysed
    if kind == "data set":
        return [path.read_bytes() for path in (stored / "data").iterdir()], "f.json", analysed
    if kind == "work":
        for path in (stored / "work").iterdir():
            Path(path.name).write_bytes(path.read_bytes())
        (path,) = Path().glob("*.json")
        return [path.read_bytes()], path.name, lambda path: autosave.read(path).lab.fit()
    return [path.read_bytes() for path in lesson_paths()], "f.toml", lambda path: read_lesson(path, VIEWS)


@pytest.mark.parametrize("kind", ["table", "workbook", "data set", "work", "lesson"])
def test_mangled_files(kind):
    generator, (originals, name, read) = random.Random(kind), samples(kind)
    outcomes = set()
    for _ in range(ROUNDS):
        Path(name).write_bytes(mangled(generator.choice(originals), generator))
        try:
            outcomes.add(bool(read(Path(name))))
        except ps.InputError as error:
            outcomes.add(not str(error))
    assert outcomes == {True, False}
