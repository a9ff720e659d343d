"""Where files live, and writing them so that a crash leaves either the old file or the new."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from polyselect.core.checks import InputError

MAX_BYTES = 1_000_000_000


def home() -> Path:
    """The per-user data folder."""
    if chosen := os.environ.get("POLYSELECT_HOME"):
        return as_path(chosen)
    from platformdirs import user_data_path

    return user_data_path("polyselect")


def as_path(text: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(text))


def make_folder(folder: Path) -> None:
    """Create a folder inside the data folder, closed to the other users of the server."""
    with explained(f"cannot create {folder}"):
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)


@contextmanager
def explained(attempt: str) -> Iterator[None]:
    """Turn an error from the operating system into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{attempt}: {(error.strerror or str(error)).lower()}") from None


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    with explained(f"cannot read {path}"):
        if path.stat().st_size > limit:
            raise InputError(f"{path} is over the limit of {limit // 10**6:,} MB")
        return path.read_bytes()


def write(path: Path, content: str | bytes | Iterable[bytes], *, private: bool = False) -> None:
    """Replace `path` atomically. A private file is readable by its owner alone from its first byte."""
    if isinstance(content, str):
        content = content.encode(errors="replace")
    with explained(f"cannot write {path}"):
        path = Path(os.path.realpath(path))
        if path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is not a plain file")
        mode = path.stat().st_mode & 0o777 if path.exists() else 0o666
        if private:
            mode = 0o600
        draft = path.with_name(f".{path.stem[:30]}.{os.urandom(4).hex()}.tmp")
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()


def with_ending(path: Path, *endings: str) -> str:
    """Which of `endings` the name has."""
    if path.suffix.lower() not in endings:
        raise InputError(f"the file name must end in {' or '.join(endings)}, not {path.name!r}")
    return path.suffix.lower()
