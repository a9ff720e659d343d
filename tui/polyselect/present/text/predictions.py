"""Write estimates in words, and as the cells of a table."""

import math

from polyselect.core.models.estimates import Area, Peak, Slope, SolvedSample
from polyselect.core.models.fit import Fit
from polyselect.core.models.intervals import Interval, Prediction, Solution
from polyselect.present.text.fit_summary import level_text, statistic
from polyselect.present.text.numbers import NONE, x_text, y_text
from polyselect.present.text.spans import Line, labelled, line_of

Cells = dict[str, str]  # by heading


def prediction_lines(fit: Fit, prediction: Prediction) -> list[Line]:
    start = f"At x = {x_text(prediction.x, fit.samples)}"
    if prediction.y is None:
        return [line_of(f"{start}, y is too large to compute", "warning")]
    lines = [_flagged(f"{start}: y = {y_text(prediction.y, fit.samples)}", prediction.extrapolation)]
    bands = {"confidence (the curve)": prediction.confidence, "prediction (a new y)": prediction.prediction}
    return lines + [labelled(f"  {level_text(fit)} {name}", _y_interval(fit, band)) for name, band in bands.items()]


def prediction_cells(fit: Fit, prediction: Prediction) -> Cells:
    return {
        "x": x_text(prediction.x, fit.samples),
        "y": NONE if prediction.y is None else y_text(prediction.y, fit.samples),
        f"{level_text(fit)} confidence": _y_interval(fit, prediction.confidence),
        f"{level_text(fit)} prediction": _y_interval(fit, prediction.prediction),
        "": _outside(prediction.extrapolation),
    }


def solution_lines(fit: Fit, y: float, solutions: list[Solution], readings: float) -> list[Line]:
    target = f"y = {y:.15g}"
    if not solutions:
        return [line_of(f"The curve never reaches {target}", "warning")]
    source = {1: "from one new y", math.inf: "for an exact y"}.get(readings, f"from the mean of {readings:g} readings")
    lines = [line_of(f"{target} has {len(solutions)} solutions:", "warning")] if len(solutions) > 1 else []
    for solution in solutions:
        lines.append(_flagged(f"For {target}: x = {x_text(solution.x, fit.samples)}", solution.extrapolation))
        lines.append(labelled(f"  {level_text(fit)} interval ({source})", _x_interval(fit, solution.interval)))
    return lines


def solution_cells(fit: Fit, y: float, solution: Solution | SolvedSample | None) -> Cells:
    cells = {"y": f"{y:.15g}", "x": "never reached", f"{level_text(fit)} interval": "", "": ""}
    if solution and solution.x is not None:
        cells["x"] = x_text(solution.x, fit.samples)
        cells[f"{level_text(fit)} interval"] = _x_interval(fit, solution.interval)
        cells[""] = _outside(solution.extrapolation)
    return cells


def sample_cells(fit: Fit, sample: SolvedSample) -> Cells:
    cells = {"sample": sample.id, "readings": str(sample.readings), **solution_cells(fit, 0, sample)}
    if sample.y is None:
        return cells | {"y": NONE, "x": NONE, f"{level_text(fit)} interval": sample.reason or ""}
    if sample.others:
        cells[""] = f"or {', '.join(x_text(x, fit.samples) for x in sample.others)}"
    if sample.reason:
        cells[""] = f"{cells['']} {sample.reason}".lstrip()
    return cells | {"y": y_text(sample.y, fit.samples)}


def slope_lines(fit: Fit, slope: Slope) -> list[Line]:
    per = f" per {slope.per}" if slope.per else ""
    value = _flagged(f"At x = {x_text(slope.x, fit.samples)}: slope = {_number(slope.slope)}{per}", slope.extrapolation)
    return [value, labelled(f"  {level_text(fit)} interval", _interval(fit, slope.interval))]


def slope_cells(fit: Fit, slope: Slope) -> Cells:
    return {
        "x": x_text(slope.x, fit.samples),
        f"slope per {slope.per}" if slope.per else "slope": _number(slope.slope),
        f"{level_text(fit)} interval": _interval(fit, slope.interval),
        "": _outside(slope.extrapolation),
    }


def area_lines(fit: Fit, area: Area) -> list[Line]:
    ends = f"From x = {x_text(area.start, fit.samples)} to {x_text(area.to, fit.samples)}"
    unit = f" (y × {area.times}s)" if area.times else ""
    value = _flagged(f"{ends}: area = {_number(area.area)}{unit}", area.extrapolation)
    return [value, labelled(f"  {level_text(fit)} interval", _interval(fit, area.interval))]


def area_cells(fit: Fit, area: Area) -> Cells:
    return {
        "from": x_text(area.start, fit.samples),
        "to": x_text(area.to, fit.samples),
        f"area, y × {area.times}s" if area.times else "area": _number(area.area),
        f"{level_text(fit)} interval": _interval(fit, area.interval),
        "": _outside(area.extrapolation),
    }


def peak_lines(fit: Fit, peak: Peak | None) -> list[Line]:
    if peak is None:
        return [line_of("The curve has no peak or trough within the data", "warning")]
    x, y = x_text(peak.x, fit.samples), NONE if peak.y is None else y_text(peak.y, fit.samples)
    return [
        [*line_of(f"A {peak.kind} at x = {x}: y = {y}"), *line_of(f"  {_doubt(fit, peak)}".rstrip(), "warning")],
        labelled(f"  {level_text(fit)} interval of x", _x_interval(fit, peak.interval)),
        labelled(f"  {level_text(fit)} interval of y", _y_interval(fit, peak.y_interval)),
    ]


def peak_cells(fit: Fit, peak: Peak | None) -> Cells:
    cells = {"kind": "none", "x": "", f"{level_text(fit)} interval": "", "y": "", "": ""}
    if peak is None:
        return cells
    y = NONE if peak.y is None else y_text(peak.y, fit.samples)
    texts = peak.kind, x_text(peak.x, fit.samples), _x_interval(fit, peak.interval), y, _doubt(fit, peak)
    return dict(zip(cells, texts, strict=True))


def _doubt(fit: Fit, peak: Peak) -> str:
    low, high = (fit.samples.own("x", end) for end in fit.samples.x_range)
    if peak.interval and not all(end is not None and low <= end <= high for end in peak.interval):
        return "UNSURE: it may not turn within the data"
    return ""


def _number(value: float | None) -> str:
    return "too large to compute" if value is None else f"{value:.6g}"


def _interval(fit: Fit, interval: Interval | None) -> str:
    return " to ".join(map(_number, interval)) if interval else _no_band(fit)


def _y_interval(fit: Fit, interval: Interval | None) -> str:
    if not interval:
        return _no_band(fit)
    return " to ".join(y_text(end, fit.samples) for end in interval if end is not None)


def _x_interval(fit: Fit, interval: Interval | None) -> str:
    if interval is None:
        return _no_band(fit)
    return " to ".join("unbounded" if end is None else x_text(end, fit.samples) for end in interval)


def _no_band(fit: Fit) -> str:
    if fit.row_noise is None:
        return statistic(fit, "residual_sd")
    return f"undefined ({'the weights do not reach this x' if fit.samples.weight_rule else 'too large to compute'})"


def _flagged(text: str, is_outside: bool) -> Line:
    return [*line_of(text), *(line_of("  EXTRAPOLATION: outside the data", "warning") if is_outside else [])]


def _outside(is_outside: bool) -> str:
    return "outside" if is_outside else ""
