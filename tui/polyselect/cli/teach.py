"""report and assign."""

from __future__ import annotations

import os
import secrets
from argparse import Namespace
from dataclasses import replace

from polyselect.cli.inputs import read_data
from polyselect.cli.output import confirm_replacing, progress_shown, target, tell
from polyselect.core import checks
from polyselect.core.checks import InputError
from polyselect.files import disk
from polyselect.files.assignments import Assignment, read_roster, write_assignment
from polyselect.files.sources import title_of
from polyselect.files.store import notebook
from polyselect.lab.state import Lab
from polyselect.present.reports.writing import analysis_report, notebook_report

_MAX_ASSIGNED_DEGREE = 20
_STRONG_SEED = 16  # characters


def report(arguments: Namespace) -> None:
    path = target(arguments.output, arguments.force, ".md", ".html")
    kind = path.suffix.lower()[1:]
    if arguments.data:
        labs = [Lab.of(read_data(arguments, source), title_of(source)) for source in arguments.data]
        with progress_shown():
            labs = [replace(lab, estimate_noise=arguments.estimate_noise) for lab in labs]
            text = analysis_report(labs, kind, arguments.ascii)
    else:
        notes, problems = notebook.read_all()
        for problem in problems:
            tell(f"Left out a note: {problem}")
        with progress_shown():
            text = notebook_report([note[:3] for note in notes], kind, arguments.ascii, notebook.byline())
    disk.write(path, text)
    tell(f"Wrote {path}")


def assign(arguments: Namespace) -> None:
    low, _, high = str(arguments.degrees).partition("-")
    lowest = checks.whole("the lowest degree", low, 0, _MAX_ASSIGNED_DEGREE)
    degrees = range(lowest, checks.whole("the highest degree", high or low, lowest, _MAX_ASSIGNED_DEGREE) + 1)
    noise, n = checks.noise_level(arguments.noise), checks.whole("n", arguments.n, degrees[-1] + 2, 100_000)
    if not noise:
        raise InputError("noise must be above 0: without it, each file would give its truth away")
    files = read_roster(disk.as_path(arguments.roster), arguments.encoding)
    folder = disk.as_path(arguments.output)
    if folder.resolve() in disk.as_path(arguments.key).resolve().parents:
        raise InputError(f"the key must be outside {folder}, which the students will be given")
    key = target(arguments.key, arguments.force, ".csv")
    if taken := [name for name in files.values() if os.path.lexists(folder / name)]:
        others = f" (and {len(taken) - 1} more)" if len(taken) > 1 else ""
        confirm_replacing(f"{folder / taken[0]}{others}", arguments.force)
    secret = secrets.token_hex(16) if arguments.seed is None else arguments.seed
    with progress_shown():
        write_assignment(Assignment(secret, degrees, noise, n), files, folder, key)
    tell(f"Wrote {len(files)} data sets to {folder}, and the answer key to {key}")
    if len(secret) < _STRONG_SEED:
        tell("A student who guesses this seed can rebuild every answer. Leave out --seed for an unguessable one.")
