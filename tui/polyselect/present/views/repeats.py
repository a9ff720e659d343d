"""The Repeats view: one degree fitted to many fresh data sets, with bias² and variance by degree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from polyselect.core.data.preparation import Preparation
from polyselect.core.simulation.repeats import Repeats
from polyselect.lab import cached
from polyselect.lab.state import Lab
from polyselect.present.plot.chart import Chart, Curves, Dots
from polyselect.present.text.simulations import UNSTABLE, repeats_lines, repeats_table
from polyselect.present.text.spans import length
from polyselect.present.text.subjects import command
from polyselect.present.views.view import (
    Block,
    Picture,
    Printout,
    Room,
    View,
    rows_around,
)


class RepeatsView(View):
    key, title, about = "repeats", "Repeats", "bias and variance"
    has_table = True

    def pictures(self, lab: Lab, room: Room) -> Iterator[Picture]:
        repeats, degree = cached.repeats_of(lab), lab.degree_in_use
        roomy = repeats_table(repeats, 4)
        table = roomy if length(roomy[0]) <= room.width else repeats_table(repeats, 1)
        table_height = min(len(table), max(4, room.height // 3 + 1))
        chart = repeats_chart(lab, repeats, degree, max(8, room.height // 2))
        lines, _ = room._replace(height=max(3, room.height - table_height)).draw(chart)
        rows, targets = rows_around(table, degree, len(lines), table_height, room.width)
        status = UNSTABLE if repeats.degrees[degree].unstable else f"error on new data, from {repeats.count} fits"
        yield Picture(room.legend(chart), lines + rows, status, targets)

    def blocks(self, lab: Lab) -> list[Block]:
        repeats = cached.repeats_of(lab)
        again = command(
            replace(lab, preparation=Preparation()), "repeats", "--max-degree", str(cached.repeats_top(lab))
        )
        return [repeats_chart(lab, repeats, lab.degree_in_use, 20), Printout(repeats_lines(repeats), again)]


def repeats_chart(lab: Lab, repeats: Repeats, degree: int, curves: int) -> Chart:
    assert lab.recipe is not None
    truth = lab.recipe.truth
    fits = Curves(f"degree {degree} on fresh data", "repeat", "solid", lambda x: repeats.curves(degree, x)[:curves])
    x = np.linspace(*lab.window[:2], 2 * curves + 1)  # as markers, since a dotted line would be lost among the fits
    return Chart(lab.window, (fits, Dots("truth", "truth", x, truth(x))))
