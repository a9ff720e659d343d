"""Fitting a degree."""

from __future__ import annotations

from polyselect.core.advice.advising import as_assumed
from polyselect.core.data.samples import Data
from polyselect.core.models.intervals import Prediction
from polyselect.core.selection import ridge_fit
from polyselect.core.selection.choosing import select
from polyselect.core.selection.fitting import ChosenFit
from polyselect.files.tables.dates import x_value
from polyselect.present.text import verdict
from polyselect.present.text.findings import Told, told


class Fit(ChosenFit):
    """A least-squares polynomial. Call it to evaluate it. A statistic that is undefined is None: see `why`."""

    def predict(self, x: float | str) -> Prediction:
        """y at `x`, with 95% intervals. Where the data's x is dates, so may `x` be."""
        return super().predict(x_value(x, self.data.labels.clock))

    @property
    def findings(self) -> tuple[Told, ...]:
        return told(self.found, self.data)

    @property
    def notes(self) -> tuple[str, ...]:
        return verdict.notes(self)

    @property
    def clarity(self) -> str | None:
        """None if the degree was named."""
        return verdict.clarity(self.selection) if self.selection else None


class RidgeFit(ridge_fit.RidgeFit, Fit):
    """The same, with a penalty on its coefficients: see `ridge` and `effective_parameters`."""


def fit(data: Data, degree: int | None = None, *, assume: str | None = None, ridge: float | str | None = None) -> Fit:
    """Fit a polynomial by least squares. With no `degree`, `select` chooses it. `ridge` is λ, or "auto"."""
    data = data.assuming(assume)
    if ridge is None:
        return Fit(data, select(data) if degree is None else degree)
    if degree is None:
        selection = select(data)
        return RidgeFit(selection.fitted, selection.degree, ridge)
    return RidgeFit(as_assumed(data), degree, ridge)
