"""Results in a notebook."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from polyselect.core.checks import printable

if TYPE_CHECKING:
    from polyselect.present.plot.chart import Chart


def as_html(charts: Iterable[Chart], text: str) -> str:
    """On white, so that it can be read under any theme."""
    from polyselect.present.plot.svg import PAPER, svg

    plots = "".join(svg(chart, attributes='style="max-width: 45em; display: block"', behind=PAPER) for chart in charts)
    return f"<div>{plots}<pre>{escape(printable(text))}</pre></div>"
