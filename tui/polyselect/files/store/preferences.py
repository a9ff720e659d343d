"""Small things remembered between launches: the theme, progress in lessons and the game's score."""

from __future__ import annotations

import os

from msgspec import Struct

from polyselect.files import disk
from polyselect.files.store.documents import Format


class _Preferences(Struct):
    values: dict[str, int]


_FORMAT = Format("preferences", _Preferences)


def recall() -> dict[str, int]:
    path = disk.home() / "preferences.json"
    if not os.path.exists(path):
        return {}
    return {key: max(0, value) for key, value in _FORMAT.decode(disk.read_bytes(path), path).values.items()}


def remember(changes: dict[str, int]) -> None:
    """Read first: another copy may have written since, and a file that cannot be read must not be replaced."""
    values = recall() | changes
    disk.make_folder(disk.home())
    disk.write(disk.home() / "preferences.json", _FORMAT.encode(_Preferences(values)))
