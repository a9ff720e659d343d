"""What a user should know about a result. `present.text.finding_text` has the sentence for each kind."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any


class Kind(Enum):
    """Findings are told in this order."""

    BEYOND_TOLERANCE = "beyond-tolerance"
    TURNS = "turns"
    UNSUITED = "no-polynomial"
    CLIPPED = "clipped"
    CYCLE = "cycle"
    GROUPS = "groups"
    THROUGH_CONTRADICTED = "through-contradicted"
    SWINGS = "swings"
    TOO_LOW = "too-low"
    NOISE_CONTRADICTED = "noise-contradicted"
    WEIGHTS_CONTRADICTED = "weights-contradicted"
    REPLICATES = "replicates"
    GROWING = "growing"
    OUTLIERS = "outliers"
    CORRELATED = "correlated"
    ONE_ROW_DECIDES = "one-row-decides"
    LACK_OF_FIT = "lack-of-fit"
    DEGREE_LIMIT = "degree-limit"
    NOISE_LOST = "noise-lost"
    HIGHEST_TRIED = "highest-tried"
    FEW_POINTS = "few-points"
    PROJECTED = "projected"
    LOGARITHM = "logarithm"


@dataclass(frozen=True)
class Finding:
    kind: Kind
    facts: dict[str, Any] = field(default_factory=dict)
    rows: tuple[int, ...] = ()  # indices of the samples that it is about, the most notable first


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Return one finding of each kind in the order of `Kind`, without those that another makes redundant."""
    by_kind = {finding.kind: finding for finding in findings}
    if Kind.THROUGH_CONTRADICTED in by_kind:  # the point is then what bends the curve
        for kind in (Kind.UNSUITED, Kind.SWINGS, Kind.TOO_LOW):
            by_kind.pop(kind, None)
    if Kind.CLIPPED in by_kind:  # the corner that it makes can pass for these
        for kind in (Kind.LOGARITHM, Kind.CYCLE, Kind.LACK_OF_FIT):
            by_kind.pop(kind, None)
    if Kind.CYCLE in by_kind:  # which then says why no polynomial suits, and why neighbours are alike
        by_kind.pop(Kind.UNSUITED, None)
        by_kind.pop(Kind.LOGARITHM, None)
    if by_kind.keys() & {Kind.SWINGS, Kind.UNSUITED, Kind.CYCLE}:
        for kind in (Kind.HIGHEST_TRIED, Kind.FEW_POINTS, Kind.DEGREE_LIMIT, Kind.ONE_ROW_DECIDES):
            by_kind.pop(kind, None)
    return tuple(by_kind[kind] for kind in Kind if kind in by_kind)


def most_promising_first(findings: Iterable[Finding]) -> list[Finding]:
    """Only one remedy is offered. Groups that differ can cause any other finding, and two others cure several."""
    cures = Kind.CLIPPED, Kind.LOGARITHM
    return sorted(findings, key=lambda finding: ("column" not in finding.facts, finding.kind not in cures))
