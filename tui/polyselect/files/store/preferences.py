"""Small things remembered between launches: the theme, progress in lessons and the game's score."""

from __future__ import annotations

import os

from polyselect.files import disk
from polyselect.files.store.documents import envelope, opened, typed


def recall() -> dict[str, int]:
    path = disk.home() / "preferences.json"
    if not os.path.exists(path):
        return {}
    with opened(disk.read_bytes(path), "preferences", path) as fields:
        return {key: max(0, typed(value, int)) for key, value in fields["values"].items()}


def remember(changes: dict[str, int]) -> None:
    """Read first: another copy may have written since, and a file that cannot be read must not be replaced."""
    values = recall() | changes
    disk.make_folder(disk.home())
    disk.write(disk.home() / "preferences.json", envelope("preferences", {"values": values}))
