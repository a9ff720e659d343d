"""Fitting in logarithms, and over part of the x range."""

from __future__ import annotations

import re

import numpy as np

from polyselect.core.checks import InputError, shown
from polyselect.core.data.clock import as_floats, x_values
from polyselect.core.data.samples import Data
from polyselect.core.numerics.arrays import Bools

LOGARITHMS = {"x": "ln x", "y": "ln y", "xy": "ln x and ln y"}
_MOST_NAMED = 8  # rows


def logged(data: Data, axes: str) -> Data:
    """A stated noise or weight is that of y itself, so in ln y it is divided by y."""
    if "x" in axes and data.labels.clock:
        raise InputError("dates have no logarithm")
    bad = ((data.x <= 0) & ("x" in axes)) | ((data.y <= 0) & ("y" in axes))
    if bad.any():
        rows = [str(data.number_of(index)) for index in np.flatnonzero(bad)[: _MOST_NAMED + 1].tolist()]
        if len(rows) > _MOST_NAMED or bad.all():
            raise InputError(f"{LOGARITHMS[axes]} needs values above 0, and {int(bad.sum()):,} rows have others")
        remedy = f"leave such rows out (--exclude {','.join(rows)})"
        raise InputError(f"{LOGARITHMS[axes]} needs values above 0, unlike row {', '.join(rows)}: {remedy}")
    noise, sigma, weights = data.noise if data.sigma is None else None, data.sigma, data.weights
    if "y" in axes and (noise or sigma is not None):
        spread = (noise or 1.0) / (1 if data.root_weights is None else data.root_weights)
        noise, sigma, weights = None, spread / data.y, None
    elif "y" in axes and weights is not None:
        weights = weights * (data.y / data.y.max()) ** 2
    other = Data(
        np.log(data.x) if "x" in axes else data.x,
        np.log(data.y) if "y" in axes else data.y,
        noise=noise,
        sigma=sigma,
        weights=weights,
        labels=data.labels._replace(log=axes),
        numbers=data.numbers,
    )
    other.before_log, other.assume, other.splitting = data, data.assume, data.splitting
    return other if data.noise is not None else other.with_noise(None)


def range_ends(text: str) -> tuple[str, str]:
    """Of "LOW:HIGH", where either can be left out. Times hold colons too, as many each."""
    colons = [match.start() for match in re.finditer(":", text)]
    for at in sorted(colons, key=lambda at: abs(text.count(":", 0, at) - text.count(":", at + 1))):
        ends = text[:at].strip(), text[at + 1 :].strip()
        try:
            as_floats("x", ends)
        except InputError:
            continue
        return ends
    raise InputError(f"a range of x is LOW:HIGH, such as 0:10 or 5:, not {shown(text)}")


def outside(data: Data, text: str) -> Bools:
    low, high = (float(x_values(end, data.labels)) for end in range_ends(text))
    return (data.x < low) | (data.x > high)  # an end that is left out is nan


def within(data: Data, text: str) -> Data:
    if (gone := outside(data, text)).all():
        raise InputError(f"no sample has x in the range {shown(text)}")
    return data.subset(~gone)
