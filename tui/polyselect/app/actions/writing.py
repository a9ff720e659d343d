"""Writing a file that the user names."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from polyselect.app.dialogs.question import Confirmation, Question
from polyselect.app.session import Session
from polyselect.core.checks import InputError
from polyselect.files import disk

Content = Callable[[str], str | bytes | Iterable[bytes]]  # given the file's ending


async def may_replace(session: Session, taken: bool, what: object) -> bool:
    return not taken or bool(await session.tasks.ask(Confirmation(f"{what} exists. Replace it?")))


async def write_file(
    session: Session, title: str, stem: str, endings: Sequence[str], content: Content, private: bool = False
) -> bool:
    """False if the user backs out."""

    def read(name: str) -> Path:
        path = Path(os.path.abspath(disk.as_path(name.replace("\0", ""))))
        disk.with_ending(path, *(ending.lower() for ending in endings))
        if not os.path.isdir(path.parent):
            raise InputError(f"there is no folder {path.parent}")
        return path

    about = f"A file name ending in {' or '.join(endings)}"
    path = await session.tasks.ask(Question(title, about, read, stem + endings[0]))
    if path is None or not await may_replace(session, os.path.lexists(path), path):
        return False
    mode = disk.PRIVATE if private else None
    await session.tasks.write("Writing", lambda: disk.write(path, content(path.suffix.lower()), mode=mode))
    session.say(f"wrote {path}", "better")
    return True
