"""Where files live, and writing them so that a crash leaves either the old file or the new."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO
lazy import fcntl

lazy from ftfy import guess_bytes
lazy from platformdirs import user_data_path

from polyselect.core.checks import InputError

MAX_BYTES = 1_000_000_000
Opener = Callable[[], AbstractContextManager[IO[bytes]]]  # gives the bytes from their start, each time
PRIVATE, PUBLIC = 0o600, 0o644


def home() -> Path:
    """Return the user's data folder."""
    if chosen := os.environ.get("POLYSELECT_HOME"):
        return as_path(chosen)
    return user_data_path("polyselect")


def as_path(text: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(text))


def make_folder(folder: Path) -> None:
    """Create a folder inside the data folder, closed to the other users of the server."""
    if os.path.isdir(folder):
        return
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


@contextmanager
def in_turn() -> Iterator[None]:
    """Lock the data folder while a file is read and rewritten, so that two running copies do not undo each other."""
    make_folder(home())
    with explained(f"cannot write in {home()}"), (home() / ".lock").open("ab") as lock:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    with explained(f"cannot read {path}"):
        check_size(path.stat().st_size, limit, path)
        return path.read_bytes()


def check_size(size: int, limit: int, name: object) -> None:
    if size > limit:
        raise InputError(f"{name} is over the limit of {limit // 10**6:,} MB")


def encoding_of(raw: bytes) -> str:
    """Guess the encoding: UTF-8, UTF-16 or Windows-1252. The start of a file is enough, up to the end of a line."""
    try:
        return guess_bytes(raw + bytes(len(raw) % 2))[1]  # whole pairs of bytes, for UTF-16
    except UnicodeError:
        raise InputError("the text starts as UTF-16, but is damaged") from None


def read_text(path: Path, limit: int) -> str:
    raw = read_bytes(path, limit)
    return raw.decode(encoding_of(raw), "replace").removeprefix("\ufeff")


def write(path: Path, content: str | bytes | Iterable[bytes], *, mode: int | None = None) -> None:
    """Replace `path` atomically. It keeps its group, and its permissions unless `mode` gives others."""
    if isinstance(content, str):
        content = content.encode(errors="replace")
    with explained(f"cannot write {path}"):
        path = Path(os.path.realpath(path))
        old = path.stat() if path.exists() else None
        if old and not stat.S_ISREG(old.st_mode):
            raise InputError(f"cannot write {path}: it is not a plain file")
        if old and mode is None:
            mode = stat.S_IMODE(old.st_mode)
        draft = path.with_name(f".{path.stem[:30]}.{os.urandom(4).hex()}.tmp")
        try:
            first_mode = 0o666 if mode is None else PRIVATE
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
                if mode is not None:
                    _give_access(draft, mode, old.st_gid if old else None)
                file.writelines([content] if isinstance(content, bytes) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()


def _give_access(path: Path, mode: int, group: int | None) -> None:
    if group is not None and group != path.stat().st_gid:
        try:
            os.chown(path, -1, group)
        except PermissionError:  # what was open to one group must not open to another
            mode &= ~0o070 | (mode & 0o007) << 3
    with suppress(PermissionError):  # some file systems have no permissions
        path.chmod(mode)


def with_ending(path: Path, *endings: str) -> None:
    """Raise InputError unless the name has one of `endings`."""
    if path.suffix.lower() not in endings:
        raise InputError(f"the file name must end in {' or '.join(endings)}, not {path.name!r}")


def append(path: Path, content: bytes) -> None:
    """Add to the end of a private file, and return only once it is on the disk."""
    with (
        explained(f"cannot write {path}"),
        open(path, "ab", opener=lambda name, flags: os.open(name, flags, PRIVATE)) as file,
    ):
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
