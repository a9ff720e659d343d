"""Write the fits of several groups as one table, with the verdict on them all."""

import math
from collections import Counter
from dataclasses import replace
from typing import Any

from polyselect.core.advice.findings import Finding, Kind
from polyselect.core.analysis.criteria import SIGNIFICANCE, TOLERANCE
from polyselect.core.analysis.grouped import Group, Grouped
from polyselect.core.checks import counted
from polyselect.core.models.batches import Summary
from polyselect.core.models.fit import Fit
from polyselect.core.models.noise_models import NoiseModel
from polyselect.core.progress import stage
from polyselect.present.text.fit_summary import term
from polyselect.present.text.numbers import NONE, four_digits, short
from polyselect.present.text.spans import Line, columns, cut, heads, line_of
from polyselect.present.text.trace import answer_line

_WIDEST_NAME = 30
_MOST_EXAMINED = 200  # groups at a named degree: the findings take a hundred times as long as the fits
_UNTOLD = {Kind.PROJECTED, Kind.LOGARITHM}


def groups_verdict(grouped: Grouped, in_app: bool = False) -> list[Line]:
    lines = [line_of(_choice(grouped), "title")]
    if test := grouped.same_curve:
        p = f"p = {test.p:.2g}" if test.p > 1e-300 else "p is under 1e-300"
        figures = f"F({test.numerator_df}, {test.denominator_df}) = {test.f:.5g}, {p}"
        if test.p < SIGNIFICANCE:
            lines.append(line_of(f"One curve would not do for all: {figures}."))
        else:
            lines.append(line_of(f"One curve would do for all ({'%' if in_app else '--pool'} fits it): {figures}."))
    if missed := grouped.missed:
        way = "the palette has" if in_app else "--each gives"
        problem = f"Degree {grouped.degree} is too low for {counted(len(missed), 'group')} ({_some(missed)})"
        lines.append(line_of(f"{problem}: {way} a degree for each.", "warning"))
    if failed := [group.name for group in grouped.groups if group.reason]:
        lines.append(line_of(f"{counted(len(failed), 'group')} cannot be fitted: {_some(failed)}.", "warning"))
    if stuck := [group.name for group in grouped.fitted if _is_stuck(group)]:
        lines.append(line_of(f"y is constant in {counted(len(stuck), 'group')}: {_some(stuck)}.", "warning"))
    if not _are_examined(grouped):
        lines.append(
            line_of(f"At a named degree, over {_MOST_EXAMINED} groups are not examined for outliers or misfit.")
        )
    return lines


def _some(names: list[str]) -> str:
    return ", ".join(cut(name, _WIDEST_NAME) for name in names[:3]) + (" and others" if names[3:] else "")


def _is_stuck(group: Group) -> bool:
    return group.n > 1 and figures_of(group).r_squared is None and not group.analysis.samples.y_span


def remarks_on(grouped: Grouped, with_rows: bool = False) -> list[str]:
    """Return for each group why it has no fit, or else what was found."""
    remarks = []
    for index, group in enumerate(grouped.groups):
        remark = group.reason or ("constant" if _is_stuck(group) else "")
        if not remark and _are_examined(grouped):
            with stage(index, len(grouped.groups)):
                found = [one for one in group.analysis.findings if one.kind not in _UNTOLD]
            remark = ", ".join(one.kind.value + (_rows_text(one, group) if with_rows else "") for one in found)
        remarks.append(remark)
    return remarks


def _are_examined(grouped: Grouped) -> bool:
    return bool(grouped.selections or grouped.request.tolerance) or len(grouped.groups) <= _MOST_EXAMINED


def _rows_text(finding: Finding, group: Group) -> str:
    numbers = sorted(map(group.analysis.samples.number_of, finding.rows))
    return f" (row {', '.join(map(str, numbers[:3]))}{', …' if numbers[3:] else ''})" if numbers else ""


def _choice(grouped: Grouped) -> str:
    groups = counted(len(grouped.fitted), "group")
    if not grouped.selections:
        return f"Degree {grouped.degree} is fitted to each of {groups}, by {grouped.column}."
    first = next(iter(grouped.selections.values()))
    own = Counter(selection.degree for selection in grouped.selections.values())
    tally = ", ".join(f"{count:,} at degree {degree}" for degree, count in sorted(own.most_common(4)))
    if len(own) > 4:
        tally += ", and others"
    how = "advised" if first.advice else f"chosen by {first.rule.name}"
    if first.rule is TOLERANCE:
        how = "needed by the tolerance"
    if grouped.request.each:
        return f"A degree is {how} for each of {groups}: {tally}."
    agreeing = "all" if len(own) == 1 else f"{own[grouped.degree]:,}"
    alone = f"Alone, {agreeing} would take it." if own[grouped.degree] else f"Alone: {tally}."
    return f"Degree {grouped.degree} is {how} for all {groups}. {alone}"


def figures_of(group: Group) -> Summary | Fit:
    return group.summary or group.analysis.fit


def group_table(grouped: Grouped, with_errors: bool = True, most_terms: int | None = None) -> list[Line]:
    """Each coefficient has its standard error, unless room is short. A group with a remark has its name marked."""
    figures = {group.name: figures_of(group) for group in grouped.fitted}
    count = max(1 if one.coefficients is None else len(one.coefficients) for one in figures.values())
    samples = grouped.fitted[0].analysis.samples
    terms = [term(samples, power) for power in range(count)][:most_terms]
    more = ["…"] if len(terms) < count else []
    rows = [heads(grouped.column, "n", *terms, *more, "residual SD", "R²")]
    remarks = remarks_on(grouped, with_rows=True)
    for group, remark in zip(grouped.groups, remarks, strict=True):
        cells = [""] * (len(rows[0]) - 2)
        if not group.reason:
            one = figures[group.name]
            cells = _coefficients(one.coefficients, one.standard_errors, count, with_errors)[:most_terms] + more
            cells += [four_digits(one.residual_sd), NONE if one.r_squared is None else f"{one.r_squared:.4f}"]
        name = cut(group.name, _WIDEST_NAME), "warning" if remark else "text"
        rows.append([name, *((text, "text") for text in (f"{group.n:,}", *cells))])
    heading, *lines = columns(rows)
    for at, (group, remark) in enumerate(zip(grouped.groups, remarks, strict=True)):
        if group.reason:  # in place of the figures, where a narrow screen still shows it
            lines[at] = lines[at][:2]
        if remark:
            lines[at] = [*lines[at], ("  ", "text"), (remark, "warning")]
    return [heading, *lines]


def _coefficients(values: Any, errors: Any, count: int, with_errors: bool) -> list[str]:
    if values is None:
        return [NONE] * count
    if errors is None:
        cells = [f"{value:.6g}" for value in values]
    else:
        pairs = zip(values.tolist(), errors.tolist(), strict=True)
        cells = [
            _to_its_error(value, error) + (f" ± {short(error, 2)}" if with_errors else "") for value, error in pairs
        ]
    return cells + [""] * (count - len(cells))


def _to_its_error(value: float, error: float) -> str:
    """Keep the digits down to the second of the standard error."""
    if not error or not value:
        return f"{value:.6g}"
    place = math.floor(math.log10(error)) - 1
    if -7 < place <= 0:
        return f"{value:.{-place}f}"
    return short(value, max(1, min(15, 1 + math.floor(math.log10(abs(value))) - place)))


def group_trace(grouped: Grouped) -> list[Line]:
    """Write the steps of the common choice. A score is the sum over the groups, less the best, on the scale of AIC."""
    first, lines = next(iter(grouped.selections.values())), []
    last = grouped.degree + 1 if first.search == "first-worse" else len(grouped.behind)
    for degree, behind in enumerate(grouped.behind[: last + 1]):
        verdict = "BASELINE"
        if degree:
            verdict = "BETTER" if behind < min(grouped.behind[:degree]) else "WORSE"
        lines.append(line_of(f"Degree: {degree} Behind: {behind:.4f}: {verdict}", verdict.lower()))
    if grouped.behind and first.advice and grouped.behind[grouped.degree]:
        lines.append(line_of("The higher degrees gain less than the groups vary, so a simpler one is taken."))
    return [*lines, answer_line(replace(first, degree=grouped.degree))]


def group_records(grouped: Grouped) -> list[dict[str, object]]:
    """Return a row for each group, for a file."""
    records: list[dict[str, object]] = []
    for group, remark in zip(grouped.groups, remarks_on(grouped), strict=True):
        record: dict[str, object] = {"group": group.name, "n": group.n}
        if not group.reason:
            one = figures_of(group)
            record["degree"] = grouped.degree if group.summary else group.analysis.degree
            for name, values in (("coefficient", one.coefficients), ("standard_error", one.standard_errors)):
                record |= {f"{name}_{k}": value for k, value in enumerate([] if values is None else values.tolist())}
            record |= {"rss": one.rss, "residual_sd": one.residual_sd, "r_squared": one.r_squared}
            assumed = NoiseModel.kind if group.summary else group.analysis.fit.model.noise_model.kind
            record |= {"assumed": assumed, "findings": remark}
        records.append(record | {"reason": group.reason})
    return records
