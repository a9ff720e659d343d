"""Polynomial model selection.

>>> import polyselect as ps
>>> data = ps.generate([(0, 0.2), (0.3, 0), (1, 1)], noise=0.1, n=35, seed=1)
>>> ps.select(data, criterion="bic").degree
2
"""

# Names load on first use: the commands choose the BLAS thread count before numpy is imported.
lazy from polyselect.api.analyses import compare, describe, fit, report, select
lazy from polyselect.api.data_sets import load
lazy from polyselect.api.estimator import PolynomialRegressor as PolynomialRegressor
lazy from polyselect.api.groups import fit_groups
lazy from polyselect.api.simulations import generate, learning_curve, odds, repeats, study
lazy from polyselect.core.analysis.data import Data
lazy from polyselect.core.checks import InputError
lazy from polyselect.files.exports import save
lazy from polyselect.present.text.equations import equation

__version__ = "0.3.1"
# PolynomialRegressor is left out, or importing * would need scikit-learn.
__all__ = [
    "Data",
    "InputError",
    "compare",
    "describe",
    "equation",
    "fit",
    "fit_groups",
    "generate",
    "learning_curve",
    "load",
    "odds",
    "repeats",
    "report",
    "save",
    "select",
    "study",
]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
