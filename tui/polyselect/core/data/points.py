"""The points that a user places, and their written form."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice, pairwise
from typing import Any

from polyselect.core.checks import MAX_POINTS, InputError, real, shown

Point = tuple[float, float]
Points = tuple[Point, ...]


def as_points(points: str | Iterable[Any]) -> Points:
    """Check pairs, or text such as "0,0.2 0.3,0 1,1", and sort them by x."""
    if isinstance(points, str):
        words = re.sub(r"\s*,\s*", ",", re.sub(r"\)\s*,|[()\[\];]", " ", points)).split()
        points = [word.split(",") for word in words]
    pairs = []
    for point in islice(points, MAX_POINTS + 1):
        pair = list(point) if isinstance(point, Iterable) else [point]
        if len(pair) != 2:
            raise InputError(f"a point is x,y, such as 0.3,0.5, not {shown(','.join(map(str, pair)))}")
        x, y = real("a point's x", pair[0]), real("a point's y", pair[1])
        if not 0 <= x <= 1:
            raise InputError(f"a point's x must be from 0 to 1, not {x:g}")
        pairs.append((x, y))
    if len(pairs) > MAX_POINTS:
        raise InputError(f"the limit is {MAX_POINTS} points")
    pairs.sort()
    for (x, _), (next_x, _) in pairwise(pairs):
        if x == next_x:
            raise InputError(f"two points have x = {x:g}, and a polynomial has only one y there")
    return tuple(pairs)


def points_text(points: Points) -> str:
    """The text that `as_points` reads back exactly."""
    return " ".join(",".join(repr(value).removesuffix(".0") for value in point) for point in points)
