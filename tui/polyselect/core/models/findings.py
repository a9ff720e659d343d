"""What a user should know about a result. `present.text.findings` has the sentence for each kind."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import Any


class Kind(Enum):
    DEGREE_LIMIT = "degree-limit"
    NOISE_LOST = "noise-lost"
    NOISE_TOO_SMALL = "noise-too-small"
    HIGHEST_TRIED = "highest-tried"
    FEW_POINTS = "few-points"


@dataclass(frozen=True)
class Finding:
    kind: Kind
    facts: dict[str, Any] = field(default_factory=dict)
