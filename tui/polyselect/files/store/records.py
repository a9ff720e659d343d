"""Storing states of the lab. A record is a JSON file, with each set of measured samples in a file beside it."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

import msgspec
from msgspec import Meta, Struct

from polyselect.core import checks
from polyselect.core.analysis.data import Data
from polyselect.core.analysis.request import OPTIONS, Request, Stage, check_names
from polyselect.core.checks import InputError
from polyselect.core.data.samples import Samples
from polyselect.files import disk
from polyselect.files.store.data_file import StoredRecipe, as_json, from_json
from polyselect.files.store.envelope import damage_reported
from polyselect.lab import study_grid
from polyselect.lab.state import Lab


class _Samples(Struct):
    file: Annotated[str, Meta(pattern="^[0-9a-f]+$")]
    noise: float | None
    source: list[str]


def _state_schema() -> type[Struct]:
    """The fields of `Lab` itself, so that a new one cannot be left out."""
    stored_as = get_type_hints(Lab) | {"recipe": StoredRecipe | None, "samples": _Samples | None}
    stored_as["request"] = dict[str, Any]  # the options that are not at their defaults
    defaults: dict[str, Any] = vars(Lab()) | {"recipe": None, "request": {}}
    return msgspec.defstruct(
        "State", [(field.name, stored_as[field.name], defaults[field.name]) for field in fields(Lab)]
    )


if TYPE_CHECKING:
    State = Any
else:
    State = _state_schema()


def with_preparation(document: dict[str, Any]) -> None:
    """Version 1 had `estimate_noise` in the state itself, and fitted measured data with plain noise."""
    states = msgspec.convert(document.get("states"), list[dict[str, Any]])
    for state in states:
        assume = None if state.get("recipe") else "plain"
        state["preparation"] = {"estimate_noise": state.get("estimate_noise"), "assume": assume}
    document["states"] = states


def with_request(document: dict[str, Any]) -> None:
    """The options were once spread over a state, and with no criterion measured data was under the advice."""
    states = msgspec.convert(document.get("states"), list[dict[str, Any]])
    for state in states:
        request = {name: state.get(name) for name in ("search", "criterion", "ridge", "level")}
        request |= {"degree": state.get("degree", 2), "validate": state.get("validation")}
        for group in ("preparation", "splitting"):
            request |= msgspec.convert(state.get(group, {}), dict[str, Any])
        if not state.get("recipe"):
            request["criterion"] = request["criterion"] or "risk"
        state["request"] = request
    document["states"] = states


def new_path(folder: Path) -> Path:
    """A name that sorts by time and that no other running copy will choose."""
    return folder / f"{time.time_ns() // 1000:x}-{os.urandom(3).hex()}.json"


def paths_in(folder: Path) -> list[Path]:
    with disk.explained(f"cannot read {folder}"):
        return sorted(folder.glob("[!.]*.json"))


def latest_first(folder: Path) -> list[Path]:
    times = {}
    for path in paths_in(folder):
        with suppress(OSError):  # another copy may just have deleted it
            times[path] = path.stat().st_mtime_ns
    return sorted(times, key=lambda path: (times[path], path), reverse=True)


def states_of(path: Path, labs: Iterable[Lab], mode: int | None = None) -> list[State]:
    """Also writes the samples that they refer to."""
    disk.make_folder(path.parent)
    states = []
    for lab in labs:
        recipe = StoredRecipe.of(lab.recipe) if lab.recipe else None
        samples = _stored(path, lab.samples, mode) if lab.samples else None
        states.append(State(**vars(lab) | {"recipe": recipe, "samples": samples, "request": lab.request.given(*Stage)}))
    return states


def _samples_path(path: Path, fingerprint: str) -> Path:
    return path.with_suffix(f".{fingerprint}.samples")


def _stored(path: Path, data: Samples, mode: int | None) -> _Samples:
    file = _samples_path(path, data.fingerprint)
    with disk.explained(f"cannot write {file}"):
        if not file.exists() and (mode or not _linked(file, data.fingerprint)):
            disk.write(file, as_json(Data.of(data)), mode=mode)
    return _Samples(
        data.fingerprint, data.noise, [word.encode(errors="replace").decode() for word in data.labels.source]
    )


def _linked(file: Path, fingerprint: str) -> bool:
    """Records share one copy of the samples, which the file system keeps until the last of them is deleted."""
    for other in disk.home().glob(f"*/*.{fingerprint}.samples"):
        with suppress(OSError):
            os.link(other, file)
            return True
    return False


def write(path: Path, content: bytes, states: list[State], mode: int | None = None) -> None:
    disk.write(path, content, mode=mode)
    in_use = {_samples_path(path, state.samples.file) for state in states if state.samples}
    _remove(path, keep={path, path.with_suffix(".lock"), *in_use})


def delete(path: Path) -> None:
    with disk.explained(f"cannot delete {path}"):
        path.unlink(missing_ok=True)
    _remove(path, keep=set())


def _remove(path: Path, keep: set[Path]) -> None:
    """Drop samples that no state uses, and drafts that a killed process left."""
    with disk.explained(f"cannot tidy {path.parent}"):
        for name in os.listdir(path.parent):
            is_draft = name.startswith(f".{path.stem}.") and name.endswith(".tmp")
            if (is_draft or name.startswith(f"{path.stem}.")) and path.parent / name not in keep:
                (path.parent / name).unlink(missing_ok=True)


def labs_in(path: Path, states: list[State]) -> list[Lab]:
    files: dict[str, Data] = {}
    variants: dict[tuple[str, float | None], Samples] = {}

    def samples(entry: _Samples) -> Samples:
        if entry.file not in files:
            file = _samples_path(path, entry.file)
            files[entry.file] = from_json(disk.read_bytes(file), file)
            original = files[entry.file].original
            original.labels = original.labels._replace(source=tuple(entry.source))
            original.fingerprint = entry.file
        original = files[entry.file].original
        variant = original if original.sigma is not None else original.with_noise(entry.noise)
        return variants.setdefault((entry.file, entry.noise), variant)

    labs = []
    with damage_reported(path):
        for state in states:
            check_names(state.request, OPTIONS)
            restored = {
                "recipe": state.recipe and state.recipe.restored(),
                "samples": state.samples and samples(state.samples),
                "request": Request(**state.request),
            }
            lab = Lab(**msgspec.structs.asdict(state) | restored)
            if state.samples and not lab.request.log:  # up to version 3, a file of samples could hold it
                lab = lab.asking(log=files[state.samples.file].request.log)
            labs.append(_checked(lab))
    return labs


def _checked(lab: Lab) -> Lab:
    """What the types alone do not rule out."""
    if not (lab.recipe or lab.samples) or not lab.window.usable:
        raise InputError("a state has no data or no usable axes")
    checks.whole("the study's column", lab.cell[0], 0, study_grid.MOST_ACROSS - 1)
    checks.whole("the study's row", lab.cell[1], 0, study_grid.MOST_ACROSS - 1)
    study_grid.with_grid(lab, lab.study_noise, lab.study_sizes)
    return lab
