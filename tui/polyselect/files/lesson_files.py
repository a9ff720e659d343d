"""Lessons as TOML files."""

from __future__ import annotations

import math
import os
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from polyselect.core import checks
from polyselect.core.checks import InputError, one_of, shown
from polyselect.core.data.recipe import SPACINGS
from polyselect.core.selection.criteria import SEARCHES
from polyselect.files import disk
from polyselect.files.tables.text import decode
from polyselect.lab.lesson import DEEDS, FACTS, Between, Lesson, LessonStep
from polyselect.lab.state import VIEWS, Lab

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

VERSION = 1
MAX_TEXT = 400  # characters: five lines at 80 columns
MAX_STEPS = 200
_RECIPE_KEYS = ("points", "noise", "n", "seed", "spacing")
_CHOICES: dict[str, Collection[str]] = {"view": VIEWS, "search": SEARCHES, "spacing": SPACINGS}


def lesson_paths() -> list[Path]:
    """The built-in lessons, then those in the instructor's folder and the user's."""
    folders = [Path(__file__).with_name("lessons"), disk.home() / "lessons"]
    if shared := os.environ.get("POLYSELECT_LESSONS"):
        folders.insert(1, disk.as_path(shared))
    with disk.explained("cannot list the lessons"):
        return [path for folder in folders for path in sorted(folder.glob("*.toml"))]


def find_lesson(wanted: str) -> Lesson:
    """A file, or a lesson's number in the list."""
    paths = lesson_paths()
    if wanted.isdecimal() and not os.path.exists(wanted):
        return read_lesson(paths[checks.whole("the lesson", wanted, 1, len(paths)) - 1])
    return read_lesson(disk.as_path(wanted))


def read_lesson(path: Path) -> Lesson:
    text = decode(disk.read_bytes(path, 10**6), path.name, None)
    with _at(path.name):
        try:
            fields = tomllib.loads(text.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}") from None
        if isinstance(fields.get("version"), int) and fields["version"] > VERSION:
            raise InputError(f"it is for a newer polyselect (format version {fields['version']}): upgrade to open it")
        _table(fields, ("version", "title", "step"))
        if fields.get("version") != VERSION:
            raise InputError(f"it must start with version = {VERSION}")
        title, entries = _text("title", fields.get("title")), fields.get("step")
        if not isinstance(entries, list) or not 0 < len(entries) <= MAX_STEPS:
            raise InputError(f"it needs from 1 to {MAX_STEPS} [[step]] tables")
    starts = [text.count("\n", 0, match.start()) + 1 for match in re.finditer(r"(?m)^[ \t]*\[\[ *step *]]", text)]
    steps: list[LessonStep] = []
    for index, entry in enumerate(entries):
        line = f" (from line {starts[index]})" if len(starts) == len(entries) else ""
        with _at(f"{path.name}, step {index + 1}{line}"):
            steps.append(_step(entry, steps[-1].scene if steps else Lab()))
    return Lesson(title, tuple(steps))


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _table(value: Any, keys: Collection[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"expected a table such as {{ {next(iter(keys))} = ... }}, not {shown(value)}")
    for key in value:
        if key not in keys:
            raise InputError(f"unknown key {shown(key)}: the keys are {', '.join(keys)}")
    return dict(value)


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str) or not 0 < len(text := " ".join(value.split())) <= MAX_TEXT:
        raise InputError(f"{name} must be text of 1 to {MAX_TEXT} characters")
    return text


def _flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {shown(value)}")
    return value


def _step(entry: Any, before: Lab) -> LessonStep:
    entry = _table(entry, ("text", "scene", "until", "done"))
    with _at("scene"):
        scene = _scene(entry["scene"], before) if "scene" in entry else before
    with _at("until"):
        until = _table(entry.get("until", {}), (*FACTS, "did", "same_data", "hold"))
        did, same_data = until.pop("did", []), _flag("same_data", until.pop("same_data", False))
        hold = _flag("hold", until.pop("hold", False))
        deeds = frozenset(map(_deed, did if isinstance(did, list) else [did]))
        facts = {name: _wanted(name, value) for name, value in until.items()}
    done = _text("done", entry["done"]) if "done" in entry else ""
    return LessonStep(_text("text", entry.get("text")), scene, "scene" in entry, facts, deeds, same_data, hold, done)


def _scene(value: Any, before: Lab) -> Lab:
    scene = _table(value, (*_RECIPE_KEYS, "degree", "view", "search", "validation", "estimate_noise", "sweep"))
    if not isinstance(scene.get("points", ""), str | list):
        raise InputError('points must be text such as "0,0.2 0.3,0 1,1"')
    lab = before.with_recipe(**{key: scene[key] for key in _RECIPE_KEYS if key in scene})
    return replace(
        lab,
        saved=True,
        degree=checks.whole("degree", scene.get("degree", lab.degree), 0, checks.MAX_DEGREE),
        view=one_of("view", scene.get("view", "fit"), VIEWS),
        search=one_of("search", scene.get("search", lab.search_in_use), SEARCHES),
        validation=checks.seed_number(scene["validation"]) if "validation" in scene else None,
        estimate_noise=_flag("estimate_noise", scene.get("estimate_noise", lab.estimate_noise)),
        sweep=_flag("sweep", scene.get("sweep", False)),
    ).refitted()


def _deed(value: Any) -> str:
    if isinstance(value, str) and re.fullmatch("degree (0|[1-9][0-9]{0,2})", value):
        return value
    return one_of("did", value, (*DEEDS, "degree N"))


def _wanted(name: str, value: Any) -> object:
    if name in _CHOICES:
        return one_of(name, value, _CHOICES[name])
    if name == "sweep":
        return _flag(name, value)
    if not isinstance(value, dict):
        return checks.real(name, value)
    bounds = {key: checks.real(f"{name}.{key}", bound) for key, bound in _table(value, ("min", "max")).items()}
    between = Between(bounds.get("min", -math.inf), bounds.get("max", math.inf))
    if between.low > between.high:
        raise InputError(f"{name} can never hold: its min is above its max")
    return between
