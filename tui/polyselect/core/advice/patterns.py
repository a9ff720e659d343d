"""Patterns that no polynomial should follow: a cycle, and several series in one table."""

import math

import numpy as np

from polyselect.core.advice.subsample import Subsample
from polyselect.core.models.fit import Fit
from polyselect.core.numerics.arrays import Floats, Ints
from polyselect.core.numerics.distributions import f_tail
from polyselect.core.numerics.legendre import mapped
from polyselect.core.numerics.newton import Polynomial

_FEWEST_CYCLES, _FEWEST_ROWS_IN_ONE = 1.7, 3  # a polynomial follows fewer cycles well
_MOST_BINS = 2**17
_NEAR_THE_PEAK = np.linspace(-0.15, 0.15, 7)  # in cycles over the range
_DECISIVE = 10.0  # in BIC, beyond the price of searching among the periods
_SHORTEST_RUN = 4  # on average: rows in no order make runs of 2
_NOTABLE = 0.2  # the share of the scatter that must lie between series


def period_of_cycle(subsample: Subsample, fit: Fit) -> float | None:
    """Find the peak of the periodogram about a line and about the fit, and keep one that BIC supports.

    A polynomial with that wave must beat by far all those without it, even under correlated noise. Over a few cycles a
    high degree does as well, so a line with the wave need only come close to those with more parameters.
    """
    if len(subsample.starts) < 4 * _FEWEST_ROWS_IN_ONE or fit.exact or not fit.samples.y_span:
        return None
    x, top = subsample.x, min(subsample.top, subsample.n // 2)
    without = _bic(subsample, subsample.rows[:0], top)
    best, found = math.inf, None
    for trend in (fit.model.ladder(1).curve(1), fit.curve):
        if not (peak := _strongest(fit, trend)):
            continue
        for cycles in peak + _NEAR_THE_PEAK:  # the trend pulls the peak aside
            phase = 2 * math.pi * cycles * (x - x[0]) / (x[-1] - x[0])
            wave = np.array([np.sin(phase), np.cos(phase)]) * subsample.root_weights
            scores = _bic(subsample, wave, top - 3) + math.log(subsample.n)  # the period is a parameter too
            degree = int(scores.argmin())
            rival = without.min()
            if degree <= 1 and degree + 3 < without.argmin() and scores[degree] < rival + _DECISIVE / 2:
                rival = without[: degree + 4].min()
            if scores[degree] < min(best, rival - _DECISIVE - 2 * math.log(subsample.n)):
                best, found = scores[degree], float((x[-1] - x[0]) / cycles)
    return found


def _strongest(fit: Fit, trend: Polynomial) -> float | None:
    """Return the number of cycles over the range at which the residuals have the highest peak."""
    samples = fit.samples
    (low, high), bins = samples.x_range, min(_MOST_BINS, 64 * samples.distinct)
    places = ((samples.x - low) / (high - low) * bins).round().astype(np.intp)
    residuals = np.nan_to_num(samples.y - trend.offset - trend.deviation(samples.x)) / samples.y_span
    finer = max(4, _MOST_BINS // 8 // bins)
    power = np.abs(np.fft.rfft(np.bincount(places, residuals), finer * bins))
    first, last = math.ceil(_FEWEST_CYCLES * finer), min(samples.distinct, bins) * finer // _FEWEST_ROWS_IN_ONE
    peak = first + int(power[first : last + 1].argmax())
    before, at, after = power[peak - 1 : peak + 2]
    if not before < at > after:
        return None
    return float(peak + (after - before) / (2 * (2 * at - before - after))) / finer


def _bic(subsample: Subsample, wave: Floats, top: int) -> Floats:
    """Return the BIC of each polynomial up to `top` with these terms, under plain noise or AR(1), whichever is less."""
    n, first = subsample.n, subsample.counts.fixed
    q = np.linalg.qr(np.vstack([wave, subsample.rows[first : top + 1]]).T)[0].T
    y = subsample.rows[-1]
    residuals = (y - np.cumsum(q * (q @ y)[:, None], axis=0))[len(wave) :]
    rss = (residuals**2).sum(axis=1) + subsample.floors(subsample.counts, 0)[0]
    correlations = np.maximum((residuals[:, 1:] * residuals[:, :-1]).sum(axis=1) / rss, 0)
    terms = len(wave) + np.arange(len(rss))
    least = subsample.rounding_rss(subsample.counts)
    plain, correlated = (n * np.log(np.maximum(one, least)) for one in (rss, rss * (1 - correlations**2)))
    return np.asarray(np.minimum(plain, correlated + math.log(n)) + math.log(n) * terms)


def differing_series(fit: Fit, significance: float) -> int | None:
    """Count the runs of rows over which x rises, if an analysis of variance finds their residuals to differ."""
    x, n = fit.samples.x, fit.n
    starts = np.flatnonzero(np.append(True, x[1:] < x[:-1]))
    if not 2 <= len(starts) <= n / _SHORTEST_RUN or fit.is_through_every_sample:
        return None
    run_of = np.repeat(np.arange(len(starts)), np.diff(starts, append=n))
    return len(starts) if groups_differ(fit, run_of, significance) else None


def groups_differ(fit: Fit, group_of: Ints, significance: float, by_slope: bool = False) -> bool:
    """Test whether the groups' residuals differ in level, or `by_slope` in that too. Groups are numbered from 0."""
    sizes = np.bincount(group_of)
    if len(sizes) < 2 or fit.is_through_every_sample:
        return False
    with np.errstate(all="ignore"):
        residuals = fit.residuals / fit.scatter(fit.samples.x)
        residuals -= residuals.mean()
        between, terms = float((np.bincount(group_of, residuals) ** 2 / sizes).sum()), len(sizes) - 1
        if by_slope:
            x = mapped(fit.samples.x, fit.samples.x_range)
            x -= (np.bincount(group_of, x) / sizes)[group_of]
            spreads = np.bincount(group_of, x * x)
            slopes = (np.bincount(group_of, x * residuals) ** 2 / spreads)[spreads > 1e-20]
            between, terms = between + float(slopes.sum()), terms + max(len(slopes) - 1, 0)
        within = float(residuals @ residuals) - between
    freedom = fit.n - terms - 1 - fit.degree
    if not (freedom > 0 and between / terms > within / freedom > 0):
        return False
    is_notable = between - terms * within / freedom > _NOTABLE * (between + within)
    return is_notable and float(f_tail(between / terms / (within / freedom), terms, freedom)) < significance
