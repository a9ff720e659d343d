"""Charts as inline SVG, coloured by the report's stylesheet."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

import numpy as np

from polyselect.present.plot.chart import DENSE, Area, Chart, Curves, Dots, Layer, Ribbon, counts, paths
from polyselect.present.plot.grid import Grid
from polyselect.present.text.spans import printable

_WIDTH, _HEIGHT, _TOP, _BOTTOM, _RIGHT = 720, 340, 34, 44, 24
_SAMPLES, _LEVELS = 320, 4
_SHAPES = {
    "points": "m0 -6l6 6l-6 6l-6 -6z",
    "data": "m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0 -5 0",
    "dropped": "m-4 -4l8 8m0 -8l-8 8",
    "held": "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0",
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
        parts += _drawn(layer, grid)
    for index, mark in enumerate(chart.marks):
        drop = 16 + 13 * sum(other.x == mark.x for other in chart.marks[:index])
        letter = _text(grid.column(mark.x), min(grid.row(mark.y) + drop, grid.rows + 12 - drop), mark.text, "middle")
        parts.append(f'<g class="mark {mark.role}">{letter}</g>')
    x = 0
    for layer in (layer for layer in chart.layers if layer.label):
        parts += [_path(layer, _sample(layer, x)), _text(x + 30, -16, layer.label, "start")]
        x += 46 + 7 * len(layer.label)
    title = escape(printable(f"{chart.y_name} against {chart.x_name}"))
    return (
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{title}">'
        f'<g transform="translate({left} {_TOP})">{"".join(parts)}</g></svg>'
    )


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(printable(text))}</text>'


def _path(layer: Layer, outline: str, opacity: float = 1) -> str:
    form = layer.stroke if isinstance(layer, Curves) else type(layer).__name__.lower()
    faded = f' opacity="{opacity:g}"' if opacity < 1 else ""
    return f'<path class="{layer.role} {form}"{faded} d="{outline}"/>'


def _sample(layer: Layer, x: int) -> str:
    if isinstance(layer, Dots):
        return f"M{x + 18} -20{_SHAPES[layer.role]}"
    return f"M{x} -26h24v12h-24z" if isinstance(layer, Area) else f"M{x} -20h24"


def _drawn(layer: Layer, grid: Grid) -> list[str]:
    if isinstance(layer, Dots):
        return _dots(layer, grid)
    if isinstance(layer, Area):
        return [_path(layer, _outline(layer, grid))]
    curves = Curves("", "", "", lambda x: [layer.values(x)]) if isinstance(layer, Ribbon) else layer
    return [_path(layer, "".join(_through(path) for path in paths(curves, grid, _SAMPLES)))]


def _through(places: Iterable[tuple[float, float]]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in places)


def _outline(area: Area, grid: Grid) -> str:
    columns = np.linspace(0, grid.columns - 1, _SAMPLES)
    with np.errstate(all="ignore"):
        low, high = (np.clip(grid.row(edge), 0, grid.rows - 1) for edge in area.edges(grid.x(columns)))
    known = np.isfinite(low + high)
    there, back = zip(columns[known], low[known], strict=True), zip(columns[known], high[known], strict=True)
    return _through([*there, *reversed(list(back))]) + "z" if known.any() else ""


def _dots(dots: Dots, grid: Grid) -> list[str]:
    """One marker for each occupied spot, so that the file stays small at any n. Thinly occupied spots are paler."""
    spot = 4 if len(dots.x) > 10 * DENSE else 1
    coarse = Grid(grid.window, grid.columns // spot, grid.rows // spot)
    across, down = (grid.columns - 1) / (coarse.columns - 1), (grid.rows - 1) / (coarse.rows - 1)
    tally = counts(dots, coarse)
    levels = np.ceil(_LEVELS * np.sqrt(tally / max(1, tally.max()))) if spot > 1 else _LEVELS * (tally > 0)
    strongest = 1 if len(dots.x) <= DENSE else 0.6
    return [
        _path(
            dots,
            "".join(f"M{c * across:.0f} {r * down:.0f}{_SHAPES[dots.role]}" for r, c in spots),
            strongest * level / _LEVELS,
        )
        for level in range(1, _LEVELS + 1)
        if (spots := np.argwhere(levels == level).tolist())
    ]
