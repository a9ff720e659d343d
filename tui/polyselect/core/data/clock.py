"""An x of dates, held as days or seconds from 1970-01-01, or of durations, held as seconds."""

import math
from datetime import date, time, timedelta
from typing import Any, Literal

import numpy as np

from polyselect.core.checks import InputError, as_float, shown
from polyselect.core.data import dates
from polyselect.core.data.dates import DAY, EPOCH
from polyselect.core.data.labels import Clock, Labels
from polyselect.core.numerics.arrays import Floats

UNITS = {"days": DAY, "seconds": 1}
TIME_UNITS = {"year": 365.25 * DAY, "day": DAY, "hour": 3600, "minute": 60, "second": 1}  # in seconds
Kind = Literal["numbers", "dates", "durations"]
_SECOND = np.timedelta64(1, "s")


def date_text(value: float, clock: str, decimals: int = 0) -> str:
    """Write the date that a count of "days" or "seconds" stands for."""
    try:
        moment = EPOCH + timedelta(seconds=round(value * UNITS[clock], decimals))
    except OverflowError:
        return f"{value:.6g}"
    return moment.isoformat(" ").removesuffix(" 00:00:00" if clock == "days" else "")


def time_text(seconds: float, decimals: int = 0) -> str:
    minutes, rest = divmod(round(abs(seconds), decimals), 60)
    fraction = f"{rest % 1:.6f}"[1:].rstrip("0").rstrip(".")
    return f"{'-' if seconds < 0 else ''}{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest // 1:02.0f}{fraction}"


def in_days_if_whole(seconds: Floats) -> tuple[Floats, Clock]:
    """Return the values in days if they are all whole days, and otherwise in seconds, with the name of the unit."""
    days = seconds / DAY
    return (seconds, "seconds") if (days > np.floor(days)).any() else (days, "days")


def as_floats(name: str, values: Any) -> tuple[Floats, Kind]:
    """Convert values of any shape to floats, with nan for what is missing, and say what kind they were.

    Dates and durations become seconds, whatever their own unit.
    """
    kind: Kind = "numbers"
    try:
        array = np.asarray(values)
        if array.dtype.kind == "M":
            kind = "dates"
            floats = np.asarray((array.astype("datetime64[us]") - np.datetime64(0, "s")) / _SECOND)
        elif array.dtype.kind == "m":
            kind = "durations"
            floats = np.asarray(array / _SECOND)
        elif array.dtype.kind in "OUS":
            pairs = [_one(name, value) for value in array.ravel().tolist()]
            kinds = {kind for value, kind in pairs if not math.isnan(value)}
            if len(kinds) > 1:
                raise InputError(f"{name} mixes {' and '.join(sorted(kinds))}")
            if kinds:
                kind = kinds.pop()
            floats = np.array([value for value, _ in pairs]).reshape(array.shape)
        else:
            floats = array.astype(float, casting="same_kind")
    except InputError:
        raise
    except TypeError, ValueError, OverflowError:
        raise InputError(f"{name} must be real numbers, dates, or durations in units of up to a week") from None
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):  # asking numpy.ma would import it at every start
        floats = np.where(values.mask, np.nan, floats)
    return floats, kind


def _one(name: str, value: Any) -> tuple[float, Kind]:
    if value is None or str(value) in ("", "nan", "NaN", "NaT", "NA", "<NA>", "--"):
        return math.nan, "numbers"
    value = getattr(value, "start_time", value)  # a pandas period stands for its start
    if isinstance(value, np.datetime64 | np.timedelta64):
        seconds, kind = as_floats(name, value)
        return float(seconds), kind
    if isinstance(value, timedelta):
        return value.total_seconds(), "durations"
    if not isinstance(value, date) and not math.isnan(number := as_float(value)):
        return number, "numbers"
    text = value.isoformat() if isinstance(value, date | time) else str(value)
    if (moment := dates.seconds(text, "ymd")) is None:
        raise InputError(f"{name} must be a number, or a date such as 2024-03-01, not {shown(value)}")
    return moment, "durations" if dates.is_time_alone(text) else "dates"


def x_values(values: Any, labels: Labels) -> Floats:
    """Convert values to the samples' own unit of x. A plain number is taken to be in that unit already."""
    if isinstance(values, str) and labels.clock and dates.COMPACT.fullmatch(values):
        values = f"{values[:4]}-{values[4:6]}-{values[6:]}"
    if isinstance(values, str) and labels.cell == "minutes" and values.count(":") == 1:
        values = f"0:{values}"
    floats, kind = as_floats("x", values)
    if kind == "dates" and labels.clock:
        return np.asarray(floats / UNITS[labels.clock])
    if kind != "numbers" and not (kind == "durations" and labels.timed):
        raise InputError(f"x must be a {'date' if labels.clock else 'number'}, since this data's x is not {kind}")
    return floats


def as_typed(value: Any) -> str:
    """Write a number, a date or a duration as it would be typed in a command. None is left empty."""
    if value is None or isinstance(value, str):
        return value or ""
    floats, kind = as_floats("a value", value)
    if floats.ndim:
        raise InputError(f"this takes single values, not {shown(value)}")
    if kind == "dates":
        return date_text(float(floats), "seconds", 6).removesuffix(" 00:00:00")
    return repr(float(floats)).removesuffix(".0")
