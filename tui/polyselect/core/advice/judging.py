"""Weighing the kinds of noise against each other by their evidence."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from polyselect.core.advice import outliers
from polyselect.core.advice.families import Correlation, Family, growths
from polyselect.core.advice.pilot import Pilot, factors_of
from polyselect.core.checks import InputError
from polyselect.core.data.allowances import AUTO, NO_ALLOWANCE, Allowance, Correlated, Growing, Outliers
from polyselect.core.models.belief import Belief, Opinion
from polyselect.core.models.posterior import Moments, Posteriors, log_sum
from polyselect.core.numerics.arrays import Floats
from polyselect.core.numerics.legendre import left_by_degree
from polyselect.core.progress import checkpoint

FEWEST_ROWS = 6  # to judge the noise from
_UNLIKELY = 0.01
_FAR_BEHIND = 6.0  # in log evidence
_TIES = 0.1  # the share of rows that may repeat an x, and still have an order to be correlated in
# A kind of noise can explain a real feature away. It pays this much for each factor e of scatter that it leaves,
# beyond _SLACK times what plain noise does.
_PRICE_OF_SCATTER = {Growing.kind: 6.0, Correlated.kind: 4.0}
_SLACK = 1.5


class _Rival(NamedTuple):
    evidence: float
    allowance: Allowance
    moments: Moments
    family: Family | None = None


class Judgement(NamedTuple):
    allowance: Allowance
    belief: Belief  # over all the kinds that are not unlikely
    evidence: float


def _head_start(kind: str, n: int) -> float:
    """Of plain noise over this kind, in log evidence. A few samples can look like anything."""
    return {Growing.kind: 3.0, Correlated.kind: 1.5 + (22 / n) ** 2}.get(kind, 0.0)


def judge(pilot: Pilot, assume: str) -> Judgement:
    rivals = list(_rivals(pilot, assume))
    evidence = np.array([rival.evidence for rival in rivals])
    if assume == AUTO:
        evidence -= [_head_start(rival.allowance.kind, pilot.n) for rival in rivals]
    shares = np.exp(evidence - log_sum(evidence))
    kinds = np.array([rival.allowance.kind for rival in rivals])
    of_likeliest_kind = kinds == max(kinds, key=lambda kind: shares[kinds == kind].sum())
    best = rivals[int((shares * of_likeliest_kind).argmax())]

    if best.family:
        refined = _refined(pilot, best, best.family)
        if best.allowance.kind == Growing.kind:  # its grid is too coarse for the band at the quiet end
            rivals = [refined if rival.family is best.family else rival for rival in rivals]
        best = refined
    likely = shares > _UNLIKELY
    pairs = zip(shares[likely] / shares[likely].sum(), compress(rivals, likely), strict=True)
    belief = Belief(pilot.frame, pilot.space.basis, [Opinion(share, r.allowance, r.moments) for share, r in pairs])
    return Judgement(best.allowance, belief, float(log_sum(evidence)))


def _refined(pilot: Pilot, rival: _Rival, family: Family) -> _Rival:
    chances = rival.moments.chances
    value = family.estimate(min(int(chances.argmax()), pilot.n - 3))
    (rows,), _ = family.versions(np.array([value]), len(chances) - 1)
    return rival._replace(allowance=family.allowance(value), moments=pilot.posterior(rows).moments())


def _rivals(pilot: Pilot, assume: str) -> Iterator[_Rival]:
    posteriors = pilot.posterior(pilot.rows)
    plain = _Rival(float(posteriors.evidence[0]), NO_ALLOWANCE, posteriors.moments())
    can_tell = pilot.n >= FEWEST_ROWS and pilot.distinct > 1
    if assume not in (AUTO, Allowance.kind) and not can_tell:
        raise InputError(f"assuming {assume} takes at least {FEWEST_ROWS} rows, at more than one x")
    if assume in (AUTO, Allowance.kind):
        yield plain
    if assume == Outliers.kind:
        yield plain._replace(allowance=Outliers(np.zeros(0, np.intp), np.zeros(0)))
    if assume in (AUTO, Outliers.kind) and can_tell:
        sets = list(outliers.suspects(pilot, posteriors))
        least = max((evidence for evidence, _, _ in sets), default=0) - _FAR_BEHIND
        yield from (_Rival(evidence, rows, found.moments()) for evidence, rows, found in sets if evidence >= least)
    if assume == Growing.kind or (assume == AUTO and can_tell):
        yield from _members(pilot, Growing.kind, growths(pilot, plain.moments.mean), plain, assume == AUTO)
    if assume == Correlated.kind or (assume == AUTO and can_tell and pilot.distinct > (1 - _TIES) * pilot.n):
        yield from _members(pilot, Correlated.kind, [Correlation(pilot)], plain, assume == AUTO)


def _members(pilot: Pilot, kind: str, families: list[Family], plain: _Rival, contested: bool) -> Iterator[_Rival]:
    """Those of the families' grids that stand a chance."""
    checkpoint(0)
    top = min(pilot.top, max(8, len(plain.moments.mean) + 2))  # the degrees above are unlikely, and cost the most
    members = [(family, value) for family in families for value in family.grid.tolist()]
    versions, log_jacobians = zip(*(family.versions(family.grid, top) for family in families), strict=True)
    factors, jacobians = factors_of(np.concatenate(versions)), np.concatenate(log_jacobians)
    hopeful = np.arange(len(members))
    if kind == Growing.kind and contested:  # BIC would underrate correlation, which it fits with higher degrees
        rough, rough_plain = _by_bic(pilot, factors), _by_bic(pilot, factors_of(pilot.up_to(top)[None]))[0]
        hopeful = hopeful[rough >= max(rough.max() - _FAR_BEHIND, rough_plain) - 1]
    if not len(hopeful):
        return

    posteriors = Posteriors(pilot.space, factors[hopeful], pilot.n, pilot.floors(top), jacobians[hopeful])
    least = max(posteriors.evidence.max() - _FAR_BEHIND, plain.evidence if contested else -np.inf)
    for index in np.flatnonzero(posteriors.evidence >= least).tolist():
        (family, value), moments = members[hopeful[index]], posteriors.moments(index)
        scatter = pilot.mean_square(moments.mean) / (_SLACK * plain.moments.noise_variance)
        price = math.log(len(members)) + _PRICE_OF_SCATTER[kind] * math.log(max(scatter, 1))
        yield _Rival(float(posteriors.evidence[index]) - price, family.allowance(value), moments, family)


def _by_bic(pilot: Pilot, factors: Floats) -> Floats:
    """The log evidence, roughly, to spare most versions the full calculation."""
    left = left_by_degree(factors)
    top = left.shape[1] - 1
    bic = pilot.n * np.log(left + pilot.floors(top)) + math.log(pilot.n) * np.arange(top + 1)
    return np.asarray(-bic[:, : max(2, pilot.n // 2)].min(axis=1) / 2)
