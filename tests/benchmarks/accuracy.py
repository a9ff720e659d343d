"""Errors against 600-digit arithmetic and NIST's certified values, beside numpy's."""

import json
import warnings

import numpy as np

import polyselect as ps
from tests.benchmarks.measuring import row
from tests.references import DATA, PUBLIC, columns


def worst(values, right):
    right = np.array(right, float)
    return np.abs(np.array(values) / right - 1).max() if right.all() else np.abs(values).max()


def run(folder):
    warnings.simplefilter("ignore")
    row("Worst over all cases", "polyselect", "`numpy.polyfit`", heading=True)
    errors = []
    for path in (DATA / "hard").glob("*.csv"):
        (x, y), right = columns(path), json.loads(path.with_suffix(".json").read_text())["rss"]
        ours = [ps.fit(ps.Data(x, y), degree).rss for degree in range(len(right))]
        theirs = [np.sum((np.polyval(np.polyfit(x, y, degree), x) - y) ** 2) for degree in range(21)]
        errors.append([worst(ours, right), worst(theirs, right[:21])])
    row("Relative error of RSS, hard designs", *(f"{error:.0e}" for error in np.max(errors, axis=0)))
    if not PUBLIC.is_dir():
        return
    errors = []
    for name, certified in json.loads((PUBLIC / "nist" / "certified.json").read_text()).items():
        y, x = columns(PUBLIC / "nist" / f"{name}.dat", 60, None)
        fit, theirs = ps.fit(ps.Data(x, y), certified["degree"]), np.polyfit(x, y, certified["degree"])[::-1]
        pairs = (fit.coefficients, "coef"), (theirs, "coef"), (fit.standard_errors, "se")
        errors.append([worst(values, certified[key]) for values, key in pairs])
    digits = [f"{-np.log10(error):.1f}" for error in np.max(errors, axis=0)]
    row("Correct digits in a coefficient, NIST", *digits[:2])
    row("Correct digits in a standard error, NIST", digits[2], "")
