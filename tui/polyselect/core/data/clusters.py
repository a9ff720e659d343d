"""Replicates whose x differ a little, as standards do when each is weighed."""

import numpy as np

from polyselect.core.data.samples import Samples
from polyselect.core.numerics.arrays import Floats, Ints

_APART = 10  # times the widest gap within a cluster, for the narrowest gap between two
_FEWEST = 3  # clusters


def cluster_centres(samples: Samples) -> Floats | None:
    """Return for each row the mean x of its cluster, or None unless x falls into tight clusters, or ln x does."""
    x = samples.x[samples.order]
    starts = _starts(x)
    if starts is None and x[0] > 0:
        starts = _starts(np.log(x))
    if starts is None:
        return None
    sizes, centres = np.diff(starts, append=samples.n), np.empty(samples.n)
    centres[samples.order] = (np.add.reduceat(x, starts) / sizes).repeat(sizes)
    return centres


def _starts(x: Floats) -> Ints | None:
    gaps = x[1:] - x[:-1]
    rising = np.sort(gaps)[len(x) // 3 :]  # a third of the gaps at least lie within clusters
    is_a_leap = (rising[1:] > _APART * rising[:-1]) & (rising[:-1] > 0)
    if not is_a_leap[: len(is_a_leap) + 2 - _FEWEST].any():
        return None
    starts = np.flatnonzero(np.append(True, gaps > rising[is_a_leap.argmax()]))
    widths = np.maximum.reduceat(x, starts) - x[starts]
    return starts if 4 * widths.max() < rising[is_a_leap.argmax() + 1] else None
