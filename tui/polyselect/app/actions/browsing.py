"""Finding a file and opening it."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from polyselect.app.actions.sessions import open_lab
from polyselect.app.dialogs.basic import Choice, Picker, Question
from polyselect.app.dialogs.columns import Columns
from polyselect.core.checks import InputError
from polyselect.core.data.samples import Data
from polyselect.files import disk, sources
from polyselect.files.tables.options import Options
from polyselect.files.tables.table import Table
from polyselect.lab.state import Lab

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp

_ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".tab", ".prn", ".xlsx", ".xlsm", ".json")
_MAX_LISTED = 500


def browse(app: LabApp, folder: Path | None = None) -> None:
    with disk.explained(f"cannot list {folder or 'the current folder'}"):
        here = (folder or Path.cwd()).resolve()
        entries = [entry for entry in os.scandir(here) if not entry.name.startswith(".")]
    typing = {"/": partial(_type_path, app, here)}
    choices = [Choice("Type a path", "", {**typing, "enter": typing["/"]})]
    listed = sorted((os.path.isdir(entry), entry.name.casefold(), Path(entry.path)) for entry in entries)
    for is_folder, _, path in [e for e in listed if e[0] or e[2].suffix.lower() in _ENDINGS][:_MAX_LISTED]:
        choices.append(Choice(path.name + "/" * is_folder, "", {**typing, "enter": partial(_open_path, app, path)}))
    choices.append(Choice("../", "", {**typing, "enter": partial(browse, app, here.parent)}))
    app.open_dialog(Picker(str(here), choices, "`enter` Open  `/` Type a path", at=1))


def _type_path(app: LabApp, here: Path) -> None:
    def read(text: str) -> Callable[[], object]:
        if not os.path.exists(path := here / disk.as_path(text)):
            raise InputError(f"there is no file or folder {path}")
        return partial(_open_path, app, path)

    app.open_dialog(Question("Open", f"A file or a folder, from {here}", read))


def _open_path(app: LabApp, path: Path) -> None:
    if os.path.isdir(path):
        browse(app, path)
    elif not os.path.isfile(path):
        raise InputError(f"{path} is not a plain file")
    else:
        nearby = os.path.relpath(path)
        _preview(app, str(path) if nearby.startswith(("..", "-", "~")) else nearby, Options())


def _preview(app: LabApp, source: str, options: Options) -> None:
    def show(opened: Data | Table) -> None:
        if isinstance(opened, Table):
            app.open_dialog(
                Columns(opened, options, partial(_read, app, opened, source), partial(_ask_options, app, source))
            )
        else:
            _read(app, opened, source, options)

    app.work("Reading", lambda: sources.open_source(source, options), show, partial(_failed, app, source, options))


def _read(app: LabApp, opened: Data | Table, source: str, options: Options) -> None:
    def job() -> Lab:
        return Lab.of(sources.read(opened, source, options), sources.title_of(source))

    app.work("Reading", job, partial(open_lab, app), partial(_failed, app, source, options))


def _failed(app: LabApp, source: str, options: Options, problem: str) -> None:
    if " --" in problem:  # the message names an option that settles it
        _ask_options(app, source, options, problem)
    else:
        app.say(problem, "error")


def _ask_options(app: LabApp, source: str, options: Options, problem: str = "") -> None:
    about = problem or "Such as --sheet 2, --skip 3, --decimal comma, --dates dmy, --encoding latin2"
    words = "".join(f"{shlex.quote(word)} " for word in options.as_words())
    question = Question(
        "Options for reading", about, lambda text: partial(_preview, app, source, Options.from_text(text)), words, True
    )
    app.open_dialog(question)
