"""Storing states of the lab. A record is a JSON file, with each set of measured samples in a file beside it."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import fields as fields_of
from os import urandom
from pathlib import Path
from typing import Any

from polyselect.core import checks
from polyselect.core.data.recipe import Recipe
from polyselect.core.data.samples import Data
from polyselect.core.selection.criteria import CRITERIA, SEARCHES
from polyselect.files import disk
from polyselect.files.store.data_file import as_json, from_json
from polyselect.files.store.documents import envelope, typed
from polyselect.lab.state import STUDY_SIZES, VIEWS, Lab
from polyselect.lab.window import Window


def new_path(folder: Path) -> Path:
    """A name that sorts by time and that no other running copy will choose."""
    return folder / f"{time.time_ns() // 1000:x}-{urandom(3).hex()}.json"


def paths_in(folder: Path) -> list[Path]:
    with disk.explained(f"cannot read {folder}"):
        return sorted(folder.glob("[!.]*.json"))


def write(path: Path, kind: str, labs: Iterable[Lab], fields: dict[str, Any]) -> None:
    disk.make_folder(path.parent)
    states, needed = [], {path, path.with_suffix(".lock")}
    for lab in labs:
        state = {field.name: getattr(lab, field.name) for field in fields_of(lab)}
        if data := lab.samples:
            samples = path.with_suffix(f".{data.fingerprint}.samples")
            with disk.explained(f"cannot write {samples}"):
                if not samples.exists():
                    disk.write(samples, as_json(data))
            needed.add(samples)
            source = [word.encode(errors="replace").decode() for word in data.labels.source]
            state["samples"] = {"file": data.fingerprint, "noise": data.noise, "source": source}
        states.append(state)
    disk.write(path, envelope(kind, {**fields, "states": states}))
    _remove(path, keep=needed)


def delete(path: Path) -> None:
    with disk.explained(f"cannot delete {path}"):
        path.unlink(missing_ok=True)
    _remove(path, keep=set())


def _remove(path: Path, keep: set[Path]) -> None:
    """Drop samples that no state uses, and drafts that a killed process left."""
    with disk.explained(f"cannot tidy {path.parent}"):
        for other in {*path.parent.glob(f"{path.stem}.*"), *path.parent.glob(f".{path.stem}.*.tmp")} - keep:
            other.unlink(missing_ok=True)


def labs_in(path: Path, states: list[dict[str, Any]]) -> list[Lab]:
    """Rebuild states, checking each field. Call it inside `documents.opened`."""
    files: dict[str, Data] = {}
    variants: dict[tuple[str, object], Data] = {}

    def samples(entry: dict[str, Any]) -> Data:
        key, noise = typed(entry["file"], str), entry["noise"]
        if key not in files:
            file = path.with_suffix(f".{key}.samples")
            files[key] = data = from_json(disk.read_bytes(file), file)
            data.labels = data.labels._replace(source=tuple(typed(word, str) for word in entry["source"]))
            data.fingerprint = key
        return variants.setdefault((key, noise), files[key].with_noise(noise))

    return [_lab(state, state["samples"] and samples(state["samples"])) for state in states]


def _lab(state: dict[str, Any], samples: Data | None) -> Lab:
    recipe = None if state["recipe"] is None else Recipe(**state["recipe"])
    window = Window(*map(checks.as_float, state["window"]))
    if not (recipe or samples) or not window.usable:
        raise ValueError("a state has no data or no usable axes")
    column, row = (checks.whole("cell", index, 0, len(STUDY_SIZES) - 1) for index in state["cell"])
    return Lab(
        recipe=recipe,
        samples=samples or None,
        name=typed(state["name"], str),
        saved=typed(state["saved"], bool),
        degree=checks.whole("degree", state["degree"], 0, checks.MAX_DEGREE),
        validation=None if state["validation"] is None else checks.seed_number(state["validation"]),
        search=None if state["search"] is None else checks.one_of("search", state["search"], SEARCHES),
        criterion=None if state["criterion"] is None else checks.one_of("criterion", state["criterion"], CRITERIA),
        estimate_noise=typed(state["estimate_noise"], bool),
        view=checks.one_of("view", state["view"], VIEWS),
        window=window,
        sweep=typed(state["sweep"], bool),
        cell=(column, row),
    )
