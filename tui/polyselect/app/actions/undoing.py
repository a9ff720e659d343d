"""Undo and redo."""

from __future__ import annotations

from polyselect.app.session import Session
from polyselect.core.checks import InputError
from polyselect.lab.history import History
from polyselect.present.text.spans import plain, without_truth
from polyselect.present.text.subjects import subject_line


def undo(session: Session) -> None:
    if not session.history.past:
        raise InputError("there is nothing to undo")
    _travel(session, session.history.undone(), "Undone")
    session.did("undo")


def redo(session: Session) -> None:
    if not session.history.future:
        raise InputError("there is nothing to redo")
    _travel(session, session.history.redone(), "Redone")


def _travel(session: Session, history: History, how: str) -> None:
    session.offer(lambda mode: mode.press())  # drops a grabbed point
    session.restore(history)
    subject = subject_line(session.lab, "text")
    session.say(f"{how}; now {plain(without_truth(subject) if session.lab.secret else subject)}")
