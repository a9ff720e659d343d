"""Values of y that are equal: by rounding, because a row is a copy, or because an instrument is at its limit."""

import math

import numpy as np

from polyselect.core.data.samples import Samples
from polyselect.core.numerics.arrays import BLOCK, Floats, Ints

_DIGITS = 12  # a value with more was not rounded by anyone
_COARSE = 0.75  # with a smaller share of distinct values, rounding may be what makes rows agree
_RARE = 0.05  # ties that rounding would give less often than this are taken for copies
_FEWEST_AT_A_LIMIT, _FEWEST_LEFT = 3, 4  # rows; values of x
_FEWEST_STEPS = 20  # of the last digit over the range of y: with fewer, rounding alone makes long runs


def last_digit(values: Floats) -> float:
    """Return the power of ten that the values are rounded to, or 0 if there is none."""
    sample = values[:BLOCK]
    if not (size := float(np.abs(sample).max())) > 1e-290:
        return 0.0
    leading = math.floor(math.log10(size))
    finest = float(sample[0]) / 10.0 ** (leading + 1 - _DIGITS)
    if abs(finest - round(finest)) > 0.01:  # as it mostly is for generated data, which spares the search
        return 0.0
    steps = 10.0 ** (leading - np.arange(_DIGITS))
    counts = sample / steps[:, None]
    whole = (np.abs(counts - np.rint(counts)) <= 1e-15 * size / steps[:, None]).all(axis=1)
    return float(steps[whole.argmax()]) if whole.any() else 0.0


def coarse_step(y: Floats, digit: float) -> float:
    """Return the step that y is rounded to, if that makes many values equal, and otherwise 0. `y` is in the order of x.

    `digit` is its `last_digit`. One step between two long runs is a shape, however few digits it has.
    """
    if not digit:
        return 0.0
    values, changes = np.unique(y), np.flatnonzero(y[1:] != y[:-1])
    if len(values) >= _COARSE * len(y) or (len(changes) == 1 and len(y) / 6 < changes[0] + 1 < len(y) * 5 / 6):
        return 0.0
    is_in_fives = len(values) > 3 and not (np.rint(values / digit) % 5).any()
    return 5 * digit if is_in_fives else digit


def copies(samples: Samples) -> Ints:
    """Return all but the first of the rows at any x where they agree better than rounding explains.

    Such rows are blanks that were set to 0, values that were scaled to 100, or a line that was pasted twice. A table
    that is copies throughout has none here, since the noise model of replicates allows for that, and says so.
    """
    if samples.distinct == samples.n:
        return np.zeros(0, np.intp)
    y, starts = samples.y[samples.order], samples.level_starts
    readings = np.diff(starts, append=samples.n)
    spreads = np.maximum.reduceat(y, starts) - np.minimum.reduceat(y, starts)
    is_copied, repeated = (spreads == 0) & (readings > 1), np.count_nonzero(readings > 1)
    if spreads.any():
        digit = last_digit(y)
        chance_of_a_tie = digit / (digit + np.median(spreads[spreads > 0]))
        is_copied &= repeated * chance_of_a_tie ** (readings - 1.0) < _RARE
    elif 3 <= len(starts) <= 2 * repeated:
        return np.zeros(0, np.intp)
    is_spare = is_copied.repeat(readings)
    is_spare[starts] = False
    return np.asarray(samples.order[is_spare])


def at_a_limit(samples: Samples) -> Ints:
    """Return the rows at one end of x that all read the largest y, or the smallest, where other values seldom tie.

    At a single x that counts only for the largest y at the largest x, since a blank or a reference is no limit.
    """
    if samples.y_span < _FEWEST_STEPS * last_digit(samples.y):
        return np.zeros(0, np.intp)
    for limit in (samples.y.max(), samples.y.min()):
        rows = np.flatnonzero(samples.y == limit)
        if len(rows) < _FEWEST_AT_A_LIMIT:
            continue
        x, others = samples.x[rows], samples.y != limit
        is_last, is_first = x.max() == samples.x_range[1], x.min() == samples.x_range[0]
        is_wide = x.max() > x.min() or (is_last and limit == samples.y.max())
        if is_last == is_first or not is_wide:
            continue
        rest = samples.x[others]
        is_apart = 4 * np.count_nonzero((rest > x.min()) & (rest < x.max())) <= len(rows)
        if not is_apart or len(np.unique(rest)) < _FEWEST_LEFT or 3 * _most_alike(samples.y[others]) > len(rows) + 3:
            continue
        if _would_pass(rest, samples.y[others], limit, x):
            return rows
    return np.zeros(0, np.intp)


def _would_pass(x: Floats, y: Floats, limit: float, tied: Floats) -> bool:
    """Tell whether a line through the nearest other rows goes clearly past the limit by the end of the tied ones."""
    end = tied.max() if tied.max() >= x.max() else tied.min()
    distances = np.abs(x - end)
    near = distances <= np.unique(distances)[:_FEWEST_LEFT][-1]
    reach = distances[near] / distances[near].max()
    slope, at_the_end = np.polyfit(reach, y[near] - limit, 1)
    scatter = np.std(y[near] - limit - slope * reach) if np.ptp(tied) == 0 else 0.0
    return bool(at_the_end * np.sign(limit - np.median(y)) > 4 * (last_digit(y) + scatter))


def _most_alike(values: Floats) -> int:
    return int(np.unique(values, return_counts=True)[1].max())
