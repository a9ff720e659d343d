"""Charts as inline SVG, coloured by the report's stylesheet."""

from __future__ import annotations

from html import escape

import numpy as np

from polyselect.present.plot.chart import DENSE, Chart, Curves, Dots, counts, paths
from polyselect.present.plot.grid import Grid
from polyselect.present.text.spans import printable

_WIDTH, _HEIGHT, _TOP, _BOTTOM, _RIGHT = 720, 340, 34, 44, 24
_SHAPES = {
    "points": "m0 -6l6 6l-6 6l-6 -6z",
    "data": "m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0 -5 0",
    "truth": "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0",
    "outlier": "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0 -12 0",
    "fresh": "m-3 -3l6 6m0 -6l-6 6",
}


def svg(chart: Chart) -> str:
    y_ticks = chart.y_ticks(6)
    left = 34 + 7 * max((len(label) for _, label in y_ticks), default=1)
    grid = Grid(chart.window, _WIDTH - left - _RIGHT, _HEIGHT - _TOP - _BOTTOM)
    parts = []
    for at, label in y_ticks:
        parts += [f'<path class="rule" d="M0 {grid.row(at):.1f}H{grid.columns}"/>']
        parts += [_text(-8, grid.row(at) + 4, label, "end")]
    for at, label in chart.x_ticks(7):
        parts += [f'<path class="rule" d="M{grid.column(at):.1f} 0V{grid.rows}"/>']
        parts += [_text(grid.column(at), grid.rows + 18, label, "middle")]
    parts.append(_text(grid.columns / 2, grid.rows + 38, chart.x_name, "middle"))
    parts.append(f'<g transform="rotate(-90)">{_text(-grid.rows / 2, 14 - left, chart.y_name, "middle")}</g>')
    for layer in chart.back_to_front():
        parts.append(_path(layer, _lines(layer, grid) if isinstance(layer, Curves) else _dots(layer, grid)))
    for index, mark in enumerate(chart.marks):
        lift = 8 + 13 * sum(other.x == mark.x for other in chart.marks[:index])
        letter = _text(grid.column(mark.x), grid.row(mark.y) - lift, mark.letter, "middle")
        parts.append(f'<g class="mark {mark.role}">{letter}</g>')
    x = 0
    for layer in (layer for layer in chart.layers if layer.label):
        sample = f"M{x} -20h24" if isinstance(layer, Curves) else f"M{x + 18} -20{_SHAPES[layer.role]}"
        parts += [_path(layer, sample), _text(x + 30, -16, layer.label, "start")]
        x += 46 + 7 * len(layer.label)
    title = escape(printable(f"{chart.y_name} against {chart.x_name}"))
    return (
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{title}">'
        f'<g transform="translate({left} {_TOP})">{"".join(parts)}</g></svg>'
    )


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(printable(text))}</text>'


def _path(layer: Curves | Dots, outline: str) -> str:
    return f'<path class="{layer.role} {layer.stroke if isinstance(layer, Curves) else "dots"}" d="{outline}"/>'


def _lines(curves: Curves, grid: Grid) -> str:
    return "".join("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in path) for path in paths(curves, grid, 320))


def _dots(dots: Dots, grid: Grid) -> str:
    """One marker for each occupied spot, so that the file stays small at any n."""
    spot = 5 if len(dots.x) > DENSE else 1
    coarse = Grid(grid.window, grid.columns // spot, grid.rows // spot)
    across, down = (grid.columns - 1) / (coarse.columns - 1), (grid.rows - 1) / (coarse.rows - 1)
    spots = np.argwhere(counts(dots, coarse)).tolist()
    return "".join(f"M{column * across:.0f} {row * down:.0f}{_SHAPES[dots.role]}" for row, column in spots)
