"""What is done to samples between reading and fitting: moving rows, leaving them out, and taking logarithms."""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from polyselect.core.checks import MAX_ROWS, InputError, real, shown, whole
from polyselect.core.data.clock import as_floats, x_values
from polyselect.core.data.dates import DAY
from polyselect.core.data.samples import Samples
from polyselect.core.data.truths import Point
from polyselect.core.numerics.arrays import Bools, Ints


def row_ranges(text: str) -> list[range]:
    ranges = []
    for word in re.sub(r"\s*-\s*", "-", text).replace(",", " ").split():
        first, _, last = word.partition("-")
        start = whole("a row", first, 1, 2 * MAX_ROWS)
        ranges.append(range(start, whole("the end of a range of rows", last or first, start, 2 * MAX_ROWS) + 1))
    return ranges


def with_rows_added(text: str, samples: Samples, indices: Iterable[int]) -> str:
    """Return the list of excluded rows with those of these samples at its end."""
    rows = ",".join(map(str, sorted(map(samples.number_of, indices))))
    return f"{text},{rows}".lstrip(",")


def with_row_switched(text: str, row: int) -> str:
    """Return the list of excluded rows with `row` added, or removed if it was there."""
    ranges = row_ranges(text)
    if any(row in rows for rows in ranges):
        halves = (
            (range(rows.start, min(rows.stop, row)), range(max(rows.start, row + 1), rows.stop)) for rows in ranges
        )
        ranges = [half for pair in halves for half in pair if half]
    else:
        ranges.append(range(row, row + 1))
    return ",".join(
        str(rows[0]) if len(rows) == 1 else f"{rows[0]}-{rows[-1]}"
        for rows in sorted(ranges, key=lambda rows: rows.start)
    )


def moves(text: str) -> dict[int, Point]:
    found = {}
    for word in text.split():
        if not (match := re.fullmatch(r"([^:,]+):([^:,]+),([^:,]+)", word)):
            raise InputError(f"a move is ROW:X,Y, such as 12:0.4,1.3, not {shown(word)}")
        found[whole("a row", match[1], 1, 2 * MAX_ROWS)] = real("x", match[2]), real("y", match[3])
    return found


def with_move(text: str, row: int, place: Point) -> str:
    return " ".join(f"{number}:{x!r},{y!r}" for number, (x, y) in (moves(text) | {row: place}).items())


def _numbers(samples: Samples, highest: int) -> Ints:
    if highest > samples.last_number:
        raise InputError(f"there is no row {highest:,}: the last is {samples.last_number:,}")
    return samples.row_numbers()


def left_out(samples: Samples, text: str) -> Bools:
    ranges = row_ranges(text)
    numbers = _numbers(samples, max((rows[-1] for rows in ranges), default=0))
    gone = np.zeros(samples.n, bool)
    for rows in ranges:
        gone[slice(*np.searchsorted(numbers, (rows.start, rows.stop)))] = True
    return gone


def without(samples: Samples, text: str) -> Samples:
    if (gone := left_out(samples, text)).all():
        raise InputError("that would leave out every sample")
    return samples.subset(~gone)


def moved(samples: Samples, text: str) -> Samples:
    places = moves(text)
    numbers = _numbers(samples, max(places, default=0))
    x, y = samples.x.copy(), samples.y.copy()
    for row, (new_x, new_y) in places.items():
        x[numbers == row], y[numbers == row] = new_x, new_y
    return samples.subset(slice(None), x, y)


LOGARITHMS = {"x": "ln x", "y": "ln y", "xy": "ln x and ln y"}


def logged(samples: Samples, axes: str) -> Samples:
    """Take the logarithm of these axes. A stated noise or weight is that of y itself, so in ln y it is divided by y."""
    if "x" in axes and samples.labels.clock:
        raise InputError("dates have no logarithm")
    bad = ((samples.x <= 0) & ("x" in axes)) | ((samples.y <= 0) & ("y" in axes))
    if bad.any():
        need = "need" if axes == "xy" else "needs"
        raise InputError(f"{LOGARITHMS[axes]} {need} values above 0, {samples.unlike(np.flatnonzero(bad))}")
    sigma, weights = samples.sigma, samples.weights
    noise = samples.noise if sigma is None else None
    if "y" in axes and (noise or sigma is not None):
        spread = (noise or 1.0) / (1 if samples.root_weights is None else samples.root_weights)
        sigma = spread / samples.y
        noise = weights = None
    elif "y" in axes and weights is not None:
        weights = weights * (samples.y / samples.y.max()) ** 2
    other = Samples(
        np.log(samples.x) if "x" in axes else samples.x,
        np.log(samples.y) if "y" in axes else samples.y,
        noise=noise,
        sigma=sigma,
        weights=weights,
        labels=samples.labels._replace(log=axes),
        numbers=samples.numbers,
        groups=samples.groups,
    )
    if samples.labels.clock:
        other.whole_range = samples.whole_range
    return other if samples.noise is not None else other.with_noise(None)


def range_ends(text: str) -> tuple[str, str]:
    """Split "LOW:HIGH", where either end can be left out. Times hold colons too, so the middle colon is tried first."""
    colons = [match.start() for match in re.finditer(":", text)]
    for at in sorted(colons, key=lambda at: abs(text.count(":", 0, at) - text.count(":", at + 1))):
        ends = text[:at].strip(), text[at + 1 :].strip()
        try:
            as_floats("x", ends)
        except InputError:
            continue
        return ends
    raise InputError(f"a range of x is LOW:HIGH, such as 0:10 or 5:, not {shown(text)}")


def outside(samples: Samples, text: str) -> Bools:
    ends = range_ends(text)
    low, high = (float(x_values(end, samples.labels)) for end in ends)
    if samples.labels.clock == "seconds" and re.fullmatch(r"\d{4}-\d\d?-\d\d?", ends[1]):
        high = np.nextafter(high + DAY, -np.inf)  # a last day is meant to be included
    return (samples.x < low) | (samples.x > high)  # an end that is left out is nan


def point_parts(text: str) -> tuple[str, float]:
    """Split "X,Y", where X can be a date or a time."""
    x, _, y = text.strip("()[] ").rpartition(",")
    with suppress(InputError):
        if np.isfinite(as_floats("x", x.strip())[0]):
            return x.strip(), real("y", y)
    raise InputError(f"a point to pass through is X,Y, such as 0,0, not {shown(text)}")


def fixed_point(samples: Samples, text: str) -> Point:
    """Read "X,Y", which is in the samples' own units, and return it on the scales that are fitted."""
    x, y = point_parts(text)
    try:
        return float(samples.scaled("x", real("x", x_values(x, samples.labels)))), float(samples.scaled("y", y))
    except InputError as error:
        raise InputError(f"the curve cannot pass through {text}: {error}") from None


def within(samples: Samples, text: str) -> Samples:
    if (gone := outside(samples, text)).all():
        raise InputError(f"no sample has x in the range {shown(text)}")
    return samples.subset(~gone)


def chosen_rows(samples: Samples, move: str, exclude: str, x_range: str) -> Samples:
    if move:
        samples = moved(samples, move)
    if exclude:
        samples = without(samples, exclude)
    return within(samples, x_range) if x_range else samples
