"""The keys that matter now, on the last line."""

from __future__ import annotations

from functools import lru_cache

from polyselect.present.text.spans import Line, length
from polyselect.present.views.view import Hint


@lru_cache(maxsize=8)
def hint_line(hints: tuple[Hint, ...], last: tuple[Hint, ...], width: int) -> Line:
    """As many of `hints` as leave room for `last`."""
    line: Line = []
    end = [span for hint in last for span in _styled(hint)]
    for hint in hints:
        if length(line + _styled(hint) + end) <= width:
            line += _styled(hint)
    return line + end


def _styled(hint: Hint) -> Line:
    return [(f" {hint.key} ", "key"), (f"{hint.label} ", "text")]
