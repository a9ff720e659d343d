import random

import numpy as np
import pytest

from polyselect.lab.window import Window
from polyselect.present.plot.chart import Chart, Curves, Dots
from polyselect.present.plot.grid import Grid, ticks
from polyselect.present.plot.raster import draw
from polyselect.present.text.spans import length, plain, said, sized, wrapped

WINDOW = Window(0, 1, -1, 1)


def drawn_cells(chart, width=60, height=20, ascii_only=False):
    _, margin, _ = chart.placed(width, height)
    lines = draw(chart, width, height, ascii_only).lines
    assert [length(line) for line in lines] == [width] * height
    rows = [plain(line)[margin:] for line in lines[:-1]]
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
    assert all(length(row) <= width for row in wrapped(line + said(" tail"), width))
