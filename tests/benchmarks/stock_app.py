"""The baseline: the same screen built the usual way, redrawing the whole plot on each key.

    python stock_app.py plotext   # the textual-plotext widget (it pins plotext 5: give it its own venv)
    python stock_app.py plot      # the textual-plot widget
    python stock_app.py floor     # no plot at all: what Textual and numpy cost by themselves

Arrows move a cursor; + and - change the fitted degree; r draws new data.
"""

from __future__ import annotations

import sys
from typing import ClassVar

import numpy as np
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widgets import Footer, Input, RichLog, Static

KIND = sys.argv[1]
if KIND == "plotext":
    from textual_plotext import PlotextPlot as Plot
elif KIND == "plot":
    from textual_plot import HiResMode
    from textual_plot import PlotWidget as Plot
else:
    Plot = Static


class Stock(App[None]):
    CSS = "#plot {height: 1fr} #side {width: 30} #readout {height: 2} RichLog {height: 10}"
    AUTO_FOCUS = None
    BINDINGS: ClassVar = [
        Binding("right", "move(1, 0)", priority=True),
        Binding("left", "move(-1, 0)", priority=True),
        Binding("up", "move(0, 1)", priority=True),
        Binding("down", "move(0, -1)", priority=True),
        Binding("plus", "degree(1)", priority=True),
        Binding("minus", "degree(-1)", priority=True),
        Binding("r", "reseed", priority=True),
    ]
    cursor, degree, seed = (0.5, 0.5), 2, 1

    def compose(self) -> ComposeResult:
        with Horizontal():
            with Vertical():
                yield Plot(id="plot")
                yield RichLog()
            with Vertical(id="side"):
                yield from (Input("0.1"), Input("35"), Input("1"), Static(id="readout"))
        yield Footer()

    def on_mount(self) -> None:
        self.draw()

    def action_move(self, right: int, up: int) -> None:
        self.cursor = (self.cursor[0] + right / 80, self.cursor[1] + up / 14)
        self.draw()

    def action_degree(self, step: int) -> None:
        self.degree = max(0, self.degree + step)
        self.draw()

    def action_reseed(self) -> None:
        self.seed += 1
        self.draw()

    def draw(self) -> None:
        rng = np.random.default_rng(self.seed)
        x, grid = rng.random(35), np.linspace(0, 1, 180)
        y = (2 * x - 0.8) ** 2 + 0.1 * rng.standard_normal(35)
        fit = np.polynomial.Polynomial.fit(x, y, self.degree)
        curves = ((2 * grid - 0.8) ** 2, fit(grid).clip(-0.5, 1.5))
        rss = np.sum((fit(x) - y) ** 2)
        readout = f"{self.cursor[0]:.3f} {self.cursor[1]:.3f}\n{rss:.5f}"
        self.query_one("#readout", Static).update(readout, layout=False)
        plot = self.query_one("#plot")
        if KIND == "plotext":
            plot.plt.clear_data()
            for curve in curves:
                plot.plt.plot(grid.tolist(), curve.tolist(), marker="braille")
            plot.plt.scatter(x.tolist(), y.tolist(), marker="dot")
            plot.plt.scatter([self.cursor[0]], [self.cursor[1]], marker="+")
            plot.plt.xlim(0, 1)
            plot.plt.ylim(-0.5, 1.5)
            plot.refresh()
        elif KIND == "plot":
            plot.clear()
            for curve, colour in zip(curves, ("green", "red"), strict=True):
                plot.plot(grid, curve, line_style=colour, hires_mode=HiResMode.BRAILLE)
            plot.scatter(x, y)
            plot.scatter([self.cursor[0]], [self.cursor[1]], marker="+")
            plot.set_xlimits(0, 1)
            plot.set_ylimits(-0.5, 1.5)


Stock().run()
