"""y at x, and x for y, as lines of text."""

from __future__ import annotations

from polyselect.core.models.fit import Fit
from polyselect.core.models.intervals import Interval, Prediction, Solution
from polyselect.present.text.fit_summary import statistic
from polyselect.present.text.numbers import resolved, x_text
from polyselect.present.text.spans import Line, labelled, said


def prediction_lines(fit: Fit, prediction: Prediction) -> list[Line]:
    data = fit.data
    if prediction.y is None:
        return [said(f"At x = {x_text(prediction.x, data)}, y is too large to compute", "warning")]
    scale = float(data.y.max() - data.y.min())
    lines = [[(f"At x = {x_text(prediction.x, data)}: y = {resolved(prediction.y, scale)}", "text")]]
    lines[0] += _extrapolation(prediction.extrapolation)
    bands = {"confidence (the curve)": prediction.confidence, "prediction (a new y)": prediction.prediction}
    for name, interval in bands.items():
        ends = " to ".join(resolved(end, scale) for end in interval if end is not None) if interval else _no_band(fit)
        lines.append(labelled(f"  95% {name}", ends))
    return lines


def solution_lines(fit: Fit, y: float, solutions: list[Solution]) -> list[Line]:
    target = f"y = {y:.15g}"
    if not solutions:
        return [said(f"The curve never reaches {target}", "warning")]
    lines = [said(f"{target} has {len(solutions)} solutions:", "warning")] if len(solutions) > 1 else []
    for solution in solutions:
        lines.append(
            [(f"For {target}: x = {x_text(solution.x, fit.data)}", "text"), *_extrapolation(solution.extrapolation)]
        )
        lines.append(labelled("  95% interval (from one new y)", _x_interval(fit, solution.interval)))
    return lines


def _x_interval(fit: Fit, interval: Interval | None) -> str:
    if interval is None:
        return _no_band(fit)
    return " to ".join("unbounded" if end is None else x_text(end, fit.data) for end in interval)


def _no_band(fit: Fit) -> str:
    if fit.noise is None:
        return statistic(fit, "residual_sd")
    return f"undefined ({'the weights do not reach this x' if fit.data.weight_rule else 'too large to compute'})"


def _extrapolation(outside: bool) -> Line:
    return said("  EXTRAPOLATION: outside the data", "warning") if outside else []
