"""Right answers from outside the product."""

import os
from pathlib import Path

import mpmath
import numpy as np
import pytest

ROOT = Path(__file__).parents[1]
DATA = Path(__file__).with_name("data")
# NIST's and R's data sets are not ours to distribute; tests/data/README.md says what the folder holds.
PUBLIC = Path(os.environ.get("POLYSELECT_REFERENCE_DATA", ROOT.parent / "shared" / "data"))
needs_public_data = pytest.mark.skipif(not PUBLIC.is_dir(), reason="no public reference data: see tests/data/README.md")

PARABOLA = "0,0.2 0.3,0 1,1"


def columns(path, skip=1, delimiter=","):
    return np.loadtxt(path, skiprows=skip, delimiter=delimiter).T


def precise_fits(x, y, top, weights=None, at=()):
    """For each degree, the RSS and the curve's values `at`, by the three-term recurrence in 400 digits."""
    with mpmath.workdps(400):
        count = len(x)
        points = [mpmath.mpf(float(value)) for value in [*x, *at]]
        mass = [mpmath.mpf(float(w)) for w in (np.ones(count) if weights is None else weights)]
        rest = [mpmath.mpf(float(value)) for value in [*y, *np.zeros(len(at))]]

        def dot(a, b):
            return mpmath.fsum(w * p * q for w, p, q in zip(mass, a, b, strict=False))

        before, now, norm_before = [0] * len(points), [mpmath.mpf(1)] * len(points), 1
        rss, curves = [], []
        for _ in range(top + 1):
            norm = dot(now, now)
            share = dot(rest, now) / norm
            rest = [r - share * p for r, p in zip(rest, now, strict=True)]
            rss.append(float(dot(rest, rest)))
            curves.append([float(-r) for r in rest[count:]])
            raised = [t * p for t, p in zip(points, now, strict=True)]
            a, b = dot(raised, now) / norm, norm / norm_before
            before, now, norm_before = (
                now,
                [r - a * p - b * q for r, p, q in zip(raised, now, before, strict=True)],
                norm,
            )
    return np.array(rss), np.array(curves)
