"""Everything that determines a generated data set."""

from dataclasses import dataclass

from polyselect.core.checks import noise_level, one_of, sample_size, seed_number
from polyselect.core.data.truths import Points, Truth, as_points, truth_through

SPACINGS = ("random", "even")


@dataclass(frozen=True)
class Recipe:
    """Values may be given as text; they are checked and converted. The defaults are the first screen."""

    points: Points = ((0.0, 0.2), (0.3, 0.0), (1.0, 1.0))
    noise: float = 0.1
    n: int = 35
    seed: int = 1
    spacing: str = "random"

    def __post_init__(self) -> None:
        vars(self).update(
            points=as_points(self.points),
            noise=noise_level(self.noise),
            n=sample_size(self.n),
            seed=seed_number(self.seed),
            spacing=one_of("spacing", self.spacing, SPACINGS),
        )

    @property
    def truth(self) -> Truth:
        return truth_through(self.points)
