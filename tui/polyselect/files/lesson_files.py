"""Lessons as TOML files."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from polyselect.core import checks
from polyselect.core.checks import InputError, one_of
from polyselect.core.data.allowances import ASSUMPTIONS, AUTO
from polyselect.core.data.formulas import Formula
from polyselect.core.data.spacings import SPACINGS
from polyselect.core.data.splitting import MAX_FOLDS, Splitting
from polyselect.core.models.ridge import ridge_setting
from polyselect.core.selection.registry import CRITERIA
from polyselect.core.selection.searches import SEARCHES
from polyselect.files import disk, sources
from polyselect.files.tables.options import Options
from polyselect.files.tables.text import decode
from polyselect.lab.lesson import DEEDS, FACTS, Between, Lesson, LessonStep
from polyselect.lab.state import HOME_VIEW, Lab

VERSION = 2  # 2 only adds keys
MAX_TEXT = 400  # characters: five lines at 80 columns
MAX_STEPS = 200

_Number = int | float | str | None  # the core checks it, as it does a typed one


class _Table(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class _File(_Table):
    version: int
    title: str
    step: Annotated[list[dict[str, Any]], Meta(max_length=MAX_STEPS)] = []


class _Scene(_Table):
    points: str | list[Any] | None = None
    truth: str | None = None
    noise_kind: str | None = None
    data: str | None = None
    assume: str | None = None
    ridge: _Number = None
    folds: _Number = None
    noise: _Number = None
    n: _Number = None
    seed: _Number = None
    spacing: str | None = None
    degree: _Number = None
    view: str = HOME_VIEW
    picture: str = ""
    search: str | None = None
    validation: _Number = None
    estimate_noise: bool | None = None
    sweep: bool = False


class _Bounds(_Table):
    min: _Number = None
    max: _Number = None


class _Conditions(_Table):
    did: str | list[str] = []
    same_data: bool = False
    hold: bool = False


class _Step(_Table):
    text: str = ""
    done: str | None = None
    scene: _Scene | None = None
    until: dict[str, Any] = {}


def lesson_paths() -> list[Path]:
    """The built-in lessons, then those in the instructor's folder and the user's."""
    folders = [Path(__file__).with_name("lessons"), disk.home() / "lessons"]
    if shared := os.environ.get("POLYSELECT_LESSONS"):
        folders.insert(1, disk.as_path(shared))
    with disk.explained("cannot list the lessons"):
        return [path for folder in folders for path in sorted(folder.glob("*.toml"))]


def find_lesson(wanted: str, views: Collection[str]) -> Lesson:
    """A file, or a lesson's number in the list."""
    paths = lesson_paths()
    if wanted.isdecimal() and not os.path.exists(wanted):
        return read_lesson(paths[checks.whole("the lesson", wanted, 1, len(paths)) - 1], views)
    return read_lesson(disk.as_path(wanted), views)


def read_lesson(path: Path, views: Collection[str]) -> Lesson:
    """`views` are those that a step may name."""
    text = decode(disk.read_bytes(path, 10**6), path.name, None)
    with _at(path.name):
        file = _file(text)
        title = _text("title", file.title)
    starts = [text.count("\n", 0, match.start()) + 1 for match in re.finditer(r"(?m)^[ \t]*\[\[ *step *]]", text)]
    steps: list[LessonStep] = []
    for index, entry in enumerate(file.step):
        line = f" (from line {starts[index]})" if len(starts) == len(file.step) else ""
        with _at(f"{path.name}, step {index + 1}{line}"):
            steps.append(_step(msgspec.convert(entry, _Step), steps[-1].scene if steps else Lab(), views))
    return Lesson(title, tuple(steps))


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except (InputError, msgspec.ValidationError) as error:
        raise InputError(f"{place}: {str(error).replace('`$.', '`')}") from None


def _file(text: str) -> _File:
    try:
        fields = msgspec.toml.decode(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None
    version = fields.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"it is for a newer polyselect (format version {version}): upgrade to open it")
    if version not in (1, VERSION):
        raise InputError(f"it must start with version = {VERSION}")
    file = msgspec.convert(fields, _File)
    if not file.step:
        raise InputError("it needs at least one [[step]] table")
    return file


def _text(name: str, value: str) -> str:
    if not 0 < len(text := " ".join(value.split())) <= MAX_TEXT:
        raise InputError(f"{name} must be text of 1 to {MAX_TEXT} characters")
    return text


def _step(step: _Step, before: Lab, views: Collection[str]) -> LessonStep:
    with _at("scene"):
        scene = _scene(step.scene, before, views) if step.scene else before
    with _at("until"):
        facts = {name: _wanted(name, value, views) for name, value in step.until.items() if name in FACTS}
        rest = msgspec.convert({name: value for name, value in step.until.items() if name not in FACTS}, _Conditions)
        deeds = frozenset(map(_deed, [rest.did] if isinstance(rest.did, str) else rest.did))
    done = "" if step.done is None else _text("done", step.done)
    return LessonStep(_text("text", step.text), scene, bool(step.scene), facts, deeds, rest.same_data, rest.hold, done)


def _scene(scene: _Scene, before: Lab, views: Collection[str]) -> Lab:
    lab = _with_data(scene, before)
    if scene.assume is not None:
        lab = lab.with_preparation(assume=scene.assume)
    if scene.folds is not None:
        lab = replace(lab, splitting=Splitting(checks.whole("folds", scene.folds, 1, MAX_FOLDS)))
    if scene.estimate_noise is not None:
        lab = lab.with_preparation(estimate_noise=scene.estimate_noise)
    return replace(
        lab,
        saved=True,
        degree=lab.degree if scene.degree is None else checks.whole("degree", scene.degree, 0, checks.MAX_DEGREE),
        view=one_of("view", scene.view, views),
        search=lab.search_in_use if scene.search is None else one_of("search", scene.search, SEARCHES),
        validation=None if scene.validation is None else checks.seed_number(scene.validation),
        sweep=scene.sweep,
        picture=scene.picture,
        ridge=None if scene.ridge is None else ridge_setting(scene.ridge),
    ).refitted()


def _with_data(scene: _Scene, before: Lab) -> Lab:
    settings = {name: getattr(scene, name) for name in ("noise", "n", "seed", "spacing", "noise_kind")}
    settings["truth"] = scene.points if scene.truth is None else Formula(scene.truth)
    changes = {name: value for name, value in settings.items() if value is not None}
    if scene.truth is not None and scene.points is not None:
        raise InputError("it takes points or a truth, not both")
    if scene.data is None:
        return (before if before.recipe else Lab()).with_recipe(**changes) if changes else before
    if changes:
        raise InputError(f"an example has no {min(changes)} to set")
    name = one_of("data", scene.data, sources.EXAMPLES)
    return Lab(None, sources.read(sources.open_example(name, Options()), name, Options()), name)


def _deed(value: str) -> str:
    if re.fullmatch("degree (0|[1-9][0-9]{0,2})", value):
        return value
    return one_of("did", value, (*DEEDS, *CRITERIA, "degree N"))


def _wanted(name: str, value: Any, views: Collection[str]) -> object:
    choices = {"view": views, "search": SEARCHES, "spacing": SPACINGS, "assume": ASSUMPTIONS}
    if name in choices:
        return one_of(name, value, choices[name])
    if name == "picture" or (name == "ridge" and value == AUTO):
        return msgspec.convert(value, str)
    if name == "sweep":
        return msgspec.convert(value, bool)
    if not isinstance(value, dict):
        return checks.real(name, value)
    bounds = msgspec.convert(value, _Bounds)
    low = -math.inf if bounds.min is None else checks.real(f"{name}.min", bounds.min)
    high = math.inf if bounds.max is None else checks.real(f"{name}.max", bounds.max)
    if low > high:
        raise InputError(f"{name} can never hold: its min is above its max")
    return Between(low, high)
