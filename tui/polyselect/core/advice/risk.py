"""Choosing one curve: the risk of each degree is its expected squared error on a new sample, under the posterior.

A degree's curve is that of least squares, unless its projection is better: the polynomial that is nearest to the
posterior mean (Piironen, Paasiniemi and Vehtari 2020).
"""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from polyselect.core.advice.subsample import Subsample
from polyselect.core.models import tuning
from polyselect.core.models.candidates import Candidates
from polyselect.core.models.fit import Fit, least_squares
from polyselect.core.models.model import Model
from polyselect.core.models.posterior import Posterior
from polyselect.core.numerics.arrays import Floats
from polyselect.core.numerics.ladder import Ladder
from polyselect.core.numerics.newton import Polynomial

_REACH = 0.75  # times the range of y, from its middle: only a degree that is likely true may go farther in a gap
_UNSEEN = 0.25  # of the scatter: two curves that are nearer than this look the same among the samples


class Risks:
    """A new sample is mostly where the others are, and otherwise anywhere in the x range."""

    def __init__(self, model: Model, posterior: Posterior, subsample: Subsample, top: int) -> None:
        self._model, self._posterior, self._top = model, posterior, top
        nodes, spread = subsample.quadrature(top)
        (mean, _, doubt), (between, _, doubt_between) = posterior.at_knots, posterior.at(nodes)
        self._x, self._mean = np.concatenate([subsample.knots, nodes]), np.concatenate([mean, between])
        share = tuning.BETWEEN_SAMPLES
        weights = np.concatenate([(1 - share) * subsample.knot_shares, share * spread])
        noise = posterior.noise_variance(self._x, model.samples)
        if model.samples.weighting:  # then it is the error relative to them that matters
            factors = np.nan_to_num(model.samples.variance_factor(self._x), nan=np.inf)
            noise, weights = np.nan_to_num(noise), weights * (factors.min() / factors)
            weights /= weights.sum()
        self._weights = weights
        self.unavoidable = float((noise + np.concatenate([doubt, doubt_between])) @ weights)

        terms = max(1.0, model.noisy_counts.n - posterior.freedom)
        self.doubt = float(doubt @ weights[: len(doubt)] / (1 - share))  # the squared standard error at the samples
        chances = np.zeros(top + 1)
        chances[: len(posterior.chances)] = posterior.chances[: top + 1]
        self._one_term = self.doubt / terms
        charges = tuning.CHARGE_FOR_A_TERM * np.arange(top + 1) + tuning.CHARGE_FOR_DOUBT * (1 - chances)
        self._charges = self._one_term * charges

        low, high = subsample.y.min() - posterior.offset, subsample.y.max() - posterior.offset
        is_plain_to_see = chances.max() > 0.5 or model.through or model.samples.weighting
        self._middle, self._reach = (low + high) / 2, np.inf if is_plain_to_see else _REACH * (high - low)
        self.least_possible = self.unavoidable + float(self._charges.min())
        self._curves = self._curves_of(model.ladder(top))
        self.of_least_squares = self._errors(self._curves) + self.unavoidable + self._charges
        self.by_degree, self.projected = self.of_least_squares, np.zeros(top + 1, bool)
        margin = 1 + tuning.WORTH_A_PROJECTION
        extra = self._charges + self.doubt * chances  # least squares is the right fit of a degree that is true
        if not np.fmin.reduce(self.by_degree) <= margin * self.unavoidable + extra.min():
            curves = self._curves_of(self._projections)
            risks = margin * (self._errors(curves) + self.unavoidable) + extra
            self.projected = (risks < self.by_degree) | np.isnan(self.by_degree)
            self.by_degree = np.where(self.projected, risks, self.by_degree)
            self._curves = np.where(self.projected[:, None], curves, self._curves)

    def _curves_of(self, ladder: Ladder) -> Floats:
        if ladder.x is self._x:  # a projection, of a mean that has no offset
            return ladder.curves(self._x, self._top) + ladder.offset
        return ladder.curves(self._x, self._top) + (ladder.offset - self._posterior.offset)

    def _errors(self, curves: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            errors = (curves - self._mean) ** 2 @ self._weights
            if self._reach < np.inf:  # a curve that leaves the samples far behind is charged for that, however briefly
                errors += np.maximum(np.abs(curves - self._middle).max(axis=1) - self._reach, 0) ** 2
        return np.asarray(np.where(errors < np.inf, errors, np.nan))

    @cached_property
    def _projections(self) -> Ladder:
        through = (self._model.through[0], 0.0) if self._model.through else None
        return Ladder(self._x, self._mean, self._top, np.sqrt(self._weights), refine=False, through=through)

    def of(self, curve: Polynomial, degree: int) -> float:
        """Return the risk of any one curve, which is charged for as if it had this degree."""
        values = curve.deviation(self._x) + (curve.offset - self._posterior.offset)
        return float(self._errors(values[None])[0] + self.unavoidable + self._charges[min(degree, self._top)])

    def alike(self, degree: int) -> range:
        """Return the degrees around this one whose curves are within a standard error of its own, and look alike."""
        near = min(self.doubt, _UNSEEN**2 * self.unavoidable)
        with np.errstate(over="ignore", invalid="ignore"):
            is_near = (self._curves - self._curves[degree]) ** 2 @ self._weights <= near
        low = high = degree
        while low > 0 and is_near[low - 1]:
            low -= 1
        while high < self._top and is_near[high + 1]:
            high += 1
        return range(low, high + 1)

    def fit(self, degree: int) -> Fit:
        model, posterior = self._model, self._posterior
        if not self.projected[degree]:
            fit = least_squares(model, degree)
            return fit if fit.exact else replace(fit, posterior=posterior)
        ladder, rows = self._projections, model.ladder(0)
        curve = ladder.curve(degree)._replace(offset=ladder.offset + posterior.offset)
        blocks = rows.whitened(lambda part: (rows.y[part] - curve.offset - curve.deviation(rows.x[part]))[None])
        scores = Candidates.of(model, 0)._replace(
            rss=np.array([model.rss(0)[0], sum(float(block[0] @ block[0]) for block in blocks)]),
            loo_mse=partial(np.full, 1, np.nan),
            effective=model.counts.coefficients(np.array([0.0, degree])),
        )
        fit = Fit(model, curve, None, scores, posterior=posterior)
        doubt = (ladder.orthonormal(self._x, degree) * self._weights) @ posterior.at(self._x)[1]
        return replace(fit, root=ladder.inverse[: degree + 1, : degree + 1] @ doubt / (fit.row_noise or 1.0))
