"""Draw curves as braille or ASCII cells. This is the only module that imports plotext."""

import threading
from functools import cache, lru_cache

import numpy as np
import plotext
from plotext._signal.signal import signal_class

from polyselect.core.numerics.arrays import Floats, Ints
from polyselect.present.plot.cells import BLANK, STROKES
from polyselect.present.plot.chart import Curves, Outlines, corners, paths
from polyselect.present.plot.grid import Grid

_DOT_PATTERNS = {"dashed": (5, 8), "dotted": (1, 2)}  # dots drawn, of every so many
_STRIDE, _UNSEEN = 12, 0.02  # points; rows
_EDGE = 1e-4  # plotext's inset for limits that lie at the edges of the outer cells


def stroked(curves: Curves, grid: Grid, ascii_only: bool) -> Ints:
    visible = tuple(path.tobytes() for path in paths(curves, grid, (1 if ascii_only else 2) * grid.columns - 1))
    return _stroke(visible, curves.stroke, grid.columns, grid.rows, ascii_only)


def outlined(outlines: Outlines, grid: Grid, ascii_only: bool) -> Ints:
    visible = tuple(piece.tobytes() for piece in corners(outlines, grid))
    return _stroke(visible, "outline", grid.columns, grid.rows, ascii_only)


@lru_cache(maxsize=12)
def _stroke(visible: tuple[bytes, ...], stroke: str, columns: int, rows: int, ascii_only: bool) -> Ints:
    if not visible:
        return np.full((rows, columns), BLANK)
    joined = stroke not in _DOT_PATTERNS or ascii_only
    whole = (np.frombuffer(path).reshape(-1, 2) for path in visible)
    if stroke == "outline":
        pieces: list[Floats] = list(whole)
    else:
        pieces = [_thinned(path) if joined else _pattern(path, *_DOT_PATTERNS[stroke]) for path in whole]
    text = rasterised(pieces, joined, STROKES[stroke][1] if ascii_only else "braille", columns, rows)
    return np.frombuffer(text.replace("\n", "").encode("utf-32-le"), "<i4").reshape(rows, columns)


def rasterised(pieces: list[Floats], joined: bool, symbol: str, columns: int, rows: int) -> str:
    """Return what a bare plotext figure shows for these pieces, whose coordinates are cells.

    The figure's own steps are taken here, as it spends two thirds of its time on colours and axes that we do not use.
    """
    signal, marker = signal_class(sum(map(len, pieces))), _marker(symbol)
    for piece in pieces:
        first = signal.length()
        for x, y in piece.tolist():
            signal._append_point(x, y, marker)
        if joined:
            for index in range(first + 1, first + len(piece)):
                signal._set_connected(index)
    signal._rescale_x((-0.5, columns - 0.5), columns, _EDGE)._rescale_y((-0.5, rows - 0.5), rows, _EDGE)
    points = signal._plot()._get_points().select_in_matrix(columns, rows)
    with _canvas_lock:
        return str(_canvas(columns, rows).clear()._insert_points(points).string(colorless=True))


_marker = cache(plotext.marker)
_canvas = lru_cache(maxsize=2)(plotext.matrix)  # making one takes ten times as long as clearing it
_canvas_lock = threading.Lock()


def _thinned(path: Floats) -> Floats:
    """Drop the points that a straight line would pass anyway, since plotext's time grows with their number.

    A chord of k steps strays from the curve by k² / 8 times its second difference.
    """
    if len(path) < 2 * _STRIDE:
        return path
    y = path[:, 1]
    chords = np.sqrt(np.abs(y[2:] - 2 * y[1:-1] + y[:-2]) / (8 * _UNSEEN) + _STRIDE**-2).cumsum().astype(np.intp)
    kept = np.ones(len(path), bool)
    kept[2:-1] = chords[1:] > chords[:-1]
    return np.asarray(path[kept])


def _pattern(path: Floats, drawn: int, period: int) -> Floats:
    """Return points at even steps along the path, keeping `drawn` of every `period`."""
    x, y = path.T
    along = np.append(0, np.cumsum(np.hypot(2 * np.diff(x), 4 * np.diff(y))))
    steps = np.arange(along[-1] + 0.5)
    steps = steps[steps % period < drawn]
    return np.column_stack([np.interp(steps, along, x), np.interp(steps, along, y)])
