"""Turns the terminal's bytes into text that Textual's parser reads as the user meant it."""

from __future__ import annotations

import re
from codecs import getincrementaldecoder

_LEGACY_MOUSE = re.compile(rb"\x1b\[M(.)(.)(.)", re.DOTALL)
_UNFINISHED = re.compile(rb"\x1b(\[(M.{0,2})?)?\Z", re.DOTALL)
# On a slow link, Escape and the next key arrive together, and would be read as one key with Alt.
_LONE_ESCAPE = re.compile(rb"\x1b(?![\[O])")
_ESCAPE_KEY = b"\x1b[27u"


class InputDecoder:
    def __init__(self) -> None:
        self._decode = getincrementaldecoder("utf-8")("ignore").decode
        self._held = b""

    @property
    def waiting(self) -> bool:
        """Whether the input so far ends in an Escape, which may be the key or the start of a sequence."""
        return self._held == b"\x1b"

    def feed(self, received: bytes) -> str:
        data = _LEGACY_MOUSE.sub(_modern_mouse, self._held + received)
        cut = match.start() if (match := _UNFINISHED.search(data)) else len(data)
        self._held = data[cut:]
        return self._decode(_LONE_ESCAPE.sub(_ESCAPE_KEY, data[:cut]))

    def give_up(self) -> str:
        """Nothing more came: a held Escape was the key itself."""
        if not self.waiting:
            return ""
        self._held = b""
        return _ESCAPE_KEY.decode()


def _modern_mouse(match: re.Match[bytes]) -> bytes:
    """A legacy mouse report in the SGR form. Its raw bytes are not UTF-8 past column 95."""
    button, column, row = (byte[0] - 32 for byte in match.groups())
    if button < 0 or column < 1 or row < 1:
        return b""
    released = button & 0b1100011 == 3
    return b"\x1b[<%d;%d;%d%s" % (0 if released else button, column, row, b"m" if released else b"M")
