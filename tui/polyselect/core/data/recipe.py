"""Everything that determines a generated data set."""

from dataclasses import dataclass

from polyselect.core.checks import noise_level, one_of, sample_size, seed_number
from polyselect.core.data.noise import NOISE_KINDS
from polyselect.core.data.spacings import SPACINGS
from polyselect.core.data.truths import Sketch, Truth, as_truth

_PARABOLA = Sketch("0,0.2 0.3,0 1,1")


@dataclass(frozen=True)
class Recipe:
    """Values may be given as text; they are checked and converted. The defaults are the first screen."""

    truth: Truth = _PARABOLA
    noise: float = 0.1
    n: int = 35
    seed: int = 1
    spacing: str = "random"
    noise_kind: str = "plain"

    @property
    def noise_variance(self) -> float:
        """Of a new sample, with x uniform."""
        return self.noise**2 * NOISE_KINDS[self.noise_kind].mean_square

    def __post_init__(self) -> None:
        vars(self).update(
            truth=as_truth(self.truth),
            noise=noise_level(self.noise),
            n=sample_size(self.n),
            seed=seed_number(self.seed),
            spacing=one_of("spacing", self.spacing, SPACINGS),
            noise_kind=one_of("the kind of noise", self.noise_kind, NOISE_KINDS),
        )
