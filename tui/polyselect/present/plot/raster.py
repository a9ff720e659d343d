"""Charts as lines of text. The only module that imports plotext, which draws the curves."""

from __future__ import annotations

import threading
import weakref
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import plotext

from polyselect.core.numerics.arrays import Floats, Ints
from polyselect.present.plot.chart import DENSE, Chart, Curves, Dots, Path, counts, paths
from polyselect.present.plot.grid import Grid
from polyselect.present.text.spans import Line, wrapped

_BRAILLE = 0x2800
_BLANK = ord(" ")
_MARKERS = {
    "points": "◆#",
    "data": "•o",
    "fresh": "×x",
    "truth": "●O",
    "sparse": "·.",
    "outlier": "○@",
}  # the second is for ASCII
_STROKES = {"solid": ("⠒⠒", "*"), "dashed": ("⠒ ⠒", "-"), "dotted": ("⠂⠂", ".")}
_DOT_PATTERNS = {"dashed": (4, 8), "dotted": (1, 3)}  # dots drawn, of every so many

_figure_lock = threading.Lock()  # plotext has one figure for the whole process
_counted: dict[tuple[int, int, Grid], tuple[weakref.ref[object], weakref.ref[object], Ints]] = {}


class Plot(NamedTuple):
    lines: list[Line]
    hidden: int  # dots that fall outside the window


def legend(chart: Chart, ascii_only: bool, gap: str = "  ") -> Line:
    line: Line = []
    for layer in chart.layers:
        if isinstance(layer, Dots):
            sample = _MARKERS[layer.role][ascii_only]
        else:
            braille, letter = _STROKES[layer.stroke]
            sample = 2 * letter if ascii_only else braille
        if layer.label:
            line += [(gap + sample if line else sample, layer.role), (f" {layer.label}", "text")]
    return line


def draw(chart: Chart, width: int, height: int, ascii_only: bool) -> Plot:
    """The last line is the x axis, with its labels set into it."""
    grid, margin, y_ticks = chart.placed(width, height)
    rows = grid.rows
    codes, roles, names, hidden = _compose(chart, grid, ascii_only)
    labels = {grid.cell(0, at)[1]: label for at, label in reversed(y_ticks)}
    lines: list[Line] = []
    text = codes.astype("<u4").tobytes().decode("utf-32-le")
    # A blank takes the role of what precedes it, which makes for few spans and few bytes.
    last_drawn = np.maximum.accumulate(np.where(codes != _BLANK, np.arange(grid.columns), 0), axis=1)
    roles = np.take_along_axis(roles, last_drawn, axis=1)
    starts: list[list[int]] = [[0] for _ in range(rows)]
    for row, column in np.argwhere(roles[:, 1:] != roles[:, :-1]).tolist():
        starts[row].append(column + 1)
    for row, cuts in enumerate(starts):
        label, row_text = labels.get(row, ""), text[row * grid.columns : (row + 1) * grid.columns]
        line = [(label[: margin - 1].rjust(margin - 1), "dim"), ("┤" if label else "│", "border")]
        ends = [*cuts[1:], None]
        lines.append(line + [(row_text[a:b], names[roles[row, a]]) for a, b in zip(cuts, ends, strict=True)])
    return Plot([*lines, _x_axis(chart, grid, margin)], hidden)


def captioned(chart: Chart, width: int, height: int, ascii_only: bool) -> list[Line]:
    """A chart under its legend and the names of its axes, for the scrollback or a text file."""
    heading = [(f"{chart.y_name} against {chart.x_name}   ", "title"), *legend(chart, ascii_only)]
    return [*wrapped(heading, width), *draw(chart, width, height, ascii_only).lines]


def _x_axis(chart: Chart, grid: Grid, margin: int) -> Line:
    line: Line = [(" " * (margin - 1) + "└", "border")]
    used = 0
    for at, label in chart.x_ticks(max(2, grid.columns // 10)):
        start = max(0, min(grid.cell(at, 0)[0] - (len(label) - 1) // 2, grid.columns - len(label)))
        if (start > used or not used) and len(label) <= grid.columns:
            line += [("─" * (start - used), "border"), (label, "dim")]
            used = start + len(label)
    return [*line, ("─" * (grid.columns - used), "border")]


def _compose(chart: Chart, grid: Grid, ascii_only: bool) -> tuple[Ints, Ints, list[str], int]:
    codes = np.full((grid.rows, grid.columns), _BLANK, np.uint32)
    roles = np.zeros(codes.shape, np.uint8)
    names, hidden = ["text"], 0
    peeking = np.zeros(codes.shape, bool)  # a dotted curve shows through a solid one that runs along it
    for layer in chart.back_to_front():
        if isinstance(layer, Curves):
            visible = tuple(map(tuple, paths(layer, grid, (1 if ascii_only else 2) * grid.columns - 1)))
            cells = _stroke(visible, layer.stroke, grid.columns, grid.rows, ascii_only)
        else:
            tally = _counts(layer, grid)
            hidden += len(layer.x) - int(tally.sum())
            cells = np.where(tally > 0, ord(_MARKERS[layer.role][ascii_only]), _BLANK)
            if len(layer.x) > DENSE and layer.role == "data":
                cells[(tally > 0) & (tally < tally.max(axis=0) / 4)] = ord(_MARKERS["sparse"][ascii_only])
        drawn = cells != _BLANK
        if isinstance(layer, Curves) and layer.stroke == "solid":
            drawn &= ~peeking
        elif isinstance(layer, Curves) and layer.stroke == "dotted" and layer.role != "band":
            peeking[:, 1::4] |= drawn[:, 1::4]
        codes[drawn], roles[drawn] = cells[drawn], len(names)
        names.append(layer.role)
    taken = set()
    for mark in chart.marks:
        column, row = grid.clamped(*grid.cell(mark.x, mark.y))
        row = next((r for r in (*range(row, -1, -1), *range(row, grid.rows)) if (column, r) not in taken), row)
        taken.add((column, row))
        codes[row, column], roles[row, column] = ord(mark.letter), len(names)
        names.append(mark.role)
    return codes, roles, names, hidden


def _counts(dots: Dots, grid: Grid) -> Ints:
    """Remembered, so that changing the degree costs the same at any n."""
    key = id(dots.x), id(dots.y), grid
    entry = _counted.get(key)
    if entry is None or entry[0]() is not dots.x or entry[1]() is not dots.y:
        if len(_counted) > 16:
            _counted.clear()
        entry = _counted[key] = weakref.ref(dots.x), weakref.ref(dots.y), counts(dots, grid)
    return entry[2]


@lru_cache(maxsize=12)
def _stroke(visible: tuple[Path, ...], stroke: str, columns: int, rows: int, ascii_only: bool) -> Ints:
    if not visible:
        return np.full((rows, columns), _BLANK)
    joined = stroke == "solid" or ascii_only
    pieces = [np.array(path) if joined else _pattern(path, *_DOT_PATTERNS[stroke]) for path in visible]
    x, y = np.concatenate(pieces).T
    with _figure_lock:
        figure = _figure(columns, rows)
        figure.clear.data()
        signal = figure.signal(x.tolist(), (-y).tolist(), marker=_STROKES[stroke][1] if ascii_only else "braille")
        if joined:
            signal.lines()
            for start in np.cumsum([len(piece) for piece in pieces[:-1]]).tolist():
                signal.line(start, False)
        text = figure.draw(signal).build().string(colorless=True)
    cells = np.frombuffer(text.replace("\n", "").encode("utf-32-le"), "<u4").reshape(rows, columns)
    return np.where(cells == _BRAILLE, _BLANK, cells)


def _pattern(path: Path, drawn: int, period: int) -> Floats:
    """Points at even steps along the path, with gaps."""
    x, y = np.array(path).T
    along = np.append(0, np.cumsum(np.hypot(2 * np.diff(x), 4 * np.diff(y))))
    steps = np.arange(along[-1] + 0.5)
    steps = steps[steps % period < drawn]
    return np.column_stack([np.interp(steps, along, x), np.interp(steps, along, y)])


@lru_cache(maxsize=1)
def _figure(columns: int, rows: int) -> plotext.figure:
    """The figure as a bare canvas whose coordinates are cells."""
    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.plot_size(columns, rows)
    figure.axes(False)
    figure.ruler("x").ticks([]).lim(-0.5, columns - 0.5).alignment(lim="edge")
    figure.ruler("y").ticks([]).lim(0.5 - rows, 0.5).alignment(lim="edge")
    return figure
