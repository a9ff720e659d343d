"""How the terminal is shared out."""

from __future__ import annotations

from typing import NamedTuple

MIN_WIDTH, MIN_HEIGHT = 60, 16
_SIDE, _WIDE_SIDE = 26, 30
_MAIN = 14  # rows that the form and the inspector need


class Layout(NamedTuple):
    width: int
    side: int  # columns
    guide: int  # rows, as are the rest
    main: int
    log: int

    @property
    def canvas(self) -> int:
        return self.width - self.side


def share_out(width: int, height: int, *, guide: int, footer: int, tall_view: bool, reading_log: bool) -> Layout:
    """A larger terminal goes mostly to the plot. Views with tables borrow from the log."""
    rows = height - 2 - guide
    log = min(max(7, rows // 4), max(3, rows - _MAIN))
    if reading_log:
        log = max(log, rows // 2)
    elif tall_view:
        log = max(0, min(log, rows - 24)) if guide or rows > 27 else 3
        log = 0 if log < 3 or rows - log < _MAIN else log
    main, overflow = rows - log, footer - 1
    if log - overflow >= 2:  # a long message covers the log, so that the plot holds still
        log -= overflow
    else:
        main -= overflow
    return Layout(width, _WIDE_SIDE if width >= 110 else _SIDE, guide, max(4, main), log)
