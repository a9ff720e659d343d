"""An x of dates, held as a count of days or seconds from 1970-01-01."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import Any

import numpy as np

from polyselect.core.checks import InputError, real
from polyselect.core.numerics.arrays import Floats

DAY = 86400
UNITS = {"days": DAY, "seconds": 1}
EPOCH = datetime(1970, 1, 1)


def date_text(value: float, clock: str, decimals: int = 0) -> str:
    """The date that a count of "days" or "seconds" stands for."""
    try:
        moment = EPOCH + timedelta(seconds=round(value * UNITS[clock], decimals))
    except OverflowError:
        return f"{value:.6g}"
    return moment.isoformat(" ").removesuffix(" 00:00:00" if clock == "days" else "")


def in_days_if_whole(seconds: Floats) -> tuple[Floats, str]:
    """The values in days or seconds, and which."""
    return (seconds, "seconds") if (seconds % DAY > 0).any() else (seconds / DAY, "days")


def on_clock(moments: Any, clock: str) -> Floats:
    """numpy's dates as counts of the clock's unit. Cast to float, they would count a unit of their own."""
    if not clock:
        raise InputError("x must be a number, since this data's x is not dates")
    return np.asarray((moments - np.datetime64(0, "s")) / np.timedelta64(UNITS[clock], "s"))


def x_number(value: object, clock: str) -> float:
    """A number, or one of numpy's dates."""
    if isinstance(value, np.datetime64):
        return float(on_clock(np.asarray(value), clock))
    return real("x", value)
