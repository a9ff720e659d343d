"""A student's answer sheet for one lesson. The bounds on its fields hold against a file that was tampered with."""

from __future__ import annotations

import time
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from polyselect.lab.lesson import Lesson
from polyselect.lab.questions import MAX_ANSWER, TEXT

MAX_STEPS = 200
_MOST_TRIES = 30  # that are kept, among them the first

Moment = Annotated[float, Meta(ge=0, le=1e11)]  # seconds from 1970
Short = Annotated[str, Meta(max_length=1000)]
Written = Annotated[str, Meta(max_length=MAX_ANSWER)]
StepIndex = Annotated[int, Meta(ge=0, le=MAX_STEPS)]


class Attempt(Struct, frozen=True, order=True, omit_defaults=True):
    time: Moment
    answer: Written
    reason: Written = ""


class Record(Struct, frozen=True, omit_defaults=True):
    """Of one step."""

    asked: Short
    kind: Short = ""  # of its question, if it has one
    attempts: Annotated[tuple[Attempt, ...], Meta(max_length=_MOST_TRIES)] = ()
    done: bool = False
    skipped: bool = False
    hinted: bool = False

    def joined(self, other: Record) -> Record:
        """With all that either has."""
        attempts, most = sorted({*self.attempts, *other.attempts}), 2 if self.kind == TEXT else _MOST_TRIES
        flags = {name: getattr(self, name) or getattr(other, name) for name in ("done", "skipped", "hinted")}
        return replace(self, attempts=(*attempts[:1], *attempts[1:][1 - most :]), **flags)


class Sheet(Struct, frozen=True):
    lesson: Short
    ticket: Short
    student: Short
    records: Annotated[tuple[Record, ...], Meta(max_length=MAX_STEPS)]
    at: StepIndex = 0
    handed_in: Moment = 0.0

    @classmethod
    def blank(cls, lesson: Lesson, student: str) -> Sheet:
        records = (Record(step.text, step.question.kind if step.question else "") for step in lesson.steps)
        return cls(lesson.title, lesson.ticket, student, tuple(records))

    @property
    def questions(self) -> list[Record]:
        return [record for record in self.records if record.kind]

    @property
    def finished(self) -> bool:
        return all(record.done for record in self.records)

    @property
    def begun(self) -> bool:
        return any(record.done or record.skipped or record.attempts for record in self.records)

    @property
    def reached_the_end(self) -> bool:
        return any(record.done or record.skipped for record in self.records[-1:])

    @property
    def over(self) -> bool:
        return bool(self.handed_in) if self.questions else self.finished

    @property
    def changed_since_handed_in(self) -> bool:
        return any(attempt.time > self.handed_in for record in self.records for attempt in record.attempts)

    def noting(self, index: int, **news: Any) -> Sheet:
        record = self.records[index]
        changed = record.joined(Record(record.asked, **news))
        return replace(self, records=(*self.records[:index], changed, *self.records[index + 1 :]))

    def answering(self, index: int, answer: str, reason: str, done: bool) -> Sheet:
        return self.noting(index, attempts=(Attempt(time.time(), answer, reason),), done=done)

    def filled_from(self, other: Sheet) -> Sheet:
        """With the answers of `other` too. The lesson may have been edited, so a step is found by its text first."""
        own_texts = {record.asked for record in self.records}
        by_text = {record.asked: record for record in other.records}
        records = []
        for index, record in enumerate(self.records):
            match = other.records[index] if index < len(other.records) else None
            if match is None or match.asked in own_texts - {record.asked}:
                match = by_text.get(record.asked)
            elif match.asked != record.asked:
                match = by_text.get(record.asked, match)
            records.append(record.joined(match) if match and match.kind == record.kind else record)
        return replace(self, records=tuple(records), handed_in=max(self.handed_in, other.handed_in))
