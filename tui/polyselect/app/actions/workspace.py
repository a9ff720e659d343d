"""The current work: resuming it, opening other data without losing it, undo and redo."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from polyselect.app.actions.lessons import start_lesson
from polyselect.app.actions.selection_runs import tell_verdict
from polyselect.app.session import Session
from polyselect.core.checks import InputError
from polyselect.files.store import answers
from polyselect.lab.history import History
from polyselect.lab.lesson import assigned_lesson
from polyselect.lab.state import Lab
from polyselect.present.text.spans import line_of, plain, sentence, with_keys, without_truth
from polyselect.present.text.subjects import subject_line

_WELCOME = (
    "The points define a true curve. The fit sees only noisy samples of it.",
    "Press `+` or `-` to fit another degree, and `a` or `b` to let AIC or BIC choose.",
)
_NEW, _RETURNING = "New here? `>` starts the guided lessons", "`>` goes on with your lessons where you left them"


@contextmanager
def logged(session: Session, consequence: str) -> Iterator[None]:
    """Log an InputError with its `consequence` and carry on, since an unusable stored file is no reason to stop."""
    try:
        yield
    except InputError as error:
        session.log.add([line_of(f"{sentence(str(error))}. {consequence}", "error")])


def resume(session: Session, greet: bool) -> None:
    if greet:
        lessons = _RETURNING if answers.any_begun() else _NEW
        session.log.add(with_keys(text, "dim") for text in (*_WELCOME, f"{lessons}, and `/` explains the numbers."))
    with logged(session, "It was left as it is, and the lab starts afresh."):
        if resumed := session.autosave.resume():
            session.history = resumed
            if greet:
                session.log.add([with_keys("Your work is back as you left it; `u` still undoes.", "dim")])


def open_lab(session: Session, lab: Lab) -> None:
    """Switch to `lab`. Unsaved work stays one undo away, and is also kept on disk as earlier work."""
    if lab.samples and lab.samples.labels.assigned:
        session.perform(partial(start_lesson, lesson=assigned_lesson(lab)))
        return
    session.offer(lambda mode: mode.leave())
    current = session.lab
    if not current.saved and not current.empty and lab.subject != current.subject:
        if not session.shelved or session.shelved.subject != current.subject:
            session.autosave.note(session.history, shelve=True)
        session.shelved = current
        session.say("your unsaved work is kept: u brings it back, and o lists it")
    session.focus()
    session.edit(lab)
    if not lab.recipe:
        note = lab.original().labels.note
        session.log.add([line_of(note)] if note else [], lab)
        session.perform(tell_verdict)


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
