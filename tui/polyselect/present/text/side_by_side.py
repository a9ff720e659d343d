"""The coefficients of several fits, a column each."""

from __future__ import annotations

from polyselect.core.models.fit import Fit
from polyselect.core.numerics.arrays import Floats
from polyselect.core.selection.ridge_fit import RidgeFit
from polyselect.present.text.numbers import four_digits, short
from polyselect.present.text.spans import Line, columns, heads

_MOST_TERMS = 21


def across_degrees(fit: Fit) -> list[Line]:
    """This fit, beside some of lower degree."""
    degrees = sorted({degree for degree in (0, 1, 3, 2 * fit.degree // 3) if degree < fit.degree})
    fits = [
        Fit(fit.data, min(d, fit.data.max_degree)) if fit.ridge is None else RidgeFit(fit.data, d, fit.ridge)
        for d in degrees
    ]
    return _table({f"degree {one.degree}": (one, one.coefficients) for one in [*fits, fit]}, "x^{}")


def across_ridges(fit: Fit) -> list[Line]:
    """In the Legendre polynomials, whose coefficients are what ridge shrinks."""
    ridges = sorted({0.0, 1e-6, 1e-3, 1.0, fit.ridge or 0.1})
    fits = [RidgeFit(fit.data, fit.degree, ridge) for ridge in ridges]
    return _table({f"λ {short(one.ridge, 2)}": (one, one.legendre_coefficients) for one in fits}, "P{}")


def _table(fits: dict[str, tuple[Fit, Floats | None]], term: str) -> list[Line]:
    rows = [heads("", *fits), heads("effective", *(f"{fit.effective_parameters:.3g}" for fit, _ in fits.values()))]
    for index in range(min(_MOST_TERMS, 1 + max(fit.degree for fit, _ in fits.values()))):
        cells = [
            "" if index > fit.degree else four_digits(None if values is None else values[index])
            for fit, values in fits.values()
        ]
        rows.append([(term.format(index), "dim"), *((cell, "text") for cell in cells)])
    return columns(rows, 3)
