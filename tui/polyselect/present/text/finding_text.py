"""Put each finding into a sentence, and say what to try about it."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from polyselect.core.advice.findings import Finding, Kind
from polyselect.core.data.clock import TIME_UNITS
from polyselect.core.data.groups import OF_COLUMNS
from polyselect.core.data.preparation import LOGARITHMS
from polyselect.core.data.samples import Samples
from polyselect.present.text.numbers import round_numbers, short, x_text, y_text

_NAMED_ROWS = 6
_SENTENCES = {
    Kind.UNSUITED: "No polynomial suits this data.",
    Kind.THROUGH_CONTRADICTED: "Left free, degree {degree} passes well away from the fixed point (p = {p:.1g}).",
    Kind.GROUPS: "The rows make {count} series that differ, so they are not independent and the band is too narrow.",
    Kind.WEIGHTS_CONTRADICTED: "The scatter does not follow the {name}: equal weights explain it far better.",
    Kind.PROJECTED: "The curve is smoothed, since least squares would predict worse.",
    Kind.SWINGS: "Degree {degree} swings far off between the samples.",
    Kind.TOO_LOW: "Degree {degree} is too low to follow the samples.",
    Kind.LACK_OF_FIT: "The curve misses by more than samples at one x differ (p = {p:.1g}).",
    Kind.DEGREE_LIMIT: "{distinct} distinct x values allow no degree above {highest}.",
    Kind.NOISE_LOST: "The noise is smaller than the rounding of y, so it counts as unknown.",
    Kind.HIGHEST_TRIED: "Degree {degree} is the highest tried, so a higher one might be better still.",
    Kind.FEW_POINTS: "There are too few points ({distinct} distinct x) to tell the degrees apart.",
}
_NOT_ALLOWED = "which this fit does not allow for"


class Told(NamedTuple):
    """Users get a finding in this form, in Python and in JSON."""

    kind: str
    text: str
    rows: tuple[int, ...]  # numbered from 1


def told(findings: Sequence[Finding], samples: Samples) -> tuple[Told, ...]:
    return tuple(
        Told(finding.kind.value, finding_text(finding, samples), tuple(sorted(map(samples.number_of, finding.rows))))
        for finding in findings
    )


def finding_text(finding: Finding, samples: Samples) -> str:
    facts = finding.facts
    match finding.kind:
        case Kind.GROWING:
            ends = sorted(zip(facts["x"], facts["sizes"], strict=True))
            scatter = " and ".join(
                f"{short(size, 3 if size >= 100 else 2)} at x = {x_text(samples.own('x', x), samples)}"
                for x, size in ends
            )
            if facts["allowed"]:
                return f"Growing noise is assumed: the scatter is {scatter}."
            return f"The noise is growing, {_NOT_ALLOWED}: the scatter is {scatter}."
        case Kind.BEYOND_TOLERANCE:
            return f"Degree {facts['degree']} misses by up to {facts['error']:.4g}, beyond ±{facts['tolerance']:g}."
        case Kind.TURNS:
            places = [x_text(samples.own("x", x), samples) for x in facts["x"]]
            where = ", ".join(places[:3]) + (f" and {len(places) - 3} more" if places[3:] else "")
            return f"The curve turns within the range, at x = {where}, so it cannot be inverted."
        case Kind.GROUPS if "column" in facts:
            return (
                f"The {facts['count']:,} groups by {facts['column']} differ, so their rows are not independent and "
                "the band is too narrow."
            )
        case Kind.CLIPPED:
            y = y_text(samples.own("y", samples.y[finding.rows[0]]) + 0.0, samples)
            end = "highest" if facts["is_last"] else "lowest"
            return f"{len(finding.rows):,} rows at the {end} x all read {y}, as if y had met a limit."
        case Kind.CYCLE:
            period = _period_text(facts["period"], samples)
            return f"There is a cycle with a period of {period}: no polynomial can forecast it."
        case Kind.REPLICATES:
            what = "Rows are written more than once" if facts["copies"] else "The readings at one x share an error"
            if facts["allowed"]:
                return f"{what}, so the {facts['count']:,} means are fitted."
            return f"{what}, {_NOT_ALLOWED}."
        case Kind.CORRELATED:
            why = f"neighbours have correlation {min(facts['correlation'], 0.99):.2f}"
            if facts["allowed"]:
                return f"Correlated noise is assumed: {why}."
            return f"The noise is correlated, {_NOT_ALLOWED}: {why}."
        case Kind.TOO_LOW if "ridge" in facts:
            return f"The penalty {facts['ridge']:g} is too strong for the curve to follow the samples."
        case Kind.OUTLIERS:
            return _outliers_text(finding.rows, samples, facts["allowed"])
        case Kind.ONE_ROW_DECIDES:
            what = "the slope" if facts["degree"] == 1 else "the curve near it"
            return f"One row decides {what}: row {_with_its_place(finding.rows[0], samples)}."
        case Kind.NOISE_CONTRADICTED:
            size = f"The scatter is {short(facts['ratio'], 2 if facts['ratio'] < 99.5 else 3)} times the stated noise"
            if facts["allowed"]:
                return f"{size}, so the noise is estimated instead."
            return f"{size}, so that noise is too {'small' if facts['ratio'] > 1 else 'large'}."
        case Kind.LOGARITHM:
            shape = "a line" if facts["degree"] == 1 else f"degree {facts['degree']}"
            return f"A logarithm suits it better: {shape} in {LOGARITHMS[facts['axes']]}."
    return _SENTENCES[finding.kind].format(**facts)


def _period_text(period: float, samples: Samples) -> str:
    """Give a time in the largest unit that it nearly fills. The more cycles there are, the more digits are known."""
    labels, share = samples.labels, max(0.01, 0.1 * period / (samples.x_range[1] - samples.x_range[0]))
    if not (labels.clock or labels.timed):
        return f"{next(round_numbers(period, share * period)):g}{' in ln x' if 'x' in labels.log else ''}"
    seconds = period * (TIME_UNITS["day"] if labels.clock == "days" else 1)
    unit = next((name for name, size in TIME_UNITS.items() if seconds > 0.95 * size), "second")
    count = next(round_numbers(seconds / TIME_UNITS[unit], share * seconds / TIME_UNITS[unit]))
    return f"{count:g} {unit}{'' if count == 1 else 's'}"


def _outliers_text(rows: Sequence[int], samples: Samples, allowed: bool) -> str:
    if not rows:
        return "Outliers are allowed for, and none was found."
    if len(rows) == 1:
        start, ending = f"Row {_with_its_place(rows[0], samples)} is an outlier", "and counts for little"
    else:
        *first, last = (str(samples.number_of(row)) for row in sorted(rows[:_NAMED_ROWS]))
        if len(rows) > _NAMED_ROWS:
            first, last = [*first, last], f"{len(rows) - _NAMED_ROWS:,} more"
        start, ending = f"Rows {', '.join(first)} and {last} are outliers", "and count for little"
    return f"{start}, {ending if allowed else _NOT_ALLOWED}."


def _with_its_place(row: int, samples: Samples) -> str:
    y = y_text(samples.own("y", samples.y[row]), samples, 4)
    return f"{samples.number_of(row)} (x = {x_text(samples.own('x', samples.x[row]), samples)}, y = {y})"


def remedy(finding: Finding, in_app: bool) -> str:
    """Return what to try about a finding, or "" if there is nothing to suggest."""
    facts = finding.facts
    if facts.get("allowed") is False:
        if finding.kind is Kind.NOISE_CONTRADICTED:
            return "estimating the noise (E)" if in_app else "--estimate-noise"
        kind = facts.get("assume", finding.kind.value)
        return f"assuming {kind} (M)" if in_app else f"--assume {kind}"
    match finding.kind:
        case Kind.TOO_LOW if "ridge" in facts:
            return "a smaller λ ([)" if in_app else "a smaller --ridge"
        case Kind.THROUGH_CONTRADICTED:
            return "a free curve (%)" if in_app else "leaving out --through"
        case Kind.SWINGS if facts["degree"] == facts["advised"]:
            return "the advice (m)" if in_app else "the advice, with no --degree or --criterion"
        case Kind.WEIGHTS_CONTRADICTED:
            return f"a fit without the {facts['name']}" + (" (W)" if in_app else "")
        case Kind.CLIPPED:
            return f"leaving those rows out ({'B' if in_app else '--x-range'})"
        case Kind.CYCLE:
            return "a model with seasonal terms"
        case Kind.BEYOND_TOLERANCE:
            return f"a higher degree, a logarithm, or a narrower range of x ({'%' if in_app else '--x-range'})"
        case Kind.GROUPS if "column" in facts:
            option = "without --pool" if facts["column"] == OF_COLUMNS else f"--by {shlex.quote(facts['column'])}"
            return f"a fit for each ({'B' if in_app else option})"
        case Kind.GROUPS:
            return "fitting each series by itself"
        case Kind.SWINGS | Kind.TOO_LOW:
            return f"degree {facts['advised']}"
        case Kind.LOGARITHM:
            return f"fitting {LOGARITHMS[facts['axes']]} ({'B' if in_app else '--log ' + facts['axes']})"
        case Kind.UNSUITED | Kind.LACK_OF_FIT:
            return f"a narrower range of x ({'B' if in_app else '--x-range'}), or another kind of model"
        case Kind.OUTLIERS if finding.rows:
            rows, them = ("that row", "it") if len(finding.rows) == 1 else ("those rows", "them")
            shortcut = f" (B leaves {them} out)" if in_app else ""
            return f"checking {rows} for a mistake{shortcut}"
        case Kind.ONE_ROW_DECIDES | Kind.FEW_POINTS | Kind.DEGREE_LIMIT:
            return "measuring at more values of x"
        case Kind.HIGHEST_TRIED if not in_app:
            return "a higher --max-degree"
    return ""
