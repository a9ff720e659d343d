"""A student's answer sheets, each with the lab and the half-typed answers as they were left.

Several copies of the app may have one sheet open, so every write merges with what is stored.
"""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from polyselect.core.checks import InputError
from polyselect.files import disk
from polyselect.files.store import preferences, profile, records
from polyselect.files.store.envelope import Format
from polyselect.lab.lesson import ASSIGNED_STEP, ASSIGNMENT, Lesson
from polyselect.lab.people import digest, identity, key_of
from polyselect.lab.sheets import ANSWER, DONE, HAND_IN, HINT, SKIP, Sheet
from polyselect.lab.state import Lab
from polyselect.lab.step_ids import default_ids


class _Stored(Struct):
    sheet: Sheet
    drafts: dict[str, list[str]]  # by the step's id; two copies that type at once leave one each
    deeds: frozenset[str]
    states: list[records.State]


class _FirstAttempt(Struct):
    time: float
    answer: str
    reason: str = ""


class _FirstRecord(Struct):
    asked: str
    kind: str = ""
    attempts: list[_FirstAttempt] = []
    done: bool = False
    skipped: bool = False
    hinted: bool = False


class _FirstSheet(Struct):
    lesson: str
    ticket: str
    student: str
    records: list[_FirstRecord]
    at: int = 0
    handed_in: float = 0.0


def sheet_of_entries(fields: Any, is_handed_in: bool = False) -> dict[str, Any]:
    """Migrate a sheet of version 1, which had a record for each step. Every copy of an attempt gets the same id."""
    old = msgspec.convert(fields, _FirstSheet)
    ids = (
        [ASSIGNED_STEP] * len(old.records) if old.lesson == ASSIGNMENT else default_ids([r.asked for r in old.records])
    )
    entries: list[dict[str, Any]] = []
    for step, record in zip(ids, old.records, strict=True):
        entries += [{"kind": ANSWER, "step": step, **msgspec.structs.asdict(attempt)} for attempt in record.attempts]
        notes = {DONE: record.done, SKIP: record.skipped, HINT: record.hinted}
        entries += [{"kind": kind, "step": step, "time": 0.0} for kind, is_so in notes.items() if is_so]
    if is_handed_in or old.handed_in:
        entries.append({"kind": HAND_IN, "time": old.handed_in or max((one["time"] for one in entries), default=0.0)})
    entries.sort(key=lambda entry: entry["time"])
    before = ""
    for entry in entries:
        entry["id"] = digest(old.lesson, old.ticket, repr(entry))[:16]
        entry["after"], before = before, entry["id"]
    steps = [
        {"id": step, "text": record.asked, "kind": record.kind} for step, record in zip(ids, old.records, strict=True)
    ]
    names = {"lesson": old.lesson, "title": old.lesson, "ticket": old.ticket, "student": old.student}
    return names | {"steps": steps, "entries": entries, "at": old.at}


def _with_entries(document: dict[str, Any]) -> None:
    records.with_request(document)
    document["sheet"] = sheet_of_entries(document.get("sheet"))
    ids = {step["text"]: step["id"] for step in document["sheet"]["steps"]}
    drafts = msgspec.convert(document.get("drafts"), dict[str, str])
    document["drafts"] = {ids.get(text, text): [draft] for text, draft in drafts.items()}


_FORMAT = Format("answers", _Stored, (_with_entries,))


def _folder() -> Path:
    return disk.home() / "answers"


def _stored(path: Path) -> _Stored:
    return _FORMAT.decode(disk.read_bytes(path), path)


def _path_of(lesson: Lesson, student: str) -> Path:
    """Personal data is another for each student, and so is its sheet. Each class has sheets of its own."""
    names = [lesson.id, lesson.ticket, student if lesson.personal else ""]
    return _folder() / f"{digest(*names, *filter(None, [lesson.course]))}.json"


class Progress:
    """This is all of a lesson in progress. `keep` may be called on another thread."""

    def __init__(self, lesson: Lesson, student: str, with_lab: bool = True) -> None:
        self.path, self.sheet = _path_of(lesson, key_of(student)), Sheet.blank(lesson, student)
        self.lab: Lab | None = None
        self.deeds = frozenset[str]()
        self._drafts: dict[str, list[str]] = {}  # the stored ones that this copy has seen or written
        self._typed: dict[str, str] = {}  # since they were last written
        self._guard = threading.Lock()
        source = self._source(lesson, student)
        if source is None:
            self.sheet = _with_earlier_progress(self.sheet)
            return
        stored = _stored(source)
        self.sheet, self._drafts = self.sheet.merged(stored.sheet), stored.drafts
        was_at, steps = stored.sheet.steps[stored.sheet.at : stored.sheet.at + 1], self.sheet.steps
        # Steps may have been added or dropped before it, and it may itself have gone.
        same = [at for at, step in enumerate(steps) for old in was_at if old.id == step.id]
        same = same or [at for at, step in enumerate(steps) for old in was_at if old.text == step.text]
        self.sheet = replace(self.sheet, at=next(iter(same), min(stored.sheet.at, len(steps) - 1)))
        if with_lab and same and was_at[0].text == steps[same[0]].text and stored.states:
            self.lab, self.deeds = records.labs_in(source, stored.states)[0], stored.deeds

    def _source(self, lesson: Lesson, student: str) -> Path | None:
        """Sheets of version 1 knew of no class, and took a login such as a.b for the name "a b"."""
        if os.path.exists(self.path):
            return self.path
        earlier = _path_of(lesson._replace(course=""), identity(student))
        if lesson.course in ("", profile.recall().earlier_class) and os.path.exists(earlier):
            is_theirs = not lesson.personal or key_of(_stored(earlier).sheet.student) == key_of(student)
            return earlier if is_theirs else None
        return None

    def change(self, change: Callable[[Sheet], Sheet]) -> None:
        with self._guard:
            self.sheet = change(self.sheet)

    def refresh(self) -> None:
        """Take in what another copy has stored meanwhile."""
        if os.path.exists(self.path):
            stored = _stored(self.path)
            with self._guard:
                self.sheet = self.sheet.merged(stored.sheet)
                self._drafts |= {step: texts for step, texts in stored.drafts.items() if step not in self._typed}

    def draft(self, step: str) -> str:
        if step in self._typed:
            return self._typed[step]
        texts = self._drafts.get(step, [])
        return "\n".join(text for text in texts if not any(other != text and other.startswith(text) for other in texts))

    def type(self, step: str, text: str) -> None:
        with self._guard:
            if text != self.draft(step):
                self._typed[step] = text

    def keep(self) -> None:
        """A draft takes the place only of those that this copy has seen."""
        with disk.in_turn():
            stored = _stored(self.path) if os.path.exists(self.path) else None
            with self._guard:
                if stored:
                    self.sheet = self.sheet.merged(stored.sheet)
                sheet, typed, drafts = self.sheet, dict(self._typed), dict(stored.drafts if stored else self._drafts)
            for step, text in typed.items():
                unseen = [other for other in drafts.get(step, []) if other not in self._drafts.get(step, [])]
                drafts[step] = list(dict.fromkeys(filter(None, [*unseen, text])))
            states = records.states_of(self.path, [self.lab] if self.lab else [])
            records.write(self.path, _FORMAT.encode(_Stored(sheet, drafts, self.deeds, states)), states)
        with self._guard:
            for step, text in typed.items():
                self._drafts[step] = [text]
                if self._typed[step] == text:
                    del self._typed[step]


def _with_earlier_progress(sheet: Sheet) -> Sheet:
    """Version 1 of the preferences counts the steps that were passed, and knows of no answers."""
    passed = 0
    with suppress(InputError):  # the launch has said so
        passed = 0 if sheet.course else preferences.recall().get(f"lesson {sheet.title}", 0)
    for index, step in enumerate(sheet.steps[:passed]):
        if not step.kind:
            sheet = sheet.noting(index, DONE)
    return replace(sheet, at=next((index for index, step in enumerate(sheet.work) if not step.done), 0))


def add_to(path: Path, sheet: Sheet) -> None:
    with disk.in_turn():
        stored = _stored(path)
        disk.write(path, _FORMAT.encode(replace(stored, sheet=stored.sheet.merged(sheet))))


def any_begun() -> bool:
    return any(_folder().glob("*.json"))


def all_sheets() -> dict[Path, Sheet]:
    """Return those that can be read, the latest first."""
    sheets = {}
    for path in records.latest_first(_folder()):
        with suppress(InputError):
            sheets[path] = _stored(path).sheet
    return sheets
