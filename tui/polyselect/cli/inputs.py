"""DATA, as the commands read it."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import fields

from polyselect.cli.output import progress_shown, tell
from polyselect.core.data.preparation import Preparation
from polyselect.core.data.samples import Data
from polyselect.files.sources import read_source
from polyselect.files.tables.options import Options


def options_in(arguments: Namespace) -> Options:
    return Options(*(getattr(arguments, name) for name in Options._fields))


def preparation_in(arguments: Namespace) -> Preparation:
    return Preparation(**{step.name: getattr(arguments, step.name) for step in fields(Preparation)})


def raw_data(arguments: Namespace, source: str) -> Data:
    with progress_shown():
        data = read_source(source, options_in(arguments))
    if data.labels.note:
        tell(data.labels.note)
    return data


def prepared_data(arguments: Namespace, source: str) -> Data:
    return preparation_in(arguments).applied_to(raw_data(arguments, source))
