"""Draw samples as cells: each at its place within its cell, or where there are many, as their density."""

import weakref

import numpy as np

from polyselect.core.numerics.arrays import Ints
from polyselect.present.plot.cells import BLANK, MARKERS, braille, character
from polyselect.present.plot.chart import DENSE, Dots, counts, places
from polyselect.present.plot.grid import Grid

_TIES = np.array([[0, 4], [6, 2], [1, 5], [7, 3]]) / 8  # scatters the dots of a cell that have equal counts
_ASCII_DENSITIES = np.array([ord(symbol) for symbol in " .:o"])
_cache: dict[tuple[object, ...], tuple[weakref.ref[object], weakref.ref[object], tuple[Ints, int]]] = {}


def _marker_cells(is_square: bool) -> Ints:
    """Return the cell for each of the 16 sets of heights. A marker is two dots tall, so it has three positions."""
    hit = (np.arange(16) & _HEIGHT_BITS[:, None]) > 0
    dots = np.zeros((4, 16, 2), bool)
    dots[:3, :, 0] = dots[1:, :, 1] = hit[0], hit[1] | hit[2], hit[3]
    return np.asarray(braille((dots | dots[..., ::-1] if is_square else dots).reshape(4, 32))[0])


_HEIGHT_BITS = np.array([1, 2, 4, 8], np.uint8)
_MARKER_CELLS = {"data": _marker_cells(True), "fresh": _marker_cells(False)}


def marked(dots: Dots, grid: Grid, ascii_only: bool) -> tuple[Ints, int]:
    """Return the cells, and how many dots fall outside.

    The result is cached, so that changing the degree costs the same at any n.
    """
    key = id(dots.x), id(dots.y), dots.role, grid, ascii_only
    entry = _cache.get(key)
    if entry is None or entry[0]() is not dots.x or entry[1]() is not dots.y:
        if len(_cache) > 16:
            _cache.clear()
        entry = _cache[key] = weakref.ref(dots.x), weakref.ref(dots.y), _cells(dots, grid, ascii_only)
    return entry[2]


def _cells(dots: Dots, grid: Grid, ascii_only: bool) -> tuple[Ints, int]:
    is_dense = len(dots.x) > DENSE and dots.role in ("data", "fresh", "held", "others")
    if is_dense or (dots.role == "others" and not ascii_only):
        fine = counts(dots, grid, 2, 4)
        inside = int(fine.sum())
        return _densities(fine, ascii_only) if is_dense and inside else braille(fine > 0), len(dots.x) - inside
    heights, outside = np.zeros((grid.rows, grid.columns), np.uint8), len(dots.x)
    for row, column in places(dots, grid, 1, 4):
        np.bitwise_or.at(heights, (row // 4, column), _HEIGHT_BITS[row % 4])
        outside -= len(row)
    if ascii_only or dots.role not in _MARKER_CELLS:
        return np.where(heights, ord(character(MARKERS[dots.role], ascii_only)), BLANK), outside
    return _MARKER_CELLS[dots.role].take(heights), outside


def _densities(fine: Ints, ascii_only: bool) -> Ints:
    by_cell = fine.reshape(len(fine) // 4, 4, -1, 2)
    tally = by_cell.sum(axis=(1, 3))
    share = tally / max(8, np.quantile(tally[tally > 0], 0.95))
    if ascii_only:
        return np.asarray(_ASCII_DENSITIES[np.ceil(3 * np.minimum(share, 1)).astype(np.intp)])
    # Each cell lights as many dots as its share calls for, at least one, and its fullest first.
    ranked = (by_cell + _TIES[:, None, :]).transpose(0, 2, 1, 3).reshape(*tally.shape, 8)
    lit = np.minimum(np.ceil(8 * share), np.minimum(tally, 8)).astype(np.intp)
    least = np.take_along_axis(np.sort(ranked), np.minimum(8 - lit, 7)[..., None], axis=2)[:, None]
    return braille(((by_cell + _TIES[:, None, :] >= least) & (by_cell > 0)).reshape(fine.shape))
