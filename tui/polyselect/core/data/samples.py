"""Samples, with what is known about their noise and origin."""

import copy
from dataclasses import replace
from functools import cached_property
from typing import Any
lazy from hashlib import sha256

import numpy as np
lazy from numpy.typing import ArrayLike

from polyselect.core.checks import LARGEST, SMALLEST, InputError, noise_level
from polyselect.core.data.columns import checked
from polyselect.core.data.groups import Groups
from polyselect.core.data.labels import Labels
from polyselect.core.data.recipe import Recipe
from polyselect.core.numerics.arrays import Bools, Floats, Ints

WEIGHT_RULES = {"1/x": 1, "1/x2": 2}  # the power of x
_MOST_NAMED = 8  # rows that an error message lists; more are only counted
_SIGMA_STANDS_ALONE = "sigma gives each point's noise, so it cannot be combined with noise or weights"


class Samples:
    """Samples of y against x, with the noise or the weights that were stated for them. `ps.Data` has the details."""

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        noise: float | str | None = None,
        sigma: ArrayLike | None = None,
        weights: ArrayLike | str | None = None,
        recipe: Recipe | None = None,
        labels: Labels = Labels(),  # noqa: B008 - immutable
        numbers: Ints | None = None,
        groups: Groups | None = None,
    ) -> None:
        if sigma is not None and (noise is not None or weights is not None):
            raise InputError(_SIGMA_STANDS_ALONE)
        self.weight_rule = weights if isinstance(weights, str) else None
        more = {"sigma": sigma, "weights": None if self.weight_rule else weights}
        given = {"x": x, "y": y} | {name: column for name, column in more.items() if column is not None}
        columns, labels, numbers, kept = checked(given, labels, numbers)
        self.groups = groups if groups is None or kept.all() else groups.subset(kept)
        self.x, self.y, self.sigma = columns["x"], columns["y"], columns.get("sigma")
        self.n = len(self.x)
        self.weights = self._weights_by_rule(weights) if isinstance(weights, str) else columns.get("weights")
        self.noise = None if noise is None else noise_level(noise)
        if sigma is not None:
            self.noise = 1.0  # in units of each sample's own
        self.recipe, self.labels = recipe, labels
        self.numbers = numbers  # of the rows in their table, if some were left out
        self.last_number = self.number_of(self.n - 1)  # in the whole table, even if these are one group of it
        self.is_one_group = False
        self.whole_source: tuple[str, ...] = ()  # of one group: the words that read all the groups
        spread = self.y_span
        if self.root_weights is not None:
            spread *= float(np.fmax.reduce(self.root_weights, initial=0))
        if spread and not SMALLEST <= spread <= 2 * LARGEST:
            raise InputError(f"y varies by {spread:.3g}, too extreme to square: change its units")

    def __repr__(self) -> str:
        return f"<Samples: {self.n} samples of {self.labels.y} against {self.labels.x}>"

    def __len__(self) -> int:
        return self.n

    def with_noise(self, noise: float | str | None) -> Samples:
        """Return the same samples, to be scored with this known noise, or with None an estimated one."""
        if noise is not None and self.sigma is not None:
            raise InputError(_SIGMA_STANDS_ALONE)
        other = copy.copy(self)
        other.noise = None if noise is None else noise_level(noise)
        return other

    def with_x(self, x: Floats) -> Samples:
        """Return the same rows at other values of x, which are in the same order."""
        other = Samples(x, self.y, sigma=self.sigma, weights=self.weights)
        other.noise, other.order = self.noise, self.order
        return other

    def with_weights(self, rule: str | None) -> Samples:
        """Return the same samples with the weights of a rule, or with none, in place of any weights or sigma."""
        if self.recipe:
            raise InputError("generated data has the same noise everywhere, so it takes no weights")
        noise = self.noise if self.sigma is None else None
        return Samples(
            self.x, self.y, noise=noise, weights=rule, labels=self.labels, numbers=self.numbers, groups=self.groups
        )

    @property
    def is_split(self) -> bool:
        return bool(self.groups and self.groups.apart)

    def with_groups_apart(self, apart: bool) -> Samples:
        """Return the same samples, to be fitted group by group or pooled, and with the words that read them so."""
        assert self.groups
        source = [word for word in self.labels.source if word != "--pool"]
        if source and not apart:
            source.append("--pool")
        elif sum(word.startswith("--y=") for word in source) < 2 and source:
            source = [*(word for word in source if not word.startswith("--by=")), f"--by={self.groups.column}"]
        other = copy.copy(self)
        other.groups, other.labels = replace(self.groups, apart=apart), self.labels._replace(source=tuple(source))
        vars(other).pop("fingerprint", None)
        return other

    def group(self, place: int) -> Samples:
        """Return the samples of one group, which keep their row numbers."""
        if place not in self._group_samples:
            assert self.groups
            rows = self.groups.rows[place]
            self._group_samples[place] = one = self._ungrouped.subset(rows)
            one.labels = self.labels._replace(source=self._source_of(self.groups.names[place]))
            one.whole_source = self.labels.source
        return self._group_samples[place]

    def _source_of(self, group: str) -> tuple[str, ...]:
        """Return the words that read one group by itself."""
        assert self.groups
        source, ys = self.labels.source, [word for word in self.labels.source if word.startswith("--y=")]
        words = [word for word in source if not word.startswith("--by=") and (len(ys) < 2 or word not in ys)]
        if not source or (len(ys) > 1 and len(words) + len(ys) < len(source)):
            return ()
        return *words, f"--y={group}" if len(ys) > 1 else f"--where={self.groups.column}={group}"

    @cached_property
    def _ungrouped(self) -> Samples:
        other = copy.copy(self)
        other.is_one_group, other.whole_range = True, self.x_range
        other.groups, other.numbers = None, self.row_numbers()
        return other

    @cached_property
    def _group_samples(self) -> dict[int, Samples]:
        return {}

    def __copy__(self) -> Samples:
        other = object.__new__(Samples)
        vars(other).update(vars(self))
        for name in ("_ungrouped", "_group_samples"):  # a copy is about to differ
            vars(other).pop(name, None)
        return other

    def own(self, axis: str, values: Any) -> Any:
        """Convert values of "x" or "y" from the scale that is fitted to their own units."""
        with np.errstate(over="ignore"):
            return np.exp(values) if axis in self.labels.log else values

    def scaled(self, axis: str, values: Any) -> Any:
        """Convert values of "x" or "y" from their own units to the scale that is fitted."""
        if axis not in self.labels.log:
            return values
        if np.any(np.asarray(values) <= 0):
            raise InputError(f"the fit is to ln {axis}, so {axis} must be above 0")
        return np.log(values)

    def row_numbers(self) -> Ints:
        return np.arange(1, self.n + 1) if self.numbers is None else self.numbers

    def number_of(self, index: int) -> int:
        """Rows are numbered from 1, and one that was left out keeps its number."""
        return index + 1 if self.numbers is None else int(self.numbers[index])

    def subset(self, rows: Ints | Bools | slice, x: Floats | None = None, y: Floats | None = None) -> Samples:
        """Return some of the rows with all that is known of them. `x` and `y` replace the whole columns first."""
        numbers = self.row_numbers()[rows]
        weights: Floats | str | None = self.weight_rule
        if not self.weight_rule and self.weights is not None:
            weights = self.weights[rows]
        noise = {"noise": self.noise, "weights": weights} if self.sigma is None else {"sigma": self.sigma[rows]}
        x = self.x if x is None else x
        y = self.y if y is None else y
        other = Samples(x[rows], y[rows], **noise, recipe=self.recipe, labels=self.labels, numbers=numbers)
        other.noise, other.groups = self.noise, self.groups and self.groups.subset(rows)
        other.last_number = self.last_number
        if self.is_one_group:
            other.is_one_group, other.whole_range = True, self.whole_range
        return other

    def means(self, ratio: float) -> Samples:
        """Return a row for each distinct x, with the mean of its readings and no stated noise.

        `ratio` is the variance of a reading's own error over that of the one it shares.
        """
        starts, order = self.level_starts, self.order
        readings, y = np.diff(starts, append=self.n), self.y[order]
        weights = np.ones(self.n) if self.root_weights is None else self.root_weights[order] ** 2
        totals, first = np.add.reduceat(weights, starts), y[starts]
        means = first + np.add.reduceat(weights * (y - first.repeat(readings)), starts) / totals
        own = totals / readings * weights_of_means(readings, ratio)
        return Samples(self.x[order[starts]], means, weights=own if (own != 1).any() else None, labels=self.labels)

    def _weights_by_rule(self, rule: str) -> Floats:
        if rule not in WEIGHT_RULES:
            raise InputError(f"weights must be numbers, {' or '.join(WEIGHT_RULES)}, not {rule!r}")
        powers = self.x ** WEIGHT_RULES[rule]
        return 1 / np.where(powers < SMALLEST, np.nan, powers)

    def check_weights(self) -> None:
        """A rule may give a row no weight, so long as that row is left out before the fit."""
        if self.weight_rule and self.weights is not None and len(lacking := np.flatnonzero(np.isnan(self.weights))):
            raise InputError(f"weights {self.weight_rule} need x above 0, {self.unlike(lacking)}")

    def unlike(self, indices: Ints) -> str:
        """End a message about what these rows lack, with the way to leave them out."""
        if len(indices) > _MOST_NAMED or len(indices) == self.n:
            return f"and {len(indices):,} rows have others"
        rows = [str(self.number_of(index)) for index in indices.tolist()]
        return f"unlike row {', '.join(rows)}: leave such rows out (--exclude {','.join(rows)})"

    @property
    def true_degree(self) -> int | None:
        return self.recipe.truth.degree if self.recipe else None

    @property
    def weighting(self) -> dict[str, Floats]:
        """The weighting is the column of sigma or of weights under that name, and is empty if there is neither."""
        columns = {"sigma": self.sigma, "weights": self.weights}
        return {name: column for name, column in columns.items() if column is not None}

    @cached_property
    def root_weights(self) -> Floats | None:
        if self.sigma is not None:
            return 1 / self.sigma
        return None if self.weights is None else np.sqrt(self.weights)

    @cached_property
    def order(self) -> Ints:
        """These indices sort the rows by rising x. Rows that share an x stay as they came."""
        order = self.x.argsort()
        if self.distinct == self.n:
            return order
        # Two quick sorts take a third of the time of a stable one.
        levels = np.cumsum(self._starts_a_level, dtype=np.int64) << 32
        return np.asarray((np.sort(levels | order) & 0xFFFFFFFF).astype(np.intp))

    @cached_property
    def _starts_a_level(self) -> Bools:
        ordered = np.sort(self.x)
        return np.concatenate([[True], ordered[1:] != ordered[:-1]])

    @property
    def level_starts(self) -> Ints:
        """Each different x begins at one of these places in `order`."""
        return self._starts_a_level.nonzero()[0]

    @cached_property
    def distinct(self) -> int:
        """Rows that share an x count once."""
        return int(np.count_nonzero(self._starts_a_level))

    @cached_property
    def fingerprint(self) -> str:
        """The fingerprint is a hash of the samples, their weights and their labels, but not of the noise level."""
        source = tuple(word for word in self.labels.source if not word.startswith("--no-"))  # they change no sample
        labels = self.labels._replace(source=source)
        digest = sha256(repr((labels, self.recipe, self.weight_rule, self.sigma is None)).encode(errors="replace"))
        for column in (self.x, self.y, self.root_weights):
            digest.update(b"" if column is None else column.data)
        if groups := self.groups:
            digest.update(repr((groups.column, groups.names, groups.apart, groups.emptied)).encode(errors="replace"))
            digest.update(groups.codes.data)
        return digest.hexdigest()[:20]

    @cached_property
    def x_range(self) -> tuple[float, float]:
        return float(self.x.min()), float(self.x.max())

    @cached_property
    def whole_range(self) -> tuple[float, float]:
        """The range of x is that of all the groups, if these samples are one, so that they share their units."""
        return self.x_range

    @cached_property
    def y_span(self) -> float:
        return float(self.y.max() - self.y.min())

    def variance_factor(self, x: Floats) -> Floats:
        """Return the variance of a new measurement at `x` by the weights or sigma, in units of the noise variance."""
        if self.weight_rule:
            powers = x ** WEIGHT_RULES[self.weight_rule]
            return np.where(powers > 0, powers, np.nan)
        if self.root_weights is None:
            return np.ones_like(x)
        return np.asarray(np.interp(x, *self._spread_by_x) ** 2)

    @cached_property
    def _spread_by_x(self) -> tuple[Floats, Floats]:
        assert self.root_weights is not None
        levels, group = np.unique(self.x, return_inverse=True)
        return levels, np.bincount(group, 1 / self.root_weights) / np.bincount(group)


def weights_of_means(readings: Ints, ratio: float) -> Floats:
    """A mean of more readings has less of their own error in it, and the same shared one."""
    if readings.min() == readings.max():
        return np.ones(len(readings))
    variances = 1 + ratio / readings
    return np.asarray(variances.mean() / variances)
