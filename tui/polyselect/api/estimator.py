"""The scikit-learn estimator. Only this module needs scikit-learn."""

from __future__ import annotations

from typing import Any

import numpy as np

from polyselect.api import choosing, fitting
from polyselect.core.checks import InputError
from polyselect.core.data.samples import Data

try:
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("ps.PolynomialRegressor needs scikit-learn 1.6 or later: pip install scikit-learn") from error


class PolynomialRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A polynomial in one feature. With no `degree`, `criterion` chooses it: by default the advice.

    After `fit`, `degree_` is the degree, and `curve_` is the fit, with its intervals and findings.

    >>> cars = ps.load("cars")
    >>> ps.PolynomialRegressor().fit(cars.x[:, None], cars.y).degree_
    1
    """

    def __init__(
        self,
        degree: int | None = None,
        criterion: str | None = None,
        max_degree: int | None = None,
        assume: str | None = None,
        ridge: float | str | None = None,
    ) -> None:
        self.degree, self.criterion, self.max_degree = degree, criterion, max_degree
        self.assume, self.ridge = assume, ridge

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> PolynomialRegressor:
        """Weights are relative precisions, as in R's `lm`."""
        X, y = validate_data(self, X, y, y_numeric=True, dtype=np.float64)
        if X.shape[1] != 1:
            raise InputError(f"a polynomial here takes one feature, and X has {X.shape[1]}")
        weights = np.full(len(y), sample_weight) if np.isscalar(sample_weight) else sample_weight
        data = Data(X[:, 0], y, weights=weights).assuming(self.assume)
        if self.degree is not None:
            self.curve_ = fitting.fit(data, self.degree, ridge=self.ridge)
        else:
            selection = choosing.select(data, self.criterion, max_degree=self.max_degree)
            self.curve_ = fitting.Fit(data, selection)
            if self.ridge is not None:
                self.curve_ = fitting.RidgeFit(selection.fitted, selection.degree, self.ridge)
        self.degree_ = self.curve_.degree
        return self

    def predict(self, X: Any) -> Any:
        check_is_fitted(self)
        return self.curve_(validate_data(self, X, reset=False, dtype=np.float64)[:, 0])
