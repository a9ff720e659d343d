"""A data set: samples as they were read, with what was asked when they were loaded or saved."""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any

lazy from numpy.typing import ArrayLike

from polyselect.core.analysis.analysis import model_of
from polyselect.core.analysis.request import OF_DATA, Request
from polyselect.core.checks import InputError
from polyselect.core.data.labels import Labels
from polyselect.core.data.samples import Samples
from polyselect.core.models.model import Model
from polyselect.core.numerics.arrays import Floats


class Data:
    """Samples of y against x. A row with a missing value is left out, and x may be dates or durations.

    `noise` is the known standard deviation of y, `sigma` is one for each row, and `weights` are relative.

    >>> ps.Data([1, 2, 3], [2.1, 3.9, 6.0], noise=0.1).n
    3
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        noise: float | str | None = None,
        sigma: ArrayLike | None = None,
        weights: ArrayLike | str | None = None,
    ) -> None:
        self.original = Samples(x, y, noise=noise, sigma=sigma, weights=weights)
        self.original.check_weights()
        self.request = Request()

    @classmethod
    def of(cls, original: Samples, request: Request = Request()) -> Data:  # noqa: B008 - immutable
        data = cls.__new__(cls)
        data.original, data.request = original, request
        return data

    @classmethod
    def behind(cls, original: Samples, request: Request) -> Data:
        """Return the data set that a request is about, without what it asks of a fit."""
        return cls.of(original, request.only(*OF_DATA))

    def asking(self, options: Mapping[str, Any]) -> Data:
        """Return the data set with a user's options applied. Those that the samples rule out are refused at once."""
        data = Data.of(self.original, self.request.updated(options))
        if not data.original.is_split:  # what rules out one group must not stop the rest
            data.model = model_of(data.original, data.request)
        return data

    @cached_property
    def model(self) -> Model:
        return model_of(self.original, self.request)

    @property
    def samples(self) -> Samples:
        """These samples are the ones that are fitted, after the request has chosen rows and taken logarithms."""
        return self.model.samples

    def __repr__(self) -> str:
        return f"<Data: {self.n} samples of {self.labels.y} against {self.labels.x}>"

    def __len__(self) -> int:
        return self.n

    def with_noise(self, noise: float | str | None) -> Data:
        """Return the same samples, to be scored with this known noise, or with None an estimated one."""
        if noise is None:
            return self.asking({"estimate_noise": True})
        return Data.of(self.original.with_noise(noise), self.request.changed(estimate_noise=False))

    @property
    def x(self) -> Floats:
        return self.samples.x

    @property
    def y(self) -> Floats:
        return self.samples.y

    @property
    def n(self) -> int:
        return self.samples.n

    @property
    def noise(self) -> float | None:
        return self.samples.noise

    @property
    def sigma(self) -> Floats | None:
        return self.samples.sigma

    @property
    def weights(self) -> Floats | None:
        return self.samples.weights

    @property
    def labels(self) -> Labels:
        return self.samples.labels

    @property
    def true_degree(self) -> int | None:
        return self.samples.true_degree


def require_data(value: object) -> Data:
    """Check the first argument of a public function."""
    if isinstance(value, Data):
        return value
    fix = "ps.Data(x, y)"
    if hasattr(value, "columns"):
        fix = 'ps.load(table, x="COLUMN", y="COLUMN")'
    elif isinstance(value, str | os.PathLike):
        fix = f"ps.load({os.fspath(value)!r})"
    elif isinstance(getattr(value, "data", None), Data):
        fix = "its .data"
    raise InputError(f"this takes a data set, not a {type(value).__name__}: pass {fix}")
