"""The data set file: versioned JSON with the samples and, for generated data, the truth, noise and seed."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import orjson

from polyselect.core.checks import InputError, one_of
from polyselect.core.data.recipe import Recipe
from polyselect.core.data.samples import Data, Labels
from polyselect.core.numerics.arrays import BLOCK, Floats, blocks
from polyselect.core.progress import checkpoint
from polyselect.files import disk
from polyselect.files.csv_export import csv_columns
from polyselect.files.store.documents import envelope, opened, typed

if TYPE_CHECKING:
    from polyselect.core.models.fit import Fit


_COLUMN = re.compile(rb'\n"(x|y|sigma|weights)":\[')
_CHUNK = 1 << 19  # bytes


def save(data: Data, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Write a data set file (.json) or a table (.csv)."""
    target = disk.as_path(path)
    as_text = as_csv if disk.with_ending(target, ".json", ".csv") == ".csv" else as_json
    if not overwrite and os.path.lexists(target):
        raise InputError(f"{target} exists: pass overwrite=True to replace it")
    disk.write(target, as_text(data))


def _weighting(data: Data) -> list[tuple[str, Floats]]:
    return [(name, c) for name, c in (("sigma", data.sigma), ("weights", data.weights)) if c is not None]


def as_csv(data: Data, *extra: tuple[str, Floats]) -> Iterator[bytes]:
    return csv_columns([(data.labels.x, data.x), (data.labels.y, data.y), *_weighting(data), *extra], data.labels.clock)


def fit_as_csv(fit: Fit) -> Iterator[bytes]:
    return as_csv(fit.data, ("fitted", fit.fitted), ("residual", fit.residuals))


def as_json(data: Data) -> Iterator[bytes]:
    labels = data.labels
    yield envelope(
        "data",
        {
            "noise": None if data.sigma is not None else data.noise,
            "recipe": data.recipe and vars(data.recipe),
            "weight_rule": data.weight_rule,
            "labels": {"x": labels.x, "y": labels.y, "clock": labels.clock},
        },
    )[:-1]
    for name, column in [("x", data.x), ("y", data.y), *([] if data.weight_rule else _weighting(data))]:
        yield f',\n"{name}":['.encode()
        for rows in blocks(data.n, 8 * BLOCK):
            yield b"," * bool(rows.start) + orjson.dumps(column[rows], option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
        yield b"]"
    yield b"}\n"


def from_json(raw: bytes, name: object) -> Data:
    rest, columns = _without_columns(raw)
    with opened(rest, "data", name) as fields:
        fields |= {key: _numbers(raw, *span) for key, span in columns.items()}
        labels = fields["labels"]
        clock = labels["clock"] and one_of("clock", labels["clock"], ("days", "seconds"))
        recipe = None if fields["recipe"] is None else Recipe(**fields["recipe"])
        if recipe and (not recipe.points or recipe.n != len(fields["x"])):
            raise ValueError("the recipe does not match the samples")
        return Data(
            fields["x"],
            fields["y"],
            noise=fields["noise"],
            sigma=fields.get("sigma"),
            weights=fields["weight_rule"] or fields.get("weights"),
            recipe=recipe,
            labels=Labels(typed(labels["x"], str), typed(labels["y"], str), typed(clock, str)),
        )


def _without_columns(raw: bytes) -> tuple[bytes, dict[str, tuple[int, int]]]:
    """Cut out the long arrays, and say where they were. Parsed whole, they would freeze the app and fill memory."""
    kept, columns, start = [], {}, 0
    while (match := _COLUMN.search(raw, start)) and (end := raw.find(b"]", match.end())) > 0:
        kept.append(raw[start : match.end()])
        columns[match[1].decode()], start = (match.end(), end), end
    return b"".join([*kept, raw[start:]]), columns


def _numbers(raw: bytes, start: int, end: int) -> Floats:
    parts = []
    while start <= end:
        checkpoint(start / len(raw))
        comma = raw.find(b",", start + _CHUNK, end)
        cut = end if comma < 0 else comma
        parts.append(np.array(orjson.loads(b"[%b]" % raw[start:cut]), float))
        start = cut + 1
    return np.concatenate(parts)
