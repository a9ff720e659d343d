"""Odds and repeats as lines of text."""

from __future__ import annotations

from polyselect.core.selection.registry import CRITERIA
from polyselect.core.simulation.odds import Odds
from polyselect.core.simulation.repeats import Repeats
from polyselect.present.text.numbers import percent, short
from polyselect.present.text.spans import Line, columns, heads, said

UNSTABLE = "? rare wild fits drive this mean: see the median"


def odds_text(odds: Odds, mark: str = "") -> str:
    return "  ".join(f"{CRITERIA[key].name} {mark}{percent(chance)}" for key, chance in odds.chances.items())


def odds_line(odds: Odds) -> Line:
    return said(f"Odds of finding degree {odds.true_degree} ({odds.method}, search {odds.search}): {odds_text(odds)}")


def repeats_table(repeats: Repeats, gap: int = 2) -> list[Line]:
    """A heading, then a row for each degree."""
    best = min(repeats.degrees, key=lambda parts: float("inf") if parts.total is None else parts.total)
    rows = [heads("deg", "bias^2", "variance", "noise", "total ", "median")]
    for parts in repeats.degrees:
        wild, role = "?" if parts.unstable else " ", "better" if parts is best else "text"
        texts = short(parts.bias2, 2), short(parts.variance) + wild, short(parts.noise, 2)
        total = ("*" if parts is best else "") + short(parts.total) + wild
        rows.append([(text, role) for text in (str(parts.degree), *texts, total, short(parts.median))])
    return columns(rows, gap)


def repeats_lines(repeats: Repeats) -> list[Line]:
    key = [said(UNSTABLE, "dim")] if any(parts.unstable for parts in repeats.degrees) else []
    title = f"Squared error on new data, over {repeats.count} fresh data sets (* the lowest)"
    return [said(title, "title"), *repeats_table(repeats), *key]
