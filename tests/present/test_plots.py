import random

import numpy as np
import plotext
import pytest

from polyselect.lab.state import Lab
from polyselect.lab.window import Window
from polyselect.present.plot.chart import Chart, Curves, Dots
from polyselect.present.plot.grid import Grid, ticks
from polyselect.present.plot.raster import draw
from polyselect.present.plot.strokes import _thinned, rasterised
from polyselect.present.text.spans import length, line_of, plain, sized, wrapped
from polyselect.present.views.fit import lab_chart

WINDOW = Window(0, 1, -1, 1)


def drawn_cells(chart, width=60, height=20, ascii_only=False):
    grid, margin, _ = chart.placed(width, height)
    lines = draw(chart, width, height, ascii_only).lines
    assert [length(line) for line in lines] == [width] * height
    rows = [plain(line)[margin:] for line in lines[: grid.rows]]
    return {(column, row) for row, text in enumerate(rows) for column, mark in enumerate(text) if mark != " "}


@pytest.mark.parametrize("ascii_only", [False, True])
@pytest.mark.parametrize("size", [(30, 8), (52, 13), (128, 35)])
def test_plotext_draws_where_the_grid_says(size, ascii_only):
    for level in np.random.default_rng(0).uniform(-1, 1, 10):
        chart = Chart(WINDOW, (Curves("", "fit", "solid", lambda x, level=level: [level + 0 * x]),))
        grid = chart.placed(*size)[0]
        row = grid.cell(0, level)[1]
        assert drawn_cells(chart, *size, ascii_only) == {(column, row) for column in range(grid.columns)}


@pytest.mark.parametrize("seed", range(20))
def test_a_thinned_curve_stays_within_half_a_dot(seed):
    generator, x = np.random.default_rng(seed), np.linspace(0, 114, 229)
    smooth = np.polynomial.chebyshev.chebval(x / 57 - 1, generator.normal(0, 3, seed % 10 + 1))
    kinked = np.interp(x, np.linspace(0, 114, 11), generator.normal(0, 0.2 * seed, 11))
    for y in (smooth, kinked):
        kept = _thinned(np.column_stack([x, y]))
        assert len(kept) < 200
        assert np.abs(np.interp(x, *kept.T) - y).max() < 1 / 8


@pytest.mark.parametrize("seed", range(30))
def test_strokes_are_those_of_plotexts_own_figure(seed):
    generator = np.random.default_rng(seed)
    columns, rows = generator.integers(5, 150), generator.integers(2, 50)
    joined, symbol = seed % 3 > 0, "braille" if seed % 4 else "*"
    sizes = generator.integers(1, 9, generator.integers(1, 4))
    pieces = [generator.uniform(-0.49, (columns - 0.51, rows - 0.51), (size, 2)) for size in sizes]
    columns, rows, figure = int(columns), int(rows), plotext.figure
    plotext.terminal.limit(False, False)
    figure.clear.data()
    figure.plot_size(columns, rows)
    figure.axes(False)
    figure.ruler("x").ticks([]).lim(-0.5, columns - 0.5).alignment(lim="edge")
    figure.ruler("y").ticks([]).lim(0.5 - rows, 0.5).alignment(lim="edge")
    for x, y in (piece.T for piece in pieces):
        figure.draw(figure.signal(x.tolist(), (-y).tolist(), marker=symbol).lines(joined))
    assert rasterised(pieces, joined, symbol, columns, rows) == figure.build().string(colorless=True)


@pytest.mark.parametrize("seed", range(20))
def test_a_cells_coordinates_are_round_and_lie_in_it(seed):
    generator = random.Random(seed)
    low, span = generator.uniform(-5, 5), 10 ** generator.uniform(-3, 3)
    chart = Chart(Window(0, 1, low, low + span), ())
    size = generator.randint(30, 200), generator.randint(6, 60)
    grid = chart.placed(*size)[0]
    cell = generator.randrange(grid.columns), generator.randrange(grid.rows)
    x, y = grid.coordinates(*cell)
    assert x == round(x, 3)
    assert drawn_cells(chart._replace(layers=(Dots("", "points", np.array([x]), np.array([y])),)), *size) == {cell}


def test_the_usual_coordinates_can_be_reached():
    grid = Grid(WINDOW, 46, 12)
    assert {0, 0.1, 0.3, 0.5, 0.75, 1} <= {grid.coordinates(column, 0)[0] for column in range(46)}


@pytest.mark.parametrize("wild", [1e3, 1e6, 1e300, np.inf, np.nan])
@pytest.mark.parametrize("stroke", ["solid", "dotted", "dashed"])
def test_a_wild_curve_leaves_the_plot_without_a_line_along_the_edge(wild, stroke):
    curve = Curves("", "fit", stroke, lambda x: [np.where(abs(x - 0.5) < 0.25, wild, 0)])
    columns = {column for column, _ in drawn_cells(Chart(WINDOW, (curve,)))}
    assert min(columns) < 5 < 48 < max(columns)
    assert not columns & set(range(16, 38))


def test_tick_labels_tell_close_values_apart():
    labels = [label for _, label in ticks(1e9, 1e9 + 1, 4)]
    assert [float(label) - 1e9 for label in labels] == [0, 0.25, 0.5, 0.75, 1]
    assert [label for _, label in ticks(19723, 19743, 3, "days")] == ["2024-01-08", "2024-01-18"]


@pytest.mark.parametrize("width", range(3, 12))
def test_wide_characters_keep_to_their_room(width):
    line = [("数据 é ", "text"), ("質量質量質量", "dim")]
    assert length(sized(line, width)) == width
    assert all(length(row) <= width for row in wrapped(line + line_of(" tail"), width))


@pytest.mark.parametrize("seed", range(40))
def test_y_labels_are_evenly_spaced_and_the_data_fills_the_height(seed):
    generator = random.Random(seed)
    span = 10 ** generator.uniform(-3, 6)
    low, height = span * generator.uniform(-2, 2), generator.randint(11, 45)
    grid, _, labels = Chart(Window(0, 1, low, low + span), ()).placed(80, height)
    rows = np.array([grid.row(float(label)) for _, label in labels])
    assert len(rows) >= 2
    assert rows == pytest.approx(np.linspace(round(rows[0]), round(rows[-1]), len(rows)), abs=1e-6)
    bottom, top = grid.row(low), grid.row(low + span)
    assert top > -0.5
    assert grid.rows - 0.5 > bottom > top + 0.72 * grid.rows


@pytest.mark.parametrize("n", [35, 400, 100_000])
def test_the_fit_is_unbroken_and_the_truth_shows_under_it(n):
    lab = Lab().with_recipe(n=n).refitted()
    chart = lab_chart(lab)
    grid, margin, _ = chart.placed(80, 15)
    cells = [[role for text, role in line for _ in text][margin:] for line in draw(chart, 80, 15, False, True).lines]
    for column in zip(*cells[: grid.rows], strict=True):
        assert any(role.startswith(("fit", "touching", "points")) for role in column)
        assert any("truth" in role for role in column)


def test_dense_samples_show_their_density():
    x, y = np.random.default_rng(0).standard_normal((2, 200_000))
    lines = draw(Chart(Window(-4, 4, -4, 4), (Dots("", "data", x, y),)), 45, 18, False).lines
    dots = [bin(ord(mark) & 0xFF).count("1") if mark != " " else 0 for mark in plain(lines[8])[5:]]
    assert dots[20] == 8 > dots[12] > dots[5] == 1
