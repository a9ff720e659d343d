"""The envelope of every stored JSON file: what kind it is, and which version of the format."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import orjson

from polyselect.core.checks import InputError

VERSION = 1


def envelope(kind: str, fields: dict[str, Any]) -> bytes:
    return orjson.dumps({"format": f"polyselect {kind}", "version": VERSION, **fields}, default=list)


@contextmanager
def opened(raw: bytes, kind: str, name: object) -> Iterator[dict[str, Any]]:
    """Parse a document. Whatever goes wrong while its fields are read is reported as damage."""
    try:
        fields = orjson.loads(raw.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise InputError(f"{name} is damaged: it is not valid JSON at line {error.lineno}") from None
    if not isinstance(fields, dict) or fields.get("format") != f"polyselect {kind}":
        raise InputError(f"{name} is not a polyselect {kind} file")
    version = fields.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{name} is from a newer polyselect (format version {version}): upgrade to open it")
    try:
        if version != VERSION:
            raise ValueError("it has no valid format version")
        yield fields
    except KeyError as error:
        raise InputError(f"{name} is damaged: the field {error} is missing") from None
    except (TypeError, ValueError, AttributeError, IndexError) as error:
        raise InputError(f"{name} is damaged: {error}") from None


def typed(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"unexpected value {str(value)[:40]!r}")
    return value
