"""Simulated data with a known truth and kind of noise, drawn without the product's help."""

import numpy as np
from numpy.polynomial import legendre

KINDS = ("plain", "outliers", "growing", "correlated")
# The advice was tuned on TUNED, among others, and never on UNSEEN. Each truth has its degree, if it is a polynomial.
TUNED = {
    "line": (lambda x: x, 1),
    "parabola": (lambda x: 1 - 4 * (x - 0.4) ** 2, 2),
    "cubic": (lambda x: 10 * (x - 0.1) * (x - 0.5) * (x - 0.9) + x, 3),
    "quintic": (lambda x: legendre.legval(2 * x - 1, [0, 0.3, 0.2, -0.4, 0.1, 0.5]), 5),
    "sine": (lambda x: np.sin(2 * np.pi * x), None),
    "logarithm": (lambda x: np.log(x + 0.02) / 3, None),
    "runge": (lambda x: 1 / (1 + 25 * (2 * x - 1) ** 2), None),
    "saturation": (lambda x: x / (x + 0.1), None),
}
UNSEEN = {
    "fall": (lambda x: 3 - 1.2 * x, 1),
    "bowl": (lambda x: 3 * (x - 0.65) ** 2 - 2, 2),
    "bend": (lambda x: legendre.legval(2 * x - 1, [1, -0.3, 0.25, 0.4]), 3),
    "quartic": (lambda x: legendre.legval(2 * x - 1, [0, -0.4, 0.1, 0.3, -0.45]), 4),
    "arctangent": (lambda x: np.arctan(10 * (x - 0.6)) / 3, None),
    "damped": (lambda x: np.exp(-2 * x) * np.cos(8 * x), None),
    "pulse": (lambda x: 14 * x * np.exp(-5 * x), None),
    "power": (lambda x: x**1.5, None),
}


def design(name, n, generator):
    if name == "even":
        return np.linspace(0, 1, n)
    if name == "repeated":
        return np.sort(np.resize(np.linspace(0, 1, max(8, n // 3)), n))
    if name == "middle":
        return np.sort(generator.beta(2, 2, n))
    return np.sort(generator.random(n) if name == "random" else generator.beta(1, 3, n))


def size(kind, x):
    return 0.15 + 1.7 * x if kind == "growing" else np.ones(len(x))


def draw(kind, x, generator):
    noise = size(kind, x) * generator.standard_normal(len(x))
    if kind == "outliers":
        rows = generator.choice(len(x), max(1, len(x) // 30), replace=False)
        noise[rows] = generator.choice([-1, 1], len(rows)) * generator.uniform(8, 20, len(rows))
    if kind == "correlated":
        for row in range(1, len(x)):
            noise[row] = 0.7 * noise[row - 1] + np.sqrt(0.51) * noise[row]
    return noise
