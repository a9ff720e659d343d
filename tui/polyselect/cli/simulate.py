"""generate, odds, repeats and study."""

from __future__ import annotations

from argparse import Namespace

import polyselect
from polyselect.cli.inputs import read_data
from polyselect.cli.output import confirm_replacing, emit, progress_shown, show, show_text, target, tell
from polyselect.core.checks import InputError
from polyselect.core.selection.criteria import USUAL_HIGHEST
from polyselect.files import disk
from polyselect.files.csv_export import csv_rows
from polyselect.files.store import data_file as datasets
from polyselect.files.store import library
from polyselect.present import json_fields as fields
from polyselect.present.text import simulations
from polyselect.present.text.subjects import summary


def generate(arguments: Namespace) -> None:
    data = polyselect.generate(arguments.points, arguments.noise, arguments.n, arguments.seed, arguments.spacing)
    path = None if arguments.output is None else target(arguments.output, arguments.force, ".json", ".csv")
    if arguments.save is not None:
        if library.exists(arguments.save):
            confirm_replacing(f"the data set {arguments.save!r}", arguments.force)
        library.store(arguments.save, data)
        tell(f"Saved {arguments.save}: {summary(data)}")
    if path:
        datasets.save(data, path, overwrite=True)
        tell(f"Wrote {path}: {summary(data)}")
    if arguments.json or not (path or arguments.save):
        emit(datasets.as_json(data) if arguments.json else datasets.as_csv(data))


def odds(arguments: Namespace) -> None:
    result = polyselect.odds(read_data(arguments), arguments.search)
    return show_text(fields.as_json(result._asdict())) if arguments.json else show([simulations.odds_line(result)])


def repeats(arguments: Namespace) -> None:
    if arguments.noise is not None:
        raise InputError("repeats draws with the noise that generated the data: set it with generate --noise")
    data = read_data(arguments)
    with progress_shown():
        result = polyselect.repeats(data, arguments.max_degree or USUAL_HIGHEST, arguments.repeats)
    if arguments.json:
        return show_text(fields.as_json({"repeats": result.count, "degrees": result.degrees}))
    return show(simulations.repeats_lines(result))


def study(arguments: Namespace) -> None:
    path = None if arguments.output is None else target(arguments.output, arguments.force, ".csv", ".json")
    names = ("criterion", "search", "spacing", "max_degree", "repeats", "seed", "estimate_noise", "sweep")
    settings = {name: getattr(arguments, name) for name in names}
    with progress_shown():
        result = polyselect.study(arguments.points, arguments.noise, arguments.n, **settings)
    if path:
        as_csv = path.suffix.lower() == ".csv"
        disk.write(path, csv_rows(fields.study_rows(result)) if as_csv else fields.as_json(fields.study_fields(result)))
    if arguments.json:
        return show_text(fields.as_json(fields.study_fields(result)))
    return show(simulations.study_lines(result))
