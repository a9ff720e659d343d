"""The limits, and the checks that every interface applies to what it is given."""

import math
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

MAX_POINTS = 50
MAX_ROWS = 5_000_000
MAX_DEGREE = 500
USUAL_HIGHEST = 20  # the degree that is tried up to, unless another is asked for
MAX_SEED = 2**32 - 1
MAX_REPEATS = 10_000_000
LARGEST = 1e100  # squares and sums of squares must stay within float64
SMALLEST = 1e-100


class InputError(ValueError):
    """Bad input. The message names the cause and is meant for the user.

    >>> issubclass(ps.InputError, ValueError)
    True
    """


# Control characters could drive the terminal; direction overrides could reorder the figures beside a name.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("?", text)


def shown(value: object) -> str:
    """Quote a value for a message: short, and with control characters spelled out."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def as_float(value: Any) -> float:
    """Convert a number or its text to a float, and anything else to nan."""
    try:
        return math.nan if isinstance(value, bool) else float(str(value).replace("−", "-"))
    except ValueError:
        return math.nan


def whole(name: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, str) and re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+", value):
        number = as_float(value.replace(",", ""))
    else:
        number = as_float(value)
    if not (low <= number <= high and number.is_integer()):
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {shown(value)}")
    return int(number)


def real(name: str, value: Any) -> float:
    number = as_float(value)
    if not abs(number) <= LARGEST:
        raise InputError(f"{name} must be a number within ±{LARGEST:g}, not {shown(value)}")
    return number + 0.0  # turns -0.0 into 0.0


def as_decimal(value: Any) -> float:
    """Convert as `as_float` does, and read a decimal comma too, unless it could mark thousands."""
    if isinstance(value, str) and re.fullmatch(r"0?,[0-9]*|[0-9]+,(?![0-9]{3}$)[0-9]*", value):
        return as_float(value.replace(",", "."))
    return as_float(value)


def noise_level(value: Any) -> float:
    number = as_decimal(value)
    if not number >= 0:
        raise InputError(f"noise must be a number, 0 or more, not {shown(value)}")
    if number and not SMALLEST <= number <= LARGEST:
        raise InputError(f"noise must be 0 or from {SMALLEST:g} to {LARGEST:g}, not {shown(value)}")
    return number + 0.0


def confidence_level(value: Any) -> float:
    """Read a confidence level that is written as 0.9, 90 or 90%."""
    number = as_float(str(value).removesuffix("%"))
    level = number / 100 if number >= 50 or str(value).endswith("%") else number
    if not 0 < level < 1:
        raise InputError(f"the level must be between 0 and 1, such as 0.95, not {shown(value)}")
    return level


def sample_size(value: Any) -> int:
    return whole("n", value, 1, MAX_ROWS)


def seed_number(value: Any) -> int:
    return whole("seed", value, 0, MAX_SEED)


def one_of(name: str, value: Any, options: Collection[str]) -> str:
    if not isinstance(value, str) or value.lower() not in options:
        raise InputError(f"{name} must be one of {', '.join(options)}, not {shown(value)}")
    return value.lower()


@contextmanager
def errors_from(place: str) -> Iterator[None]:
    """Put `place` before the message of any bad input."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
