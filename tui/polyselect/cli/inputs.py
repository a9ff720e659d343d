"""DATA, as the commands read it."""

from __future__ import annotations

from argparse import Namespace

from polyselect.cli.output import progress_shown, tell
from polyselect.core.data.samples import Data
from polyselect.files.sources import load
from polyselect.files.tables.options import Options


def options_in(arguments: Namespace) -> Options:
    return Options(*(getattr(arguments, name) for name in Options._fields))


def read_data(arguments: Namespace, source: str | None = None) -> Data:
    with progress_shown():
        data = load(
            source or arguments.data, estimate_noise=arguments.estimate_noise, **options_in(arguments)._asdict()
        )
    if data.labels.note:
        tell(data.labels.note)
    return data
