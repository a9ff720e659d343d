"""Starting the app."""

from __future__ import annotations

import gc
import os
import sys
from argparse import Namespace

from polyselect import __version__
from polyselect.cli.inputs import options_in, preparation_in, raw_data
from polyselect.cli.output import tell
from polyselect.cli.parser import Parser
from polyselect.core.checks import InputError
from polyselect.files import disk
from polyselect.files.sources import title_of
from polyselect.lab.lesson import Lesson
from polyselect.lab.state import Lab
from polyselect.present.text.ascii import needs_ascii

SUMMARY = "A terminal lab for polynomial model selection. With no command, it opens the app."


def options(parser: Parser) -> None:
    parser.data("?")
    parser.ascii()
    parser.option("lesson", "FILE", "start a lesson: a TOML file, or the number of a built-in one")
    parser.add_argument("--version", action="version", version=f"polyselect {__version__}")


def run(arguments: Namespace) -> int:
    piped = arguments.data == "-"
    if os.name != "posix":
        raise InputError("the app needs Linux, macOS or WSL; the commands work here: see polyselect --help")
    if not (os.isatty(1) and os.isatty(2) and (piped or os.isatty(0))) or os.environ.get("TERM") == "dumb":
        raise InputError("the app needs a terminal (over SSH, use ssh -t); for scripts, see polyselect --help")
    os.environ.setdefault("TEXTUAL_FPS", "1000")  # frames are drawn only on a change, and none should wait
    gc.disable()  # importing makes many objects and no garbage
    from polyselect.app.lab_app import LabApp

    lesson, lab = _lesson(arguments), _lab(arguments)
    if piped:
        with disk.explained("cannot reach the keyboard after reading standard input"):
            os.dup2(os.open(os.ttyname(sys.stdout.fileno()), os.O_RDWR), 0)
    gc.freeze()
    gc.enable()
    # A key takes the interpreter lock from background work dozens of times, and by default waits 5 ms for each.
    sys.setswitchinterval(0.0005)
    app = LabApp(lab, lesson, ascii_only=arguments.ascii or needs_ascii())
    app.run()
    if app.session.unsaved_problem:
        tell(f"polyselect: your latest work was not saved: {app.session.unsaved_problem}")
    return app.return_code or 0


def _lesson(arguments: Namespace) -> Lesson | None:
    if not arguments.lesson:
        return None
    from polyselect.files.lesson_files import find_lesson
    from polyselect.present.views.registry import VIEWS

    return find_lesson(arguments.lesson, VIEWS)


def _lab(arguments: Namespace) -> Lab | None:
    if arguments.data is None:
        if words := options_in(arguments).as_words():
            raise InputError(f"{words[0].partition('=')[0]} needs DATA to apply to")
        return None
    data, name = raw_data(arguments, arguments.data), title_of(arguments.data)
    return Lab.of(data, name, saved=arguments.data != "-", preparation=preparation_in(arguments))
