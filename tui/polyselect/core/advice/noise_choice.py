"""Weighing the kinds of noise against each other by their evidence."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from polyselect.core.advice import outliers
from polyselect.core.advice.averaging import Averages
from polyselect.core.advice.noise_families import CorrelationFamily, Family, growths
from polyselect.core.advice.subsample import Subsample
from polyselect.core.checks import InputError
from polyselect.core.data.samples import weights_of_means
from polyselect.core.models import tuning
from polyselect.core.models.evidence import log_marginal
from polyselect.core.models.model import Counts
from polyselect.core.models.noise_models import (
    AUTO,
    PLAIN_NOISE,
    Correlated,
    Growing,
    NoiseModel,
    Outliers,
    Replicates,
)
from polyselect.core.models.posterior import Component, Posterior
from polyselect.core.numerics.arrays import Floats
from polyselect.core.progress import checkpoint

FEWEST_ROWS = 6  # to judge the noise from
_UNLIKELY = 0.01  # a noise model with less posterior probability is left out of the mixture, to save time
_FIRST_TOP = 9  # higher degrees are tried only if those near this are likely, since they cost the most
_TIES = 0.1  # the share of rows that may repeat an x before their order is too vague to look for correlation


class _Rival(NamedTuple):
    evidence: float  # with its prior odds, and less any price
    kind: str
    averages: Averages
    version: int = 0
    family: Family | None = None
    value: float = 0.0  # of the family's parameter
    factors: Floats | None = None  # of the rows, for outliers
    among_readings: float = 0.0


class Judgement(NamedTuple):
    noise_model: NoiseModel
    posterior: Posterior  # over all the noise models that are not unlikely
    evidence: float


def can_show_correlation(subsample: Subsample) -> bool:
    return len(subsample.starts) > (1 - _TIES) * subsample.n


def judge(subsample: Subsample, assume: str) -> Judgement:
    can_tell = subsample.n >= FEWEST_ROWS and len(subsample.starts) > 1
    if assume not in (AUTO, NoiseModel.kind) and not can_tell:
        raise InputError(f"assuming {assume} takes at least {FEWEST_ROWS} rows, at more than one x")
    if assume == Replicates.kind and not 3 <= len(subsample.starts) < subsample.n:
        raise InputError("assuming replicates takes three values of x or more, and rows that share one")
    assume = assume if can_tell else NoiseModel.kind
    rss = subsample.ladder.rss[: min(subsample.top, subsample.n // 2) + 1] + max(subsample.model.rounding_rss, 1e-300)
    by_bic = int((subsample.n * np.log(rss) + math.log(subsample.n) * np.arange(len(rss))).argmin())
    if 2 * by_bic < _FIRST_TOP < subsample.top:
        judgement = _Contest(subsample, assume, _FIRST_TOP, by_bic).judgement()
        if judgement.posterior.chance(_FIRST_TOP) < _UNLIKELY:
            return judgement
    return _Contest(subsample, assume, subsample.top, by_bic).judgement()


class _Contest:
    def __init__(self, subsample: Subsample, assume: str, top: int, degree: int) -> None:
        """`degree` is that of a rough curve, which the noise may grow with."""
        self._subsample, self._assume, self._rows = subsample, assume, subsample.up_to(top)
        self._families = growths(subsample, degree) if assume in (AUTO, Growing.kind, Replicates.kind) else []
        if assume == Correlated.kind or (assume == AUTO and can_show_correlation(subsample)):
            self._families.append(CorrelationFamily(subsample))

    def judgement(self) -> Judgement:
        rivals = [rival for rival in self._rivals() if self._assume in (AUTO, rival.kind)]
        shares = _shares(rivals)
        by_kind = defaultdict[str, float](float)
        for rival, share in zip(rivals, shares, strict=True):
            by_kind[rival.kind] += share
        kind = max(by_kind, key=by_kind.__getitem__)
        best = max((rival for rival in rivals if rival.kind == kind), key=lambda rival: rival.evidence)
        if best.family and best.family.kind == kind:
            refined = self._refined(best, best.family)
            if refined.evidence > best.evidence + 1:  # or the grid is fine enough, and shows the doubt too
                rivals.append(refined)
                shares = _shares(rivals)
            if refined.evidence > best.evidence + math.log(_UNLIKELY) or self._assume != AUTO:
                best = refined

        likely = [(share, rival) for share, rival in zip(shares, rivals, strict=True) if share > _UNLIKELY]
        total, subsample = sum(share for share, _ in likely), self._subsample
        components = [
            Component(share / total, self._noise_model(rival), rival.averages.moments(rival.version))
            for share, rival in likely
        ]
        posterior = Posterior(subsample.units, subsample.ladder.basis, subsample.knots, components)
        return Judgement(self._noise_model(best), posterior, likely[0][1].evidence - math.log(likely[0][0]))

    def _noise_model(self, rival: _Rival) -> NoiseModel:
        noise_model = rival.family.noise_model(rival.value) if rival.family else PLAIN_NOISE
        if rival.factors is not None:
            named = np.flatnonzero(rival.factors < 1)
            return Outliers(self._subsample.indices[named], rival.factors[named], growth=noise_model.growth)
        if rival.kind == Replicates.kind:
            return Replicates(self._ratio, growth=noise_model.growth, among_readings=rival.among_readings)
        return noise_model

    def _rivals(self) -> Iterator[_Rival]:
        checkpoint(0)
        subsample, rows, assume = self._subsample, self._rows, self._assume
        members: list[tuple[Family | None, float]] = [(None, 0.0)]
        versions, log_odds = [rows[None]], [0.0]
        for one in self._families:
            changed, log_jacobians = one.versions(one.grid, rows)
            members += [(one, value) for value in one.grid.tolist()]
            versions.append(changed)
            log_odds += (log_jacobians + (one.log_odds - math.log(len(changed)))).tolist()
        stacked = np.concatenate(versions)
        gains = np.concatenate([[1.0], *(one.gains(one.grid) for one in self._families)])
        self._plain = averages = subsample.averages(stacked, gains)
        evidence = (averages.evidence + log_odds).tolist()

        plain = _Rival(evidence[0], NoiseModel.kind, averages)
        if assume == AUTO and (noise := subsample.model.known_noise):  # a stated noise that fits speaks for itself
            stated = subsample.evidence_of_stated(noise, averages.terms.first())
            plain = plain._replace(evidence=max(plain.evidence, stated))
        yield plain
        hopeless = plain.evidence + math.log(_UNLIKELY) if assume == AUTO else -math.inf
        others = [
            self._priced(_Rival(evidence[version], family.kind, averages, version, family, value))
            for version, (family, value) in enumerate(members)
            if family and evidence[version] > hopeless
        ]
        yield from others
        if assume == Outliers.kind:
            yield plain._replace(kind=Outliers.kind, factors=np.ones(subsample.n))
        if assume in (AUTO, Outliers.kind):
            growing = (rival for rival in others if rival.kind == Growing.kind)
            likeliest = max([plain, *growing], key=lambda rival: rival.evidence)
            for base in [plain] if likeliest is plain else [plain, likeliest]:
                search = outliers.suspects(
                    subsample, stacked[base.version], gains[base.version], averages, base.version
                )
                for own, factors, found in search:
                    own += log_odds[base.version]
                    yield self._priced(_Rival(own, Outliers.kind, found, 0, base.family, base.value, factors))
        levels = len(subsample.starts)
        if assume == Replicates.kind or (
            assume == AUTO and 3 <= levels <= 2 * np.count_nonzero(subsample.readings > 1)
        ):
            sized = [at for at, (family, _) in enumerate(members) if not isinstance(family, CorrelationFamily)]
            yield from self._of_means(stacked[sized], [members[at] for at in sized], np.array(log_odds)[sized])

    def _of_means(
        self, versions: Floats, members: Sequence[tuple[Family | None, float]], log_odds: Floats
    ) -> Iterator[_Rival]:
        """The means at each x have a noise of their own, and the scatter about them has another."""
        subsample = self._subsample
        starts, readings, counts = subsample.starts, subsample.readings, subsample.counts
        growth = np.ones((len(members), subsample.n))
        for at, (family, value) in enumerate(members):
            if family:
                growth[at] = 1 / family.noise_model(value).size(subsample.x)
        weights = subsample.root_weights * growth
        totals = np.add.reduceat(weights**2, starts, axis=1)
        means = np.add.reduceat(versions * weights[:, None], starts, axis=2) / totals[:, None]
        misses = versions[:, -1] - weights * means[:, -1].repeat(readings, axis=1)
        within, freedom = (misses**2).sum(axis=1) + subsample.floors(counts, 0)[0], subsample.n - len(starts)

        of_means = Counts(len(starts), counts.distinct, counts.fixed)
        top = min(versions.shape[1] - 2, of_means.highest_leaving(1))
        means = np.concatenate([means[:, : top + 1], means[:, -1:]], axis=1) * np.sqrt(totals / readings)[:, None]
        in_a_mean, own = float(np.mean(1 / readings)), float(within[0]) / freedom
        shared = float(subsample.averages_of_means(means[:1], of_means).moments(0).noise_variance) - own * in_a_mean
        self._ratio = own / max(shared, own / readings.max())
        root_weights = np.sqrt(weights_of_means(readings, self._ratio))
        averages = subsample.averages_of_means(means * root_weights, of_means)
        evidence = averages.evidence + log_odds + math.log(tuning.REPLICATES) + log_marginal(within, freedom, None)
        evidence += np.log(root_weights / np.sqrt(readings)).sum()
        unit = subsample.units.scale * subsample.units.root_weight
        for version, (family, value) in enumerate(members):
            variance = within[version] / freedom
            if self._assume != AUTO or averages.moments(version).noise_variance > variance * in_a_mean:
                among = math.sqrt(variance * (1 - in_a_mean)) * unit
                rival = _Rival(evidence[version], Replicates.kind, averages, version, family, value, None, among)
                yield self._priced(rival)

    def _refined(self, rival: _Rival, family: Family) -> _Rival:
        """Return the rival with its parameter estimated."""
        likeliest = int(rival.averages.moments(rival.version).chances.argmax())
        value = family.estimate(min(likeliest, self._subsample.counts.highest_leaving(2)))
        version, log_jacobian = family.versions(np.array([value]), self._rows)
        averages = self._subsample.averages(version, family.gains(np.array([value])))
        evidence = float(averages.evidence[0] + log_jacobian[0]) + family.log_odds - math.log(len(family.grid))
        return self._priced(_Rival(evidence, family.kind, averages, 0, family, value))

    def _priced(self, rival: _Rival) -> _Rival:
        """Rule a rival out if its curve misses the trend of the samples, and charge for the scatter that it leaves.

        The trend is the curve under plain noise. Where rows share an error, that curve follows it, so a line stands in.
        """
        if self._assume != AUTO:
            return rival
        subsample, price = self._subsample, 0.0
        y, constant = subsample.rows[-1], subsample.rows[0]
        own = subsample.residuals(rival.averages.moments(rival.version).mean)
        if rival.kind == Correlated.kind or (rival.kind == Replicates.kind and not rival.family):
            own, allowed = _without(own, constant), tuning.LINE_MISSED
            trend = _without(_without(y, constant), _without(subsample.rows[1], constant))
        else:
            plain = rival.averages if rival.kind == Replicates.kind else self._plain
            trend, allowed = subsample.residuals(plain.moments(0).mean), tuning.TREND_MISSED
        if rival.factors is not None:
            own, trend, y, constant = (values[rival.factors == 1] for values in (own, trend, y, constant))
        variation = _without(y, constant)
        if rival.kind == Correlated.kind:
            ratio = float(own @ own / subsample.n / self._plain.moments(0).noise_variance)
            price = tuning.PRICE_OF_SCATTER * math.log(max(1, ratio / tuning.FREE_SCATTER))
            price *= min(1, float(own @ own / (tuning.SLIGHT_SCATTER * (variation @ variation) or 1.0)))
        if rival.kind == Replicates.kind:  # among a few means, any bend could pass for their errors
            means = np.add.reduceat(own, subsample.starts)
            share = math.sqrt(float(means**2 @ (1 / subsample.readings) / (variation @ variation or 1.0)))
            price = tuning.PRICE_OF_FEW_MEANS * share / (len(means) - 2) ** 2
        if subsample.step and rival.family and (growth := rival.family.noise_model(rival.value).growth):
            variances = rival.averages.moments(rival.version).noise_variance * np.exp(2 * growth.log_sizes)
            rounding = subsample.rounding_variance
            if variances.min() < rounding / 2 and variances.max() < 12 * rounding:  # some rows only round alike
                price = math.inf
        if not own @ own - trend @ trend <= allowed * (variation @ variation):
            price = math.inf
        return rival._replace(evidence=rival.evidence - price)


def _without(values: Floats, direction: Floats) -> Floats:
    return np.asarray(values - direction * (values @ direction / (direction @ direction or 1.0)))


def _shares(rivals: Sequence[_Rival]) -> list[float]:
    peak = max(rival.evidence for rival in rivals)
    odds = [math.exp(rival.evidence - peak) for rival in rivals]
    total = sum(odds)
    return [one / total for one in odds]
