"""Hidden polynomials, for the guessing game and for assignments."""

from __future__ import annotations

import hashlib
import hmac

import numpy as np

from polyselect.core.data.recipe import Recipe
from polyselect.core.data.samples import Data
from polyselect.core.data.spacings import draw_x
from polyselect.core.data.truths import Sketch


def random_shape(stream: np.random.RandomState, degree: int) -> Sketch:
    """A polynomial of exactly `degree`, about one unit tall, in which every degree plays a part."""
    sizes = stream.uniform(0.4, 1, degree + 1) * stream.choice([-1, 1], degree + 1)
    shape = np.polynomial.Legendre(sizes * np.sqrt(2 * np.arange(degree + 1) + 1), domain=[0, 1])
    x = np.round((1 - np.cos(np.linspace(0, np.pi, degree + 1))) / 2, 4)
    y = shape(x)
    if degree:
        y = (y - y.min()) / (y.max() - y.min()) * stream.uniform(0.8, 1.2) + stream.uniform(-0.2, 0.2)
    return Sketch(zip(x, np.round(y, 6), strict=True))


def random_recipe(stream: np.random.RandomState) -> Recipe:
    """A round of the guessing game: from easy to doubtful."""
    truth = random_shape(stream, stream.randint(1, 6))
    return Recipe(truth, stream.choice([0.05, 0.1, 0.2]), stream.choice([20, 35, 60]), stream.randint(1, 10_000))


def personal_data(secret: str, name: str, degrees: range, noise: float, n: int) -> tuple[Sketch, Data]:
    """A student's hidden truth, and samples that carry no trace of them.

    The shape, x and the noise each have a stream keyed by a 256-bit hash, so the x values that a student sees say
    nothing about the other two, about `secret`, or about anyone else.
    """

    def stream(purpose: str) -> np.random.RandomState:
        key = hmac.digest(secret.encode(errors="replace"), f"{purpose}\n{name}".encode(), hashlib.sha256)
        return np.random.RandomState(np.frombuffer(key, "<u4"))

    shapes = stream("shape")
    truth = random_shape(shapes, degrees[shapes.randint(len(degrees))])
    x = draw_x(stream("x"), n, "random")
    y = truth(x) + noise * stream("noise").standard_normal(n)
    return truth, Data(x, y, noise=noise)
