"""Starting the app."""

from __future__ import annotations

import gc
import os
import sys
from argparse import Namespace
from dataclasses import replace

from polyselect.cli.output import tell
from polyselect.core.checks import InputError
from polyselect.present.text.ascii import needs_ascii


def launch(arguments: Namespace) -> int:
    piped = arguments.data == "-"
    if os.name != "posix":
        raise InputError("the app needs Linux, macOS or WSL; the commands work here: see polyselect --help")
    if not (os.isatty(1) and os.isatty(2) and (piped or os.isatty(0))) or os.environ.get("TERM") == "dumb":
        raise InputError("the app needs a terminal (over SSH, use ssh -t); for scripts, see polyselect --help")
    gc.disable()  # importing makes many objects and no garbage
    from polyselect.app.lab_app import LabApp, Start
    from polyselect.cli.inputs import options_in, read_data
    from polyselect.files import disk, sources
    from polyselect.lab.state import Lab

    start, options = Start(ascii_only=arguments.ascii or needs_ascii()), options_in(arguments)
    if arguments.lesson:
        from polyselect.files.lesson_files import find_lesson

        start = start._replace(lesson=find_lesson(arguments.lesson))
    if arguments.data is None:
        if words := options.as_words():
            raise InputError(f"{words[0].partition('=')[0]} needs DATA to apply to")
    else:
        estimate, arguments.estimate_noise = arguments.estimate_noise, False
        lab = Lab.of(read_data(arguments), sources.title_of(arguments.data), saved=not piped)
        start = start._replace(lab=replace(lab, estimate_noise=estimate))
    if piped:
        with disk.explained("cannot reach the keyboard after reading standard input"):
            os.dup2(os.open(os.ttyname(sys.stdout.fileno()), os.O_RDWR), 0)
    gc.freeze()
    gc.enable()
    # A key takes the interpreter lock from background work dozens of times, and by default waits 5 ms for each.
    sys.setswitchinterval(0.0005)
    app = LabApp(start)
    app.run()
    if app.unsaved_problem:
        tell(f"polyselect: your latest work was not saved: {app.unsaved_problem}")
    return app.return_code or 0
