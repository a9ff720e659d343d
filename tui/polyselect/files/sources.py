"""What DATA can be: a data set file, a table, standard input, a saved name or an example."""

from __future__ import annotations

import io
import os
import sys
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from polyselect.core.checks import MAX_ROWS, InputError
from polyselect.core.data.preparation import Preparation
from polyselect.core.data.samples import WEIGHT_RULES, Data
from polyselect.files import disk
from polyselect.files.tables.cells import HEAD_ROWS
from polyselect.files.tables.options import Options
from polyselect.files.tables.table import Table

EXAMPLES = {
    "auto": "fuel economy (mpg) against horsepower of 392 cars; StatLib, via ISLR",
    "cars": "stopping distance (ft) against speed (mph); Ezekiel 1930",
    "pressure": "vapour pressure of mercury (mm) against temperature (°C); CRC Handbook 1973",
    "uspop": "population of the United States (millions) by census year; via McNeil 1977",
}


def load(source: str | os.PathLike[str], **options: Any) -> Data:
    """Read a file, "-" for standard input, a saved data set or an example. The options are those of the commands."""
    steps = [step.name for step in fields(Preparation)]
    if unknown := options.keys() - {*Options._fields, *steps}:
        raise InputError(f"there is no option {min(unknown)}: the options are {', '.join([*Options._fields, *steps])}")
    preparation = Preparation(**{name: options.pop(name) for name in steps if name in options})
    return preparation.applied_to(read_source(os.fspath(source), Options(**options)))


def read_source(source: str, options: Options) -> Data:
    return read(open_source(source, options), source, options)


def open_source(source: str, options: Options) -> Data | Table:
    """A stored data set, or a table whose columns are still to be chosen."""
    path = disk.as_path(source)
    if source == "-":
        raw, name = _standard_input(), "standard input"
    elif os.path.exists(path) and not (os.path.isdir(path) and (source in EXAMPLES or _is_saved(source))):
        raw, name = _file_bytes(path), path.name
    elif _is_saved(source):
        from polyselect.files.store import library

        return library.read(source)
    elif source in EXAMPLES:
        return open_example(source, options)
    else:
        raise InputError(f"there is no file, saved data set or example ({', '.join(EXAMPLES)}) named {source!r}")
    if path.suffix.lower() == ".json" or raw.startswith(b"{"):
        from polyselect.files.store.data_file import from_json

        return from_json(raw, name)
    return Table(raw, name, options)


def open_example(name: str, options: Options) -> Table:
    return Table(disk.read_bytes(Path(__file__).with_name("examples") / f"{name}.csv"), name, options)


def read(opened: Data | Table, source: str, options: Options) -> Data:
    data = opened.read(options) if isinstance(opened, Table) else _adjusted(opened, options)
    if data.sigma is None and not data.recipe:
        options = options._replace(noise=data.noise)
    data.labels = data.labels._replace(source=(source, *options.as_words()))
    return data


def title_of(source: str) -> str:
    if source == "-":
        return "standard input"
    return os.fsencode(Path(source).stem if os.path.isfile(disk.as_path(source)) else source).decode(errors="replace")


def _adjusted(data: Data, options: Options) -> Data:
    rule = options.weights if options.weights in WEIGHT_RULES else None
    if words := options._replace(noise=None, weights=None if rule else options.weights).as_words():
        raise InputError(f"{words[0].partition('=')[0]} is for tables, and this is a data set file")
    noise = options.noise if options.noise is not None or data.sigma is not None else data.noise
    if rule and data.recipe:
        raise InputError("generated data has the same noise everywhere, so it takes no weights")
    if rule or (data.sigma is not None and noise is not None):
        return Data(
            data.x, data.y, noise=noise, sigma=data.sigma, weights=rule, labels=data.labels, numbers=data.numbers
        )
    return data if options.noise is None else data.with_noise(noise)


def _is_saved(name: str) -> bool:
    from polyselect.files.store import library

    return library.is_saved(name)


def _file_bytes(path: Path) -> bytes:
    with disk.explained(f"cannot read {path}"), path.open("rb") as stream:
        _check_size(path.stat().st_size, 0, path)
        return _stream_bytes(stream, path)


def _standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("'-' reads a table from standard input, but nothing is piped in")
    return _stream_bytes(sys.stdin.buffer, "standard input")


def _stream_bytes(stream: Any, name: object) -> bytes:
    """Count while reading, so that an oversized table is refused before it fills the memory."""
    whole, lines, is_text = io.BytesIO(), 0, False
    while part := stream.read(1 << 20):
        is_text = is_text if whole.tell() else not part.startswith((b"{", b"PK"))
        whole.write(part)
        lines += int(np.count_nonzero(np.frombuffer(part, np.uint8) == ord("\n"))) if is_text else 0
        _check_size(whole.tell(), lines, name)
    return whole.getvalue()


def _check_size(size: int, lines: int, name: object) -> None:
    if size > disk.MAX_BYTES:
        raise InputError(f"{name} is over the limit of {disk.MAX_BYTES // 10**6:,} MB")
    if lines > MAX_ROWS + HEAD_ROWS:
        raise InputError(f"{name} is over the limit of {MAX_ROWS:,} rows")
