"""What is done to data between reading it and fitting it."""

from __future__ import annotations

from dataclasses import dataclass, field, fields

from polyselect.core.checks import one_of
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

    def __post_init__(self) -> None:
        if self.assume is not None:
            vars(self)["assume"] = one_of("assume", self.assume, ASSUMPTIONS)

    def steps(self) -> dict[str, object]:
        """The fields that are not at their defaults."""
        return {step.name: value for step in fields(self) if (value := getattr(self, step.name)) != step.default}

    def applied_to(self, data: Data) -> Data:
        if self.estimate_noise:
            data = data.with_noise(None)
        return data.assuming(self.assume)
