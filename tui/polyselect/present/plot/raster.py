"""Draw charts as lines of text."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from polyselect.core.numerics.arrays import Bools, Ints
from polyselect.present.plot.cells import BLANK, MARKERS, STROKES, character, is_braille
from polyselect.present.plot.chart import DENSE, Chart, Curves, Dots, Layer, Mark, Outlines
from polyselect.present.plot.grid import Grid
from polyselect.present.plot.samples import marked
from polyselect.present.plot.shading import TEXTURES, shading
from polyselect.present.text.spans import Line, on_shade, shade_as_ink, wrapped
lazy from polyselect.present.plot.strokes import outlined, stroked


class Plot(NamedTuple):
    lines: list[Line]
    hidden: int  # dots that fall outside the window


def legend(chart: Chart, ascii_only: bool, coloured: bool = False) -> Line:
    line: Line = []
    for layer in chart.layers:
        if layer.label:
            line += [("  " if line else "", "text"), _swatch(layer, ascii_only, coloured), (f" {layer.label}", "text")]
    return line


def _swatch(layer: Layer, ascii_only: bool, coloured: bool) -> tuple[str, str]:
    if isinstance(layer, Dots):
        return character(MARKERS[layer.role], ascii_only), layer.role
    if isinstance(layer, Curves):
        dots, letter = STROKES[layer.stroke]
        return 2 * letter if ascii_only else dots, layer.role
    if isinstance(layer, Outlines):
        return STROKES["outline"][ascii_only], layer.role
    if coloured:
        return "  ", on_shade("text", layer.role)
    return 2 * character(TEXTURES[layer.role], ascii_only), layer.role


def draw(chart: Chart, width: int, height: int, ascii_only: bool, coloured: bool = False) -> Plot:
    """Draw a chart in cells. Ribbons and areas are background colours if `coloured`, and otherwise textures."""
    grid, margin, y_ticks = chart.placed(width, height)
    marks, inks, names, hidden = _layers(chart, grid, ascii_only)
    _write_marks(chart, grid, marks, inks, names)
    shades = shading(chart, grid, coloured, ascii_only)
    drawn = marks != BLANK
    codes, papers = np.where(drawn, marks, shades.codes), np.where(drawn, shades.behind, shades.papers)
    inks = np.where(drawn, inks, len(names) + shades.inks)
    names += [shade_as_ink(role) if coloured else role or "text" for role in shades.roles]
    roles = [on_shade(ink, paper) for ink in names for paper in shades.roles]
    lines = _as_lines(codes, inks * len(shades.roles), papers, roles)
    labels = {grid.cell(0, at)[1]: label for at, label in y_ticks}
    for row, line in enumerate(lines):
        label = labels.get(row, "")
        line[:0] = (label[: margin - 1].rjust(margin - 1), "dim"), ("┤" if label else "│", "border")
    return Plot([*lines, *_x_axis(chart, grid, margin)[grid.rows - height :]], hidden)


def _as_lines(codes: Ints, inks: Ints, papers: Ints, roles: list[str]) -> list[Line]:
    """Cut each row into spans. The sum of a cell's ink and paper is the place of its role in `roles`."""
    begins = codes != BLANK
    begins[:, 0] = True
    # A blank takes the ink of what precedes it, which makes for few spans and few bytes.
    styles = inks[begins][begins.cumsum() - 1].reshape(codes.shape) + papers
    begins[:, 1:] = styles[:, 1:] != styles[:, :-1]
    text, starts = codes.astype("<u4").tobytes().decode("utf-32-le"), begins.ravel().nonzero()[0].tolist()
    stretches = zip(starts, [*starts[1:], len(text)], styles[begins].tolist(), strict=True)
    spans = [(text[start:end], roles[style]) for start, end, style in stretches]
    return [spans[first:last] for first, last in pairwise([0, *begins.sum(axis=1).cumsum().tolist()])]


def captioned(chart: Chart, width: int, height: int, ascii_only: bool) -> list[Line]:
    """Draw a chart under its legend and the names of its axes, for the scrollback or a text file."""
    heading = [(f"{chart.y_name} against {chart.x_name}   ", "title"), *legend(chart, ascii_only)]
    return [*wrapped(heading, width), *draw(chart, width, height, ascii_only).lines]


def _x_axis(chart: Chart, grid: Grid, margin: int) -> list[Line]:
    """Return the axis and its labels. The labels have a line of their own, where no dash can pass for a minus."""
    rule, labels = ["─"] * grid.columns, ""
    for at, label in chart.x_ticks(max(2, grid.columns // 10)):
        column = grid.clamped(*grid.cell(at, 0))[0]
        start = min(margin + column - (len(label) - 1) // 2, margin + grid.columns - len(label))
        if start > len(labels):
            rule[column], labels = "┬", labels.ljust(start) + label
    return [[(" " * (margin - 1) + "└" + "".join(rule), "border")], [(labels.ljust(margin + grid.columns), "dim")]]


def _layers(chart: Chart, grid: Grid, ascii_only: bool) -> tuple[Ints, Ints, list[str], int]:
    """Return each cell's character and ink, the inks' roles, and how many dots fall outside."""
    codes = np.full(grid.rows * grid.columns, BLANK)
    inks, names, hidden = np.zeros(codes.shape, np.intp), ["text"], 0
    shows_through = np.zeros(codes.shape, bool)  # a cell has one colour, but its dots can be shared
    for layer in chart.back_to_front():
        if isinstance(layer, Curves):
            cells, lasts = stroked(layer, grid, ascii_only), layer.stroke != "faint"
        elif isinstance(layer, Outlines):
            cells, lasts = outlined(layer, grid, ascii_only), True
        elif isinstance(layer, Dots):
            cells, outside = marked(layer, grid, ascii_only)
            hidden, lasts = hidden + outside, len(layer.x) <= DENSE
        else:
            continue
        at = (cells.ravel() != BLANK).nonzero()[0]
        shared = at[shows_through[at]]
        below = codes[shared]
        touching = shared[inks[shared] == names.index("data")] if "data" in names else None
        codes[at], inks[at], shows_through[at] = cells.ravel()[at], len(names), lasts
        if len(shared):
            above = codes[shared]
            codes[shared] = np.where(is_braille(below) & is_braille(above), below | above, above)
        names.append(layer.role)
        if layer.role == "fit" and touching is not None:  # a colour between the two, so that both can be seen
            inks[touching] = len(names)
            if ascii_only:
                codes[touching] = ord("O")
            names.append("touching")
    return codes.reshape(grid.rows, -1), inks.reshape(grid.rows, -1), names, hidden


def _write_marks(chart: Chart, grid: Grid, codes: Ints, inks: Ints, names: list[str]) -> None:
    taken = np.zeros(codes.shape, bool)
    for mark in chart.marks:
        row, columns = _room_for(mark, grid, taken, codes != BLANK)
        codes[row, columns] = [ord(letter) for letter in mark.text[: grid.columns]]
        inks[row, columns], taken[row, columns] = len(names), True
        names.append(mark.role)


def _room_for(mark: Mark, grid: Grid, taken: Bools, drawn: Bools) -> tuple[int, slice]:
    """Find a row and columns near the mark's place, clear of other marks and, if possible, of the curves."""
    column, row = grid.clamped(*grid.cell(mark.x, mark.y))
    start = max(0, min(column - len(mark.text) // 2, grid.columns - len(mark.text)))
    columns = slice(start, start + len(mark.text))
    distances = np.abs(np.arange(grid.rows) - row + 0.1)
    costs = distances + 0.7 * drawn[:, columns].sum(axis=1) + 1000 * taken[:, columns].any(axis=1)
    return int(costs.argmin()), columns
