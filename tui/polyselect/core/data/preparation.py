"""What is done to data between reading it and fitting it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, fields

import numpy as np

from polyselect.core.checks import one_of
from polyselect.core.data import edits, scales
from polyselect.core.data.allowances import ASSUMPTIONS
from polyselect.core.data.samples import Data


@dataclass(frozen=True)
class Preparation:
    """Each field is also an option wherever DATA is taken, and is undone, saved and reported with the rest.

    `help` describes the option, and `said` names the step in a heading, with {} for its value.
    """

    estimate_noise: bool = field(
        default=False, metadata={"help": "estimate the noise even where it is known", "said": "noise estimated"}
    )

    assume: str | None = field(
        default=None,
        metadata={
            "help": "the kind of noise that the fit allows for (default: auto for advice, otherwise plain)",
            "metavar": "|".join(ASSUMPTIONS),
            "said": "assume {}",
        },
    )
    exclude: str = field(
        default="", metadata={"help": "leave these rows out", "metavar": "3,17,20-25", "said": "without rows {}"}
    )
    move: str = field(
        default="", metadata={"help": "put these rows elsewhere", "metavar": '"ROW:X,Y ..."', "said": "moved {}"}
    )
    x_range: str = field(
        default="", metadata={"help": "use only the rows in this range", "metavar": "LOW:HIGH", "said": "x in {}"}
    )
    log: str = field(default="", metadata={"help": "fit in natural logarithms", "metavar": "x|y|xy", "said": "log {}"})

    def __post_init__(self) -> None:
        if not isinstance(self.x_range, str):
            ends = self.x_range if isinstance(self.x_range, Iterable) else filter(None, [self.x_range])
            vars(self)["x_range"] = ":".join("" if end is None else str(end) for end in ends)
        if self.x_range:
            scales.range_ends(self.x_range)
        vars(self)["log"] = one_of("log", self.log, scales.LOGARITHMS) if self.log else ""
        if not isinstance(self.exclude, str):
            vars(self)["exclude"] = ",".join(map(str, np.atleast_1d(self.exclude or [])))
        edits.row_ranges(self.exclude)
        edits.moves(self.move)
        if self.assume is not None:
            vars(self)["assume"] = one_of("assume", self.assume, ASSUMPTIONS)

    def steps(self) -> dict[str, object]:
        """The fields that are not at their defaults."""
        return {step.name: value for step in fields(self) if (value := getattr(self, step.name)) != step.default}

    def applied_to(self, data: Data) -> Data:
        log = self.log or data.labels.log
        if data.before_log and (self.move or self.exclude or self.x_range or self.log):
            data = data.before_log
        if self.move:
            data = edits.moved(data, self.move)
        if self.exclude:
            data = edits.without(data, self.exclude)
        if self.x_range:
            data = scales.within(data, self.x_range)
        if log and not data.before_log:
            data = scales.logged(data, log)
        if self.estimate_noise:
            data = data.with_noise(None)
        return data.assuming(self.assume)
