"""Three ways to simulate selection. Each criterion gets the fastest that is right for it."""

import math
from abc import abstractmethod
from collections.abc import Iterable

import numpy as np

from polyselect.core.analysis.criteria import Criterion, Needs
from polyselect.core.analysis.request import Request
from polyselect.core.analysis.selection import Selection, select
from polyselect.core.checks import InputError
from polyselect.core.data.recipe import PLAIN, Recipe
from polyselect.core.data.samples import Samples
from polyselect.core.data.truths import Truth
from polyselect.core.models.candidates import Candidates
from polyselect.core.models.model import Counts, Model
from polyselect.core.models.prediction_error import fresh_errors
from polyselect.core.numerics.arrays import Floats
from polyselect.core.numerics.ladder import Ladder, left_out_squares
from polyselect.core.simulation.designs import Designs
from polyselect.core.simulation.experiments import Choices, Setup, Simulator

MAX_BASIS = 25_000_000  # numbers in the basis of one experiment
SLOW_REPEATS = 400  # for the criteria that take one data set at a time
_FEWEST = 5
# Many random x hardly differ from one draw to the next. Sharing a draw so adds under 0.1 points to a rate's error.
_ROWS_FOR_EACH_REUSE = 500
_ROUNDING = 1e-24
_BATCH = 120_000  # numbers in the basis of one batch: it stays in the cache


def simulators(setup: Setup, criteria: Iterable[Criterion], scored: bool = False) -> list[Simulator]:
    """Share the criteria among the simulators that suit them. With `scored`, each simulator gives error ratios."""
    has_shortcut = not scored and setup.noise_kind == PLAIN and all(truth.degree is not None for truth in setup.truths)
    groups: dict[type[Simulator], list[Criterion]] = {}
    for criterion in criteria:
        if criterion.needs is Needs.ROWS:
            groups.setdefault(OneByOne, []).append(criterion)
        else:
            groups.setdefault(Shortcut if has_shortcut else Sampled, []).append(criterion)
    return [kind(setup, members) for kind, members in groups.items()]


def scoring_repeats(n: int) -> int:
    """Return how many extra experiments can be afforded for error ratios, which the shortcut does not give."""
    return min(4000, 1_000_000 // n) if n <= 50_000 else 0


def _affordable(setup: Setup) -> int:
    """Return how many experiments take a few seconds, when every sample is drawn and fitted."""
    return max(_FEWEST, 130_000_000 // (setup.n * (setup.depth + 1)))


def _batch_for(n: int, degree: int) -> int:
    if n * (degree + 1) > MAX_BASIS:
        raise InputError(f"n = {n:,} is too large to study up to degree {degree}: lower one of them")
    return max(1, min(2000, _BATCH // (n * (degree + 1))))


def _sums_of_squares(z: Floats, unexplained: Floats) -> Floats:
    """Return the RSS of each degree, given the orthonormal coefficients and the RSS of the top degree."""
    rss = np.empty_like(z)
    rss[-1] = unexplained
    np.square(z[1:], out=rss[:-1])
    for degree in range(len(z) - 2, -1, -1):
        rss[degree] += rss[degree + 1]
    return rss


def _split(q: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Return the coefficients of each row of `values` on the polynomials `q`, and the residuals."""
    z = np.einsum("jbi,bi->jb", q, values)
    return z, values - np.einsum("jbi,jb->bi", q, z)


class _Batched(Simulator):
    @abstractmethod
    def _candidates(self, truth: Truth, noise: float) -> Candidates: ...

    def _errors(self, truth: Truth, noise: float) -> Floats | None:
        """Return the test error by degree and experiment, or None if no curves are fitted."""
        return None

    def answers(self, truth: Truth, noise: float) -> dict[str, Choices]:
        n, rules = self.setup.n, self.setup.rules
        candidates = self._candidates(truth, noise)
        errors = self._errors(truth, noise) if self.wants_ratios else None
        outcomes = {}
        for criterion in self.criteria:
            if rules.exact(n, noise, truth):
                answers = np.full(candidates.rss.shape[1], truth.degree)
            else:
                tried = candidates.up_to(rules.highest(criterion, n, noise, truth))
                answers = criterion.answers(criterion.scores(tried), rules.search)
            ratios = None if errors is None else _ratios(errors[answers, np.arange(len(answers))], errors.min(axis=0))
            outcomes[criterion.key] = Choices(answers, ratios)
        return outcomes


def _ratios(errors: Floats, best: Floats) -> Floats:
    """Where there is no noise, errors that are only rounding count as equal."""
    return np.asarray(np.maximum(errors, _ROUNDING) / np.maximum(best, _ROUNDING))


class Shortcut(_Batched):
    """The shortcut draws coefficients in place of samples, which is right for plain noise on a polynomial.

    The fitted orthonormal coefficients are then the truth's plus independent noise, and what no tried degree explains
    is one χ² draw. That is the same distribution as generating and fitting, at a cost that hardly grows with n.
    """

    def __init__(self, setup: Setup, criteria: list[Criterion]) -> None:
        super().__init__(setup, criteria)
        self._needs_residuals = any(criterion.needs is Needs.RESIDUALS for criterion in criteria)
        self._degree = setup.depth if self._needs_residuals else min(setup.true_degree, setup.n - 1)
        self._coefficients, self._tails, self._directions = map(setup.stream, (1, 2, 3))
        self._signals: dict[Truth, Floats] = {}
        self._reuse = 1  # experiments for each draw of x
        if self._needs_residuals:
            self.batch, self.affordable = _batch_for(setup.n, self._degree), _affordable(setup)
        elif setup.x_varies:
            if setup.n > 2 * _ROWS_FOR_EACH_REUSE:
                self._reuse = min(2000, setup.n // _ROWS_FOR_EACH_REUSE)
            self.batch = _batch_for(setup.n, self._degree) * self._reuse
        else:
            self.batch = min(4000, _BATCH // (setup.depth + 1))

    def advance(self, count: int) -> None:
        n, depth = self.setup.n, self.setup.depth
        if self.setup.x_varies or not self._signals:
            self._fit_truths(self._next_x(math.ceil(count / self._reuse)))
        if self._reuse > 1:
            self._signals = {truth: z.repeat(self._reuse, axis=1)[:, :count] for truth, z in self._signals.items()}
        freedom = n - depth - 1
        self._z = np.ascontiguousarray(self._coefficients.standard_normal((count, depth + 1)).T)
        self._tail = self._tails.chisquare(freedom, count) if freedom else np.zeros(count)
        if self._needs_residuals:
            self._q = np.broadcast_to(self._polynomials, (depth + 1, count, n))
            self._rest = np.zeros((count, n))
            if freedom:
                _, rest = _split(self._q, self._directions.standard_normal((count, n)))
                self._rest = rest * np.sqrt(self._tail / np.einsum("bi,bi->b", rest, rest))[:, None]

    def _fit_truths(self, x: Floats) -> None:
        if not (isinstance(self.setup.design, str) or self._needs_residuals):  # in blocks, since it may be very long
            for truth in self.setup.truths:
                ladder = Ladder(x[0], truth(x[0]), self._degree, refine=False)
                ladder.z[0] += ladder.offset * ladder.triangle[0, 0]
                self._signals[truth] = ladder.z[:, None]
            return
        designs = Designs(x, self._degree)
        self._signals = {truth: designs.project(truth(x)) for truth in self.setup.truths}
        if self._needs_residuals:
            self._polynomials = designs.orthonormal()

    def _candidates(self, truth: Truth, noise: float) -> Candidates:
        n = self.setup.n
        z = self._z * noise
        signal = self._signals[truth][: (truth.degree or 0) + 1]
        z[: len(signal)] += signal
        rss = _sums_of_squares(z, self._tail * noise**2)
        return Candidates(
            Counts(n, n),
            rss,
            self.setup.rules.stated(noise),
            lambda: left_out_squares(self._q, z, self._rest * noise) / n,
        )


class Sampled(_Batched):
    """Every sample is drawn, and a whole batch is fitted at once. That is right for any truth and noise."""

    def __init__(self, setup: Setup, criteria: list[Criterion]) -> None:
        super().__init__(setup, criteria)
        self._noise_stream = setup.stream(1)
        self._designs: Designs | None = None
        self.affordable = _affordable(setup)
        self.batch = _batch_for(setup.n, setup.depth)

    def advance(self, count: int) -> None:
        x = np.sort(self._next_x(count))
        if self.setup.x_varies or self._designs is None:
            self._designs = Designs(x, self.setup.depth)
            self._truths = {truth: self._designs.split(truth(x)) for truth in self.setup.truths}
        drawn = self.setup.noise_kind.draw(self._noise_stream, np.broadcast_to(x, (count, self.setup.n)))
        self._noise = self._designs.split(drawn)

    def _coefficients(self, truth: Truth, noise: float) -> Floats:
        return self._truths[truth][0] + noise * self._noise[0]

    def _candidates(self, truth: Truth, noise: float) -> Candidates:
        n = self.setup.n
        z = self._coefficients(truth, noise)
        residuals = self._truths[truth][1] + noise * self._noise[1]
        unexplained = np.einsum("bi,bi->b", residuals, residuals) if n > len(z) else np.zeros(len(residuals))

        def loo_mse() -> Floats:
            assert self._designs
            return left_out_squares(np.broadcast_to(self._designs.orthonormal(), (*z.shape, n)), z, residuals) / n

        return Candidates(Counts(n, n), _sums_of_squares(z, unexplained), self.setup.rules.stated(noise), loo_mse)

    def _errors(self, truth: Truth, noise: float) -> Floats:
        assert self._designs
        return (
            self._designs.errors(self._coefficients(truth, noise), truth) + noise**2 * self.setup.noise_kind.mean_square
        )


class OneByOne(Simulator):
    """Each data set goes through `select`, for the criteria that need the rows themselves."""

    def __init__(self, setup: Setup, criteria: list[Criterion]) -> None:
        super().__init__(setup, criteria)
        self._noise_stream = setup.stream(1)
        self.batch = min(2, _batch_for(setup.n, setup.depth))
        self.affordable = max(_FEWEST, min(SLOW_REPEATS, 2_000_000 // setup.n))

    def advance(self, count: int) -> None:
        self._x = np.broadcast_to(np.sort(self._next_x(count)), (count, self.setup.n))
        self._noise = self.setup.noise_kind.draw(self._noise_stream, self._x)

    def answers(self, truth: Truth, noise: float) -> dict[str, Choices]:
        setup, rules = self.setup, self.setup.rules
        recipe = Recipe(truth, noise, setup.n, noise_kind=setup.noise_kind.key)
        drawn = zip(self._x, truth(self._x) + noise * self._noise, strict=True)
        models = [Model(Samples(x, y, noise=rules.stated(noise), recipe=recipe)) for x, y in drawn]
        plain = {model: fresh_errors(model, min(setup.depth, model.counts.max_degree)) for model in models}
        best = np.array([np.fmin.reduce(errors) for errors in plain.values()])

        def error_of(chosen: Selection) -> float:
            errors = plain.get(chosen.model, ())
            if chosen.degree >= len(errors):
                errors = fresh_errors(chosen.model, chosen.degree)
            return float(errors[chosen.degree])

        outcomes = {}
        for criterion in self.criteria:
            request = Request(criterion=criterion.key, search=rules.search, max_degree=rules.max_degree)
            chosen = [select(model, request) for model in models]
            ratios = _ratios(np.array([error_of(one) for one in chosen]), best)
            outcomes[criterion.key] = Choices(np.array([one.degree for one in chosen]), ratios)
        return outcomes
