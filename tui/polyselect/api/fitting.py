"""Fitting a degree."""

from __future__ import annotations

from polyselect.core.data.samples import Data
from polyselect.core.models import fit as core
from polyselect.core.models.intervals import Prediction
from polyselect.files.tables.dates import x_value


class Fit(core.Fit):
    """A least-squares polynomial. Call it to evaluate it. A statistic that is undefined is None: see `why`."""

    def predict(self, x: float | str) -> Prediction:
        """y at `x`, with 95% intervals. Where the data's x is dates, so may `x` be."""
        return super().predict(x_value(x, self.data.labels.clock))


def fit(data: Data, degree: int) -> Fit:
    """Fit a polynomial of `degree` by least squares."""
    return Fit(data, degree)
