"""Students, and telling whether two spellings name the same one."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from typing import NamedTuple

from polyselect.core.checks import InputError, shown

MAX_NAME = 200


class Student(NamedTuple):
    name: str
    login: str = ""

    @property
    def account(self) -> str:
        """A roster without logins may list them as its names."""
        return (self.login or self.name).casefold()


def identity(name: str) -> str:
    """The same whatever the case, the accents, the punctuation and the order of the words."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    spaced = "".join(" " if unicodedata.category(character)[0] in "PZ" else character for character in bare)
    return " ".join(sorted(spaced.split())) or name


def digest(*words: str) -> str:
    """For a file name or a seed."""
    return hashlib.sha256("\n".join(words).encode(errors="replace")).hexdigest()[:20]


def checked_name(text: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 0 < len(name) <= MAX_NAME or not name.replace("\u200c", "").isprintable():
        raise InputError(f"a name is 1 to {MAX_NAME} printable characters, not {shown(text)}")
    return name
