"""The sentence for each kind of finding."""

from __future__ import annotations

from polyselect.core.models.findings import Finding, Kind
from polyselect.core.selection.choosing import Selection

_SENTENCES = {
    Kind.DEGREE_LIMIT: "{distinct} distinct x values allow no degree above {highest}.",
    Kind.NOISE_LOST: "The noise is smaller than the rounding of y, so it counts as unknown.",
    Kind.NOISE_TOO_SMALL: "Even at degree {degree} the scatter is {ratio:.2g} times the stated noise. Unless the "
    "degree is higher still, that noise is too small, which makes high degrees win: try estimating it.",
    Kind.HIGHEST_TRIED: "Degree {degree} is the highest tried, so a higher one might be better still.",
    Kind.FEW_POINTS: "There are too few points ({distinct} distinct x) to tell the degrees apart.",
}


def finding_text(finding: Finding) -> str:
    return _SENTENCES[finding.kind].format(**finding.facts)


def notes(selection: Selection) -> tuple[str, ...]:
    return tuple(map(finding_text, selection.caveats))
