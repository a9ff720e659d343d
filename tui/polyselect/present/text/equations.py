"""The fit as a formula that reproduces it: in plain powers where they are accurate enough, otherwise rescaled."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from polyselect.core.checks import InputError, one_of
from polyselect.core.data.clock import DAY
from polyselect.core.models.fit import Fit
from polyselect.present.text.numbers import exact, round_numbers
from polyselect.present.text.spans import Line, said

LANGUAGES = {
    "text": "plain text",
    "python": "Python",
    "r": "R",
    "matlab": "MATLAB",
    "spreadsheet": "spreadsheet formula",
    "latex": "LaTeX",
}
ENDINGS = {"python": ".py", "r": ".R", "matlab": ".m", "latex": ".tex"}
_KEPT_DIGITS = 1e-14  # spreadsheets read 15 digits of each number
_TOLERANCE = 1e-9  # of the range of y
_SPREADSHEET_LIMIT = 8192
_SERIAL_1970 = 25569  # a spreadsheet's day number for 1970-01-01


class _Series(NamedTuple):
    """In powers of u = (x - centre) / scale."""

    coefficients: list[float]
    centre: float
    scale: float

    @property
    def with_a_slope(self) -> list[float]:
        """A constant gets a slope of 0, so that an array of x gives an array."""
        return self.coefficients if len(self.coefficients) > 1 else [*self.coefficients, 0.0]

    def u(self, x: str) -> str | None:
        return None if (self.centre, self.scale) == (0, 1) else f"{_shifted(x, self.centre)}/{exact(self.scale)}"


class _Product(NamedTuple):
    """The Newton form, for degrees at which no powers are accurate."""

    coefficients: list[float]
    nodes: list[float]
    scales: list[float]


def equation(fit: Fit, language: str = "text") -> str:
    """The fit in one of `LANGUAGES`. The variable is always x, or for a spreadsheet the cell A2."""
    language = one_of("the language", language, LANGUAGES)
    form = _form(fit)
    if language == "spreadsheet":
        return _spreadsheet(fit, form)
    text = _WRITERS[language](form)
    if clock := fit.data.labels.clock:
        comment = {"text": "where", "matlab": "%", "latex": "%"}.get(language, "#")
        text += f"\n{comment} x is in {clock} from 1970-01-01 00:00 UTC"
    return text


def equation_lines(fit: Fit) -> list[Line]:
    return [said(line, "fit") for line in equation(fit).split("\n")]


def _tolerance(fit: Fit) -> float:
    y = fit.data.y
    return max(_TOLERANCE * float(y.max() - y.min()), 4 * _KEPT_DIGITS * float(np.abs(y).max()))


def _form(fit: Fit) -> _Series | _Product:
    low, high = fit.data.x_range
    half = (high - low) / 2 or 1.0
    middle, reach = (next(round_numbers(value, half / 5)) for value in (low + half, half))
    for centre, scale in ((0.0, 1.0), (middle, reach)):
        coefficients = fit.powers.coefficients(centre, scale)
        if coefficients is not None:
            with np.errstate(all="ignore"):
                terms = np.abs(coefficients) * (max(centre - low, high - centre) / scale) ** np.arange(fit.degree + 1.0)
                if terms.sum() * _KEPT_DIGITS <= _tolerance(fit):
                    return _Series(coefficients.tolist(), centre, scale)
    nodes, scales = (values[: fit.degree].tolist() for values in fit.ladder.basis)
    return _Product([float(value) for value in fit.powers.newton], nodes, scales)


def _shifted(x: str, centre: float) -> str:
    return f"({x} {'+' if centre < 0 else '-'} {exact(abs(centre))})"


def _sum(coefficients: list[float], power: Callable[[int], str]) -> str:
    terms = (f" {'-' if c < 0 else '+'} {exact(abs(c))}{power(k)}" for k, c in enumerate(coefficients) if k)
    return exact(coefficients[0]) + "".join(terms)


def _powers(variable: str) -> Callable[[int], str]:
    return lambda k: f"*{variable}^{k}" if k > 1 else f"*{variable}"


def _nested(coefficients: list[float], factors: list[str]) -> str:
    opened = "".join(f"{c!r} + {factor}(" for c, factor in zip(coefficients, factors, strict=False))
    return opened + repr(coefficients[-1]) + ")" * len(factors)


def _nested_product(form: _Product, x: str, times: str = "*") -> str:
    pairs = zip(form.nodes, form.scales, strict=True)
    return _nested(form.coefficients, [f"{_shifted(x, node)}{times}({scale!r}){times}" for node, scale in pairs])


def _listed(values: list[float]) -> str:
    return ", ".join(map(repr, values))


def _text(form: _Series | _Product) -> str:
    if isinstance(form, _Product):
        return f"y = {_nested_product(form, 'x')}"
    u = form.u("x")
    return f"y = {_sum(form.coefficients, _powers('u' if u else 'x'))}" + (f"\nwhere u = {u}" if u else "")


def _python(form: _Series | _Product) -> str:
    if isinstance(form, _Series):
        u = form.u("x")
        padded = form.with_a_slope
        # Nested, since powers of an array of whole numbers would overflow.
        body = _nested(padded, ["u*" if u else "x*"] * (len(padded) - 1))
        return "def f(x):\n" + (f"    u = {u}\n" if u else "") + f"    return {body}"
    c, nodes, scales = map(_listed, form)
    return (
        f"def f(x):\n    c = [{c}]\n    nodes = [{nodes}]\n    scales = [{scales}]\n    y = c[-1]\n"
        "    for j in reversed(range(len(nodes))):\n        y = c[j] + y * scales[j] * (x - nodes[j])\n    return y"
    )


def _r(form: _Series | _Product) -> str:
    if isinstance(form, _Series):
        u = form.u("x")
        body = _sum(form.with_a_slope, _powers("u" if u else "x"))
        return "f <- function(x) {\n" + (f"  u <- {u}\n" if u else "") + f"  {body}\n}}"
    c, nodes, scales = (_listed(values).replace(", ", ",\n    ") for values in form)
    return (
        f"f <- function(x) {{\n  a <- c({c})\n  nodes <- c({nodes})\n  scales <- c({scales})\n  y <- a[length(a)]\n"
        "  for (j in rev(seq_along(nodes))) y <- a[j] + y * scales[j] * (x - nodes[j])\n  y\n}"
    )


def _matlab(form: _Series | _Product) -> str:
    if isinstance(form, _Series):
        return f"f = @(x) polyval([{_listed(form.coefficients[::-1])}], {form.u('x') or 'x'});"
    c, nodes, scales = map(_listed, form)
    return f"f = @(x) arrayfun(@(t) [{c}] * cumprod([1, (t - [{nodes}]) .* [{scales}]])', x);"


def _latex(form: _Series | _Product) -> str:
    if isinstance(form, _Product):
        body = _nested_product(form, "x", r" \cdot ")
    elif form.u("x"):
        body = _sum(form.coefficients, lambda k: rf"\,u^{{{k}}}" if k > 1 else r"\,u")
        body += rf", \quad u = \frac{{{_shifted('x', form.centre)[1:-1]}}}{{{exact(form.scale)}}}"
    else:
        body = _sum(form.coefficients, lambda k: rf"\,x^{{{k}}}" if k > 1 else r"\,x")
    return "y = " + re.sub(r"(?<=\d)e([+-]\d+)", lambda match: rf" \times 10^{{{int(match[1])}}}", body)


def _spreadsheet(fit: Fit, form: _Series | _Product) -> str:
    x = {"": "A2", "days": f"(A2-{_SERIAL_1970})", "seconds": f"((A2-{_SERIAL_1970})*{DAY})"}[fit.data.labels.clock]
    if isinstance(form, _Series):
        formula = _sum(form.coefficients, _powers(f"({u})" if (u := form.u(x)) else x))
    else:
        formula = _nested_product(form, x)
        sample = fit.data.x[:: math.ceil(fit.n / 1000)]
        kept = fit.ladder.basis._replace(nodes=np.array([float(f"{node:.15g}") for node in form.nodes]))
        error = np.abs(kept.combine(np.array(form.coefficients), sample) - fit(sample)).max()
        if len(formula) > _SPREADSHEET_LIMIT or not error <= _tolerance(fit):
            raise InputError(f"a spreadsheet cannot reproduce this fit of degree {fit.degree}: use Python, R or MATLAB")
    return "=" + formula.replace(" ", "").upper()


_WRITERS: dict[str, Callable[[_Series | _Product], str]] = {
    "text": _text,
    "python": _python,
    "r": _r,
    "matlab": _matlab,
    "latex": _latex,
}
