"""Findings about an advised fit, or against a textbook one."""

import math
from collections.abc import Iterator

import numpy as np

from polyselect.core.advice.advice import Advice, advice_on
from polyselect.core.advice.findings import Finding, Kind
from polyselect.core.advice.logarithms import best_logarithm
from polyselect.core.advice.noise_choice import FEWEST_ROWS
from polyselect.core.advice.patterns import differing_series, groups_differ, period_of_cycle
from polyselect.core.data.samples import Samples
from polyselect.core.data.ties import at_a_limit
from polyselect.core.models.candidates import Candidates
from polyselect.core.models.fit import Fit
from polyselect.core.models.intervals import turning_points
from polyselect.core.models.lack_of_fit import lack_of_fit
from polyselect.core.models.model import Model
from polyselect.core.models.noise_models import AUTO, Correlated, NoiseModel, Outliers, Replicates
from polyselect.core.numerics.distributions import f_tail

CLEAR = 0.8  # the posterior probability from which a degree is a clear choice
SLIGHT = 0.05  # and that below which it is doubtful
_MISSES = 2.0  # a curve misses the shape if its error is this many times that of one that follows it
_VERY_HIGH = 10  # a degree that few truths have
_PER_ROW = 0.5  # in log evidence: a logarithm that gains this much for each row has shown the polynomial to be wrong
WANDERING = 0.95  # a correlation from which the noise is a shape of its own,
_MUCH = 0.1  # if it is also this share of the variation in y
_WILD = 10.0  # a curve swings if its risk is this many times the advised degree's
_DECIDES = 0.99  # the leverage above which one row decides the fit
_FEW = 10  # rows
_DECISIVE_P = 0.001
_CONVINCING = 3.0  # a logarithm's gain in log evidence


def about_advice(given: Model, assume: str | None, advice: Advice, fit: Fit) -> Iterator[Finding]:
    if advice.exact:
        return
    yield from _of_the_data(given, assume, advice, advice.model)
    counts, distinct, degree = advice.model.noisy_counts, given.samples.distinct, fit.degree
    if advice.chance(degree) < CLEAR and (given.counts.n < _FEW or degree >= counts.saturated):
        yield Finding(Kind.FEW_POINTS, {"distinct": distinct})
    elif degree >= counts.saturated or counts.freedom(degree) <= 1:
        yield Finding(Kind.DEGREE_LIMIT, {"distinct": distinct, "highest": degree})
    if fit.projected:
        yield Finding(Kind.PROJECTED)
        return
    yield from _deciding_rows(advice, advice.model, degree)
    test = lack_of_fit(advice.model, degree)
    # With many rows, a p-value objects to a miss that is well within the noise.
    if test and test.p < _DECISIVE_P and (test.f - 1) * test.numerator_df > counts.n:
        yield Finding(Kind.LACK_OF_FIT, {"p": test.p})


def against_textbook(given: Model, assume: str | None, fit: Fit) -> Iterator[Finding]:
    """Generated data is left alone while its noise is plain: the lab is there to show the textbook at work."""
    recipe = given.samples.recipe
    if recipe and recipe.noise_kind == "plain" and assume is None and not given.through:
        return
    advice = advice_on(given, assume)
    if advice.exact:
        return
    yield from _of_the_data(given, assume, advice, fit.model)
    # A penalty makes the curve behave as one of a lower degree.
    effective = round(fit.effective_parameters - given.counts.coefficients(0))
    if effective == fit.degree:
        yield from _deciding_rows(advice, fit.model, fit.degree)
    risk, least = advice.risks().of(fit.curve, effective), float(advice.risks().by_degree[advice.degree])
    facts = {"degree": fit.degree, "advised": advice.degree}
    misses = risk > _MISSES * least
    if fit.ridge and misses and fit.rss > _MISSES * fit.model.rss(min(fit.degree, advice.degree))[-1]:
        yield Finding(Kind.TOO_LOW, facts | {"ridge": fit.ridge})
    elif fit.degree < advice.degree:
        if misses:
            yield Finding(Kind.TOO_LOW, facts)
    elif fit.degree > 1 and not risk < _WILD * least:  # a line that is far off has been pulled by the noise
        yield Finding(Kind.SWINGS, facts)


def about_a_table(fit: Fit, tolerance: float) -> Iterator[Finding]:
    """A table has no noise to judge. What matters is how near the curve keeps, and whether it can be inverted."""
    if fit.largest_error > tolerance:
        yield Finding(Kind.BEYOND_TOLERANCE, {"degree": fit.degree, "error": fit.largest_error, "tolerance": tolerance})
    if len(turns := turning_points(fit)):
        yield Finding(Kind.TURNS, {"x": tuple(turns.tolist())})


def _of_the_data(given: Model, assume: str | None, advice: Advice, fitted: Model) -> Iterator[Finding]:
    """Yield the findings that hold for any degree. `fitted` is the model of the result at hand."""
    samples = given.samples
    judged = advice if assume in (None, AUTO) else advice_on(given, AUTO)
    if judged.model.noise_model.kind != fitted.noise_model.kind:
        yield from _noise(judged, allowed=False)
    if fitted.noise_model.kind == advice.model.noise_model.kind:
        yield from _noise(advice, allowed=True)
    if advice.contradicted and not (samples.recipe and fitted.known_noise):  # the level that drew it is right
        yield Finding(Kind.NOISE_CONTRADICTED, {"ratio": advice.contradicted, "allowed": not fitted.known_noise})
    if samples.weighting and not samples.weight_rule and _do_better_unweighted(given, judged):
        yield Finding(Kind.WEIGHTS_CONTRADICTED, {"name": "sigma" if samples.sigma is not None else "weights"})
    if not samples.recipe and len(rows := at_a_limit(samples)):
        yield Finding(Kind.CLIPPED, {"is_last": samples.x[rows].max() == samples.x_range[1]}, tuple(rows.tolist()))
    if period := period_of_cycle(judged.subsample, judged.fit):
        yield Finding(Kind.CYCLE, {"period": period})
    groups = samples.groups if samples.groups and not samples.groups.follow(samples.x) else None
    if groups and groups_differ(judged.fit, groups.codes, _DECISIVE_P, by_slope=True):
        yield Finding(Kind.GROUPS, {"count": len(groups.names), "column": groups.column})
    elif count := differing_series(judged.fit, _DECISIVE_P):
        yield Finding(Kind.GROUPS, {"count": count})

    log, is_clear = None, advice.chance(advice.degree) >= CLEAR
    if given.through:
        yield from _against_the_point(given, assume)
    elif samples.n >= FEWEST_ROWS and not (samples.recipe or samples.labels.log):
        log = best_logarithm(judged)
    is_outdone = log is not None and log.gain > max(_CONVINCING, _PER_ROW * advice.subsample.n) and not is_clear
    if unsuited := is_outdone or _unsuited(advice):
        yield Finding(Kind.UNSUITED)
    simplest = min(advice.degree, int(advice.posterior.chances.argmax()))
    if log and (log.degree < simplest or unsuited) and log.gain > (0 if unsuited else _CONVINCING):
        yield Finding(Kind.LOGARITHM, {"axes": log.axes, "degree": log.degree})


def _do_better_unweighted(given: Model, advice: Advice) -> bool:
    """A sigma that comes from two or three readings is mostly luck, and the luckiest rows then decide the fit."""
    samples, degree = given.samples, int(advice.posterior.chances.argmax())
    if "y" in samples.labels.log or given.counts.freedom(degree) < _FEW // 2:
        return False
    equal = Model(Samples(samples.x, samples.y), given.through)
    weighted, unweighted = (Candidates.of(one, degree).deviance()[-1] for one in (given.with_unknown_noise(), equal))
    return bool(weighted - unweighted > 2 * _CONVINCING)


def _against_the_point(given: Model, assume: str | None) -> Iterator[Finding]:
    """Test the fixed point by the F-test of a constraint, at the degree that is advised without it."""
    free = advice_on(given.free, assume)
    degree, held = free.degree, Model(free.model.samples, given.through, free.model.noise_model)
    freedom, rss = free.model.counts.freedom(degree), float(free.model.rss(degree)[-1])
    if freedom < 1 or not rss or degree > held.counts.max_degree:
        return
    p = float(f_tail(max(float(held.rss(degree)[-1]) - rss, 0) * freedom / rss, 1, freedom))
    if p < _DECISIVE_P:
        yield Finding(Kind.THROUGH_CONTRADICTED, {"degree": degree, "p": p})


def _noise(advice: Advice, allowed: bool) -> Iterator[Finding]:
    model, counts, noise_model = advice.model, advice.model.noisy_counts, advice.model.noise_model
    if isinstance(noise_model, Outliers):
        rows = noise_model.rows[np.argsort(noise_model.factors, kind="stable")]
        yield Finding(Kind.OUTLIERS, {"allowed": allowed}, tuple(rows.tolist()))
    elif isinstance(noise_model, Correlated):
        yield Finding(Kind.CORRELATED, {"allowed": allowed, "correlation": noise_model.correlation})
    elif isinstance(noise_model, Replicates):
        are_copies = noise_model.among_readings < 1e-9 * model.y_span
        yield Finding(Kind.REPLICATES, {"allowed": allowed, "count": model.counts.n, "copies": are_copies})
    if growth := noise_model.growth:
        x = growth.knots[[growth.log_sizes.argmin(), growth.log_sizes.argmax()]]
        degree = min(int(advice.posterior.chances.argmax()), counts.highest_leaving(1))
        noise = math.hypot(math.sqrt(model.rss(degree)[-1] / counts.freedom(degree)), noise_model.among_readings)
        facts = {"allowed": allowed, "x": tuple(x.tolist()), "assume": noise_model.kind}
        yield Finding(Kind.GROWING, facts | {"sizes": tuple((noise * np.sqrt(model.variance_factor(x))).tolist())})


def _unsuited(advice: Advice) -> bool:
    """No polynomial suits if each least-squares curve misses or swings, or if the shape has passed for noise."""
    risks, posterior, noise_model = advice.risks(), advice.posterior, advice.model.noise_model
    if not np.fmin.reduce(risks.of_least_squares) < _MISSES * risks.least_possible:
        return True
    needs_many_terms = posterior.chances[_VERY_HIGH:].sum() > posterior.chances[:_VERY_HIGH].sum()
    if needs_many_terms and noise_model.kind != NoiseModel.kind and advice.chance(advice.degree) < CLEAR:
        return True
    if noise_model.correlation < WANDERING:
        return False
    y = advice.subsample.y - posterior.offset
    return bool(np.var(y - posterior.mean_at_samples(advice.subsample.x)) > _MUCH * np.var(y))


def _deciding_rows(advice: Advice, fitted: Model, degree: int) -> Iterator[Finding]:
    """Find a row, among many, that the curve must pass through whatever its y."""
    if not 0 < degree <= min(advice.degree, fitted.counts.n // 4) or fitted.noise_model.correlation:
        return
    if fitted.rows is not fitted.samples:
        return
    rows = advice.subsample.indices
    leverage = fitted.ladder(degree).leverage(fitted.samples.x[rows], degree)
    if fitted.root_weights is not None:
        leverage *= fitted.root_weights[rows] ** 2
    if leverage.max() > _DECIDES:
        yield Finding(Kind.ONE_ROW_DECIDES, {"degree": degree}, (int(rows[leverage.argmax()]),))
