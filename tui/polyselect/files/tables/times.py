"""An x column of dates or times: how to read it, and what its numbers then count."""

from __future__ import annotations

import re

import numpy as np

from polyselect.core.checks import InputError, one_of, shown
from polyselect.core.data.clock import DAY, in_days_if_whole
from polyselect.core.numerics.arrays import Floats
from polyselect.files.tables import dates
from polyselect.files.tables.cells import Cell, tidy
from polyselect.files.tables.layout import Column
from polyselect.files.tables.options import OptionNeeded
from polyselect.files.tables.rows import Field


def _text(cell: Cell) -> str:
    return tidy(cell) if isinstance(cell, str) else f"{cell:.15g}"


def _times_only(column: Column) -> bool:
    return column.kind == "date" and bool(re.match("[0-9]+:", _text(column.sample[0])))


def time_fields(x: Column, columns: list[Column], option: str | None, name: str) -> list[Field]:
    """The fields whose seconds add up to x: none if x is plain numbers, two if a time of day follows the date."""
    order = one_of("dates", option, (*dates.ORDERS, "none")) if option else _order(x, name)
    if order == "none":
        return []
    if _times_only(x):
        hours = "0:" if re.search(r"(?<!:)\bmm?:ss", x.name, re.IGNORECASE) else ""
        return [Field(x, lambda cell: dates.seconds(hours + _text(cell), order), "a time")]
    fields = [Field(x, lambda cell: dates.seconds(_text(cell), order), "a date (a year after 2049 needs four digits)")]
    if not any(":" in _text(cell) for cell in x.sample):
        fields += [
            fields[0]._replace(column=c, expected="a time") for c in columns[x.position + 1 :][:1] if _times_only(c)
        ]
    return fields


def _order(column: Column, name: str) -> str:
    texts = [_text(cell) for cell in column.sample]
    if len(texts) > 2 and all(map(dates.COMPACT.fullmatch, texts)):
        raise OptionNeeded(
            f"{name}, {column.title}: {texts[0]} may be a date or a number: use --dates ymd or --dates none"
        )
    if column.kind != "date":
        return "none"
    orders = dates.likely_orders(texts)
    if len(orders) > 1:
        choices = " or ".join(f"--dates {order}" for order in orders)
        raise OptionNeeded(
            f"{name}, {column.title}: {shown(texts[0])} can be read in more than one order: use {choices}"
        )
    return orders[0]


def on_a_clock(seconds: Floats, x: Column, name: str) -> tuple[Floats, str, str]:
    """x in its unit, the clock of that unit if x holds dates, and the unit in words."""
    if not _times_only(x):
        values, clock = in_days_if_whole(seconds)
        return values, clock, f"in {clock} from 1970-01-01"
    steps = np.diff(seconds)
    if 0 < np.count_nonzero(steps < 0) == np.count_nonzero(steps < -DAY / 2):
        raise InputError(f"{name}, {x.title}: the times pass midnight, so they need a column of dates before them")
    first = _text(x.sample[0])
    return seconds, "", f"in seconds, with {first} as {time_fields(x, [], None, name)[0].parse(first)}"
