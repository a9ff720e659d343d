"""Starting, opening other data without losing work, backing out, and leaving."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from polyselect.app.actions import points, selecting, viewing
from polyselect.core.checks import InputError
from polyselect.files.store import preferences
from polyselect.lab.state import Lab
from polyselect.present.text.spans import said, sentence, with_keys

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp, Start

_WELCOME = (
    "The points define a true polynomial, and the data is noisy samples of it.",
    "Move with the arrows and press `space` to add a point; `g` grabs one.",
    "Press `+` or `-` to fit another degree, then `a` or `b` to let AIC or BIC choose.",
    "Press `?` for help and guided lessons, or `o` to open data of your own.",
)


@contextmanager
def _logged(app: LabApp, consequence: str) -> Iterator[None]:
    """A stored file that cannot be used is no reason to stop."""
    try:
        yield
    except InputError as error:
        app.log_panel.add([said(f"{sentence(str(error))}. {consequence}", "error")])


def begin(app: LabApp, start: Start) -> None:
    resumed = None
    if not (start.lab or start.lesson):
        app.log_panel.add(with_keys(text, "dim") for text in _WELCOME)
    with _logged(app, "It was left as it is, and the lab starts afresh."):
        resumed = app.autosave.resume()
    with _logged(app, "It was left as it is."):
        app.theme = "light" if preferences.recall().get("light") else "dark"
    if resumed:
        app.history = resumed
        if not (start.lab or start.lesson):
            app.log_panel.add([with_keys("Your work is back as you left it; `u` still undoes.", "dim")])
    if start.lab:
        open_lab(app, start.lab)
    if start.lesson:
        from polyselect.app.guides.lessons import start_lesson

        start_lesson(app, start.lesson)


def open_lab(app: LabApp, lab: Lab) -> None:
    """Work that exists nowhere else stays one undo away, and is also kept for good as earlier work."""
    if app.guide:
        app.guide.leave()
    if not app.lab.saved and not app.lab.empty and lab.subject != app.lab.subject:
        if not app.shelved or app.shelved.subject != app.lab.subject:
            app.autosave.note(app.history, shelve=True)
        app.shelved = app.lab
        app.say("your unsaved work is kept: u brings it back, and o lists it", "text")
    app.enter("canvas")
    app.change(lab, object())
    if not lab.recipe:
        note = lab.raw_data().labels.note
        app.log_panel.add([said(note)] if note else [], lab)
        selecting.summarise(app)


def autosave_reported(app: LabApp, problem: str | None) -> None:
    app.unsaved_problem = problem
    text = (
        f"Your work is not being saved: {problem}. Saving is tried again by itself."
        if problem
        else "Saving works again."
    )
    app.log_panel.add([said(text, "error" if problem else "better")])
    app.redraw()


def switch_theme(app: LabApp) -> None:
    app.theme = "light" if app.theme == "dark" else "dark"
    app.repaint()
    preferences.remember({"light": int(app.theme == "light")})


def go_on(app: LabApp) -> None:
    """Enter: finish the nearest thing that is under way."""
    if app.zone != "canvas":
        app.enter("canvas")
    elif app.run_in_progress:
        app.run_in_progress.skip()
    elif app.canvas.grab:
        app.canvas.grab = None
        if app.guide and app.guide.done:
            app.guide.go_on()
    elif not (app.guide and app.guide.go_on()) and app.lab.view == "study":
        viewing.load_cell(app)


def back_out(app: LabApp) -> bool:
    """Escape: abandon the nearest thing that is under way; False if there is none."""
    if app.zone != "canvas":
        app.enter("canvas")
    elif app.run_in_progress:
        app.run_in_progress.stop("stopped")
    elif app.canvas.grab:
        points.put_back(app)
    elif lane := app.busy_lane:
        lane.cancel()
        app.say("cancelled", "text")
    else:
        return app.main.stop_painting()
    return True


def interrupt(app: LabApp) -> None:
    if not back_out(app):
        app.exit()


def step_guide(app: LabApp, step: int) -> None:
    if not app.guide:
        raise InputError("no lesson is open: press ? and then L")
    app.guide.step(step)


def leave(app: LabApp) -> None:
    if app.guide and not app.main.too_small:
        app.guide.leave()
        app.say("your own work is back", "text")
    else:
        app.exit()
