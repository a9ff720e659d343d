"""polyselect assign."""

from __future__ import annotations

import os
import secrets
from argparse import Namespace

from polyselect.cli.output import confirm_replacing, progress_shown, target, tell
from polyselect.cli.parser import Parser
from polyselect.core import checks
from polyselect.core.checks import InputError
from polyselect.files import disk
from polyselect.files.assignments import Assignment, read_roster, write_assignment

SUMMARY = "make one data set for each student, and an answer key"
_MAX_ASSIGNED_DEGREE = 20
_STRONG_SEED = 16  # characters


def options(parser: Parser) -> None:
    parser.add_argument("roster", metavar="ROSTER", help="a text file with one name a line")
    parser.output("FOLDER", "where the students' files go", required=True)
    parser.option("key", "FILE.csv", "the answer key, readable by you alone; outside FOLDER", required=True)
    parser.option("degrees", "LOW-HIGH", "the range of true degrees", "1-5")
    parser.option("noise", "SD", "the noise; each curve is about 1 tall", 0.05)
    parser.option("n", "N", "samples for each student", 50)
    parser.option("seed", "S", "any text, to make the same files again (default: unguessable, kept in the key)")
    parser.option("encoding", "NAME", "of the roster")


def run(arguments: Namespace) -> None:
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
