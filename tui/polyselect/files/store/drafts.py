"""Text that is typed and not yet confirmed, by what it is for."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import Struct

from polyselect.files import disk
from polyselect.files.store.documents import Format


class _Drafts(Struct):
    texts: dict[str, str]


_FORMAT = Format("drafts", _Drafts)


def _path() -> Path:
    return disk.home() / "drafts.json"


def recall() -> dict[str, str]:
    return _FORMAT.decode(disk.read_bytes(_path()), _path()).texts if os.path.exists(_path()) else {}


def keep(purpose: str, text: str) -> None:
    with disk.in_turn():
        texts = {key: draft for key, draft in (recall() | {purpose: text}).items() if draft}
        disk.write(_path(), _FORMAT.encode(_Drafts(texts)))
