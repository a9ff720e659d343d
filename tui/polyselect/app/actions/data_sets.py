"""Named data sets, examples and earlier unsaved work, in one list."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from polyselect.app.actions.browsing import browse
from polyselect.app.actions.sessions import open_lab
from polyselect.app.actions.viewing import with_data
from polyselect.app.dialogs.basic import Choice, Confirmation, Picker, Question, after_asking
from polyselect.core.checks import InputError
from polyselect.files import disk, sources
from polyselect.files.store import autosave, library
from polyselect.files.tables.options import Options
from polyselect.lab.state import Lab
from polyselect.present.text.subjects import subject_text, summary

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp


def save(app: LabApp) -> None:
    lab = with_data(app)

    def store(name: str) -> None:
        def stored(_: None) -> None:
            if app.lab.subject == lab.subject:
                app.change(replace(app.lab, name=name, saved=True))
            app.say(f"saved as {name}", "better")

        app.write("Saving", lambda: library.store(name, lab.raw_data()), stored)

    _ask_name(app, "Save the data set", lab.name, store)


def _ask_name(app: LabApp, title: str, suggestion: str, then: Callable[[str], object], old: str | None = None) -> None:
    def read(text: str) -> Callable[[], object]:
        name = library.clean_name(text)
        if name == old:
            raise InputError("that is the name it has now")
        return after_asking(app, library.exists(name), f"The data set {name}", partial(then, name))

    app.open_dialog(Question(title, "A name, such as LinearData_HiNoise_30pnts", read, suggestion))


def show_data_sets(app: LabApp) -> None:
    def job() -> list[Choice]:
        return [
            *(_saved(app, name) for name in library.names()),
            *filter(None, (_earlier(app, path) for path in autosave.stored() if path != app.autosave.path)),
            Choice("Open a file", "CSV, text, xlsx or a data set file", {"enter": partial(browse, app)}),
            Choice("New sketch", "the parabola of the first launch", {"enter": partial(open_lab, app, Lab())}),
            *(_example(app, name, about) for name, about in sources.EXAMPLES.items()),
        ]

    hints = "`enter` Open  `c` Copy  `r` Rename  `x` Delete"
    app.work("Listing", job, lambda choices: app.open_dialog(Picker("Data sets", choices, hints)))


def _example(app: LabApp, name: str, about: str) -> Choice:
    def job() -> Lab:
        return Lab.of(sources.read(sources.open_example(name, Options()), name, Options()), name)

    return Choice(name, about, {"enter": lambda: app.work("Opening", job, partial(open_lab, app))})


def _saved(app: LabApp, name: str) -> Choice:
    def job() -> Lab:
        return Lab.of(sources.read(library.read(name), name, Options()), name)

    def changed(operation: Callable[[], object], now_called: str | None = None) -> None:
        operation()
        if app.lab.name == name and now_called is not None:
            app.change(replace(app.lab, name=now_called, saved=app.lab.saved and bool(now_called)))
        show_data_sets(app)

    def copy(new: str) -> None:
        changed(partial(library.copy, name, new))

    def rename(new: str) -> None:
        changed(partial(library.rename, name, new), new)

    delete = partial(changed, partial(library.delete, name), "")
    actions: dict[str, Callable[[], object]] = {
        "enter": lambda: app.work("Opening", job, partial(open_lab, app)),
        "c": partial(_ask_name, app, f"Copy {name}", f"{name} copy", copy, name),
        "r": partial(_ask_name, app, f"Rename {name}", name, rename, name),
        "x": lambda: app.open_dialog(Confirmation(f"Delete the data set {name}?", delete)),
    }
    return Choice(name, library.described(name, summary), actions)


def _earlier(app: LabApp, path: Path) -> Choice | None:
    """Work that was never saved under a name: set aside by opening other data, or left by another copy."""

    def discard() -> None:
        autosave.discard(path)
        app.shelved = None
        show_data_sets(app)

    actions: dict[str, Callable[[], object]] = {
        "x": lambda: app.open_dialog(Confirmation("Delete this unsaved work?", discard))
    }
    try:
        with disk.explained(f"cannot read {path}"):
            name = time.strftime("Unsaved, %d %b %H:%M", time.localtime(path.stat().st_mtime))
        lab = autosave.read(path).lab
    except InputError as error:
        return Choice("Unreadable work", str(error), actions | {"enter": partial(app.say, str(error), "error")})
    return None if lab.saved else Choice(name, subject_text(lab), actions | {"enter": partial(open_lab, app, lab)})
