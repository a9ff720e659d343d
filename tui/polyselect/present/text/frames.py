"""Borders, with text set into them."""

from __future__ import annotations

from polyselect.present.text.spans import Line, length, spread


def rule(left: Line, right: Line, width: int, role: str, ends: str = "──") -> Line:
    """A horizontal line with text set into it."""

    def spaced(line: Line) -> Line:
        return [(" ", role), *line, (" ", role)] if line else []

    if length(left) + length(right) + 6 > width and left:
        right = []
    return [(ends[0], role), *spread(spaced(left), spaced(right), width - 2, ("─", role)), (ends[1], role)]
