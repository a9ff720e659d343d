"""The choices that settle how a table is read."""

from __future__ import annotations

import shlex
from typing import NamedTuple

from polyselect.core.checks import InputError, shown


class OptionNeeded(InputError):
    """The message names an option that settles it."""


class Options(NamedTuple):
    x: str | int | None = None
    y: str | int | None = None
    sigma: str | int | None = None
    weights: str | int | None = None
    noise: float | str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    skip: int | str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    dates: str | None = None

    @classmethod
    def from_text(cls, text: str) -> Options:
        """Read "--decimal comma --skip=2"."""
        try:
            words = iter(shlex.split(text))
        except ValueError:
            raise InputError("a quotation mark is not closed") from None
        values = {}
        for word in words:
            name, _, value = word.removeprefix("--").partition("=")
            if name not in cls._fields:
                raise InputError(f"there is no option {shown(word)}: the options are --{', --'.join(cls._fields)}")
            values[name] = value or next(words, "")
            if not values[name]:
                raise InputError(f"--{name} needs a value")
        return cls(**values)

    def as_words(self) -> list[str]:
        """As typed on the command line."""
        return [f"--{name}={value}" for name, value in self._asdict().items() if value is not None]
