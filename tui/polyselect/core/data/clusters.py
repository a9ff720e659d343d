"""Replicates whose x differ a little, as standards do when each is weighed."""

import numpy as np

from polyselect.core.data.samples import Samples
from polyselect.core.numerics.arrays import BLOCK, Floats, Ints

_APART = 10  # times the widest gap within a cluster, for the narrowest gap between two
_FEWEST = 3  # clusters


def cluster_centres(samples: Samples) -> Floats | None:
    """Return for each row the mean x of its cluster, or None unless x falls into tight clusters, or ln x does."""
    order = samples.order
    if samples.n > 4 * BLOCK:  # small clusters would show in its start, and large ones in a spread of its rows
        parts = order[:BLOCK], order[:: samples.n // BLOCK]
        if all(_starts_on_either_scale(samples.x[part]) is None for part in parts):
            return None
    x = samples.x[order]
    if (starts := _starts_on_either_scale(x)) is None:
        return None
    sizes, centres = np.diff(starts, append=samples.n), np.empty(samples.n)
    centres[order] = (np.add.reduceat(x, starts) / sizes).repeat(sizes)
    return centres


def _starts_on_either_scale(x: Floats) -> Ints | None:
    starts = _starts(x)
    return _starts(np.log(x)) if starts is None and x[0] > 0 else starts


def _starts(x: Floats) -> Ints | None:
    gaps = x[1:] - x[:-1]
    rising = np.sort(gaps)[len(x) // 3 :]  # a third of the gaps at least lie within clusters
    is_a_leap = (rising[1:] > _APART * rising[:-1]) & (rising[:-1] > 0)
    if not is_a_leap[: len(is_a_leap) + 2 - _FEWEST].any():
        return None
    starts = np.flatnonzero(np.append(True, gaps > rising[is_a_leap.argmax()]))
    widths = np.maximum.reduceat(x, starts) - x[starts]
    return starts if 4 * widths.max() < rising[is_a_leap.argmax() + 1] else None
