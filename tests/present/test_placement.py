"""Known data must land where the axes say. Places are read from the picture, and expected from numpy."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

import polyselect as ps

X = np.array([0, 1, 2, 3, 4, 5, 6, 7, 8.0])
Y = np.array([1, 4, 4, 8, 9, 10, 14, 14, 19.0])
LINE = np.polyfit(X, Y, 1)
RESIDUALS = Y - np.polyval(LINE, X)


def scale(ticks):
    """From a value to its place, given (value, place) pairs."""
    return np.poly1d(np.polyfit(*np.transpose(ticks), 1))


class TextPlot:
    def __init__(self, lines):
        *self.rows, axis = lines
        labelled = [(re.match(r" *(\S+)┤", line), row) for row, line in enumerate(self.rows)]
        self.row = scale([(float(match[1]), row) for match, row in labelled if match])
        numbers = re.finditer(r"[0-9.]+", axis)
        self.column = scale([(float(match[0]), (match.start() + match.end() - 1) / 2) for match in numbers])

    def markers(self):
        """Each square of four dots, at its height within its cell."""
        squares = {0x1B: -0.25, 0x36: 0, 0xE4: 0.25}
        found = [
            (column, row + np.mean([lift for dots, lift in squares.items() if ord(mark) & dots == dots]))
            for row, line in enumerate(self.rows)
            for column, mark in enumerate(line)
            if "⠁" <= mark <= "⣿" and any(ord(mark) & dots == dots for dots in squares)
        ]
        return np.array(sorted(found))

    def cells(self, pattern):
        found = [(match.start(), row) for row, line in enumerate(self.rows) for match in re.finditer(pattern, line)]
        return np.array(sorted(found))


def text_plots():
    blocks = re.findall(r"(?ms)^```\w*\n(.*?)\n```", ps.report(ps.Data(X, Y)))
    plots = [block.splitlines()[-17:] for block in blocks if "┤" in block]
    return [TextPlot(lines) for lines in plots if lines][:2]


@pytest.mark.parametrize(("index", "heights"), [(0, Y), (1, RESIDUALS)], ids=["fit", "residuals"])
def test_samples_land_in_their_cells(index, heights):
    plot = text_plots()[index]
    assert plot.markers() == pytest.approx(np.transpose([plot.column(X), plot.row(heights)]), abs=0.6)


def test_the_fit_runs_through_its_cells():
    plot = text_plots()[0]
    drawn = {tuple(cell) for cell in plot.cells("[⠁-⣿]")}
    for x in np.linspace(0, 8, 30):
        column, row = round(plot.column(x)), plot.row(np.polyval(LINE, x))
        assert {(column, int(np.floor(row))), (column, int(np.ceil(row)))} & drawn


class Drawing:
    def __init__(self, text):
        self.root = ElementTree.fromstring(text)
        axes, labels = self.root.find(".//path[@class='axes']").get("d"), self.root[0].iter("text")
        down, across = (
            [(float(next(labels).text), float(place)) for place in re.findall(pattern, axes)]
            for pattern in (r"M0 ([\d.]+)h", r"M([\d.]+) \d+v")
        )
        self.across, self.down = scale(across), scale(down)

    def places(self, kind):
        outline = self.root.find(f".//path[@class='{kind}']").get("d")
        return np.array(sorted((float(x), float(y)) for x, y in re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", outline)))


def drawings():
    return [Drawing(text) for text in re.findall("<svg.*?</svg>", ps.report(ps.Data(X, Y), format="html"))[:2]]


@pytest.mark.parametrize(("index", "heights"), [(0, Y), (1, RESIDUALS)], ids=["fit", "residuals"])
def test_samples_land_at_their_svg_coordinates(index, heights):
    drawing = drawings()[index]
    expected = np.transpose([drawing.across(X), drawing.down(heights)])
    assert drawing.places("data dots") == pytest.approx(expected, abs=0.6)


def test_the_fit_runs_through_its_svg_coordinates():
    drawing = drawings()[0]
    across, down = drawing.places("fit solid").T
    x = (across - drawing.across[0]) / drawing.across[1]
    assert np.ptp(x) > 7.9
    assert down == pytest.approx(drawing.down(np.polyval(LINE, x)), abs=0.3)
