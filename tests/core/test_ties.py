"""Equal values of y, which must not pass for a lack of noise. The truths are known, so coverage can be counted."""

import numpy as np
import pytest

import polyselect as ps
from polyselect.core.data.clusters import cluster_centres
from polyselect.lab.state import Lab

STANDARDS = np.arange(5.0, 31, 5)


def blanks(generator, count, digits):
    y = (0.02 * STANDARDS + generator.normal(0, 0.004, 6)).round(digits)
    return np.append(np.zeros(count), STANDARDS), np.append(np.zeros(count), y)


def pasted_twice(generator):
    y = 0.02 * STANDARDS + generator.normal(0, 0.004, 6)
    return np.append(STANDARDS, STANDARDS[2]), np.append(y, y[2])


@pytest.mark.parametrize(
    "draw", [lambda g: blanks(g, 2, 15), lambda g: blanks(g, 3, 3), lambda g: blanks(g, 3, 6), pasted_twice]
)
def test_copies_are_no_evidence_of_a_small_noise(draw):
    generator = np.random.default_rng(0)
    fits = [ps.fit(ps.Data(*draw(generator))) for _ in range(40)]
    assert sum(fit.degree == 1 for fit in fits) >= 37
    new = 0.1 + generator.normal(0, 0.004, 500)
    bands = [fit.predict(5).prediction for fit in fits]
    assert 0.9 < np.mean([(low < new) & (new < high) for low, high in bands]) < 0.99


def test_ties_that_rounding_explains_all_count():
    assert ps.load("cars").model.noisy_counts.n == 50


@pytest.mark.parametrize("seed", range(10))
def test_a_step_of_one_last_digit_is_no_outlier(seed):
    y = np.full(20, 7.0)
    y[np.random.default_rng(seed).choice(20, 3, replace=False)] = 7.1, 7.1, 6.9
    fit = ps.fit(ps.Data(np.arange(20), y))
    assert (fit.assumed, fit.degree < 3) == ("plain", True)
    assert np.ptp(fit.predict(10).prediction) > 0.1


def test_a_rounded_ramp_is_no_cycle():
    fit = ps.fit(ps.Data(np.arange(60), np.round(20 + 0.05 * np.arange(60))))
    assert (fit.degree, fit.findings) == (1, ())
    assert 0 < fit.slope(30).interval[0] < 0.05 < fit.slope(30).interval[1]


def detector(x, low=-np.inf, high=np.inf):
    return ps.Data(x, np.clip(450 * x + np.random.default_rng(1).normal(0, 20, len(x)), low, high).round())


@pytest.mark.parametrize(
    ("data", "rows"),
    [
        (detector(np.arange(14.0), high=4095), (11, 12, 13, 14)),
        (detector(np.arange(-5.0, 9), low=-700), (1, 2, 3, 4)),
        (detector(np.repeat([1.0, 2, 4, 6, 8, 10], 3), high=4095), (16, 17, 18)),
        (detector(np.repeat([1.0, 2, 4, 6, 8, 10], 3)), None),
        (ps.Data(*blanks(np.random.default_rng(0), 3, 4)), None),
    ],
)
def test_readings_at_a_limit_are_named(data, rows):
    fit = ps.fit(data)
    assert {finding.kind: finding.rows for finding in fit.findings}.get("clipped") == rows
    assert not rows or "clear" not in fit.clarity


async def test_one_key_leaves_out_the_readings_at_a_limit(launch):
    async with launch(lab=Lab.of(detector(np.arange(14.0), high=4095), "t")) as user:
        await user.sees("leaving those rows out (B)")
        await user.press("B")
        await user.sees("Degree 1 is advised")
        assert user.lab.model().samples.n == 10


def test_small_counts_are_no_outliers():
    generator = np.random.default_rng(0)
    x = generator.uniform(size=3000)
    fit = ps.fit(ps.Data(x, generator.poisson(0.05 + 0.2 * x)))
    low, high = fit.predict(0.9).confidence
    assert (fit.degree, low < 0.23 < high) == (1, True)


def test_triplicates_that_are_read_to_a_half_keep_their_line():
    y = np.repeat([11, 12.5, 13.5, 14.5, 16, 17], 3)
    y[11] = 15
    assert ps.fit(ps.Data(np.arange(1, 7).repeat(3), y)).degree == 1


def test_a_stated_noise_outlasts_readings_that_fit_exactly():
    x = np.arange(1, 7).repeat(3)
    assert ps.fit(ps.Data(x, 21 + 6 * x, noise=0.3)).predict(4).prediction == pytest.approx((44.4, 45.6), abs=0.03)


def test_rows_that_tie_on_the_curve_are_at_no_limit():
    x = np.arange(15.0)
    assert "clipped" not in [finding.kind for finding in ps.fit(ps.Data(x, np.round(0.11 * x * x))).findings]


def test_noise_in_the_last_digits_of_a_float_is_no_exact_fit():
    generator, x = np.random.default_rng(0), np.arange(20.0)
    fits = [ps.fit(ps.Data(x, 9192631770 + 0.002 * x + generator.normal(0, 0.001, 20))) for _ in range(60)]
    assert max(fit.degree for fit in fits) < 5


@pytest.mark.parametrize("levels", [np.arange(1.0, 7), 4.0 ** np.arange(6)])
def test_replicates_need_not_have_the_very_same_x(levels):
    generator, found = np.random.default_rng(0), []
    for _ in range(20):
        x = levels.repeat(3) * generator.normal(1, 0.001, 18)
        fit = ps.fit(ps.Data(x, 2 * x + generator.normal(0, 0.3, 6).repeat(3) + generator.normal(0, 0.01, 18)))
        found.append((fit.degree, fit.assumed, len(fit.residuals)))
    assert sum(degree == 1 for degree, _, _ in found) >= 17
    assert (1, "replicates", 18) in found


@pytest.mark.parametrize(("readings", "least", "most"), [(2, 10, 40), (1000, 0, 2)])
def test_a_sigma_from_few_readings_is_doubted(readings, least, most):
    generator, x, doubted = np.random.default_rng(0), np.arange(20.0), 0
    for _ in range(40):
        y = x[:, None] + generator.normal(0, 1 + (readings > 2) * x[:, None], (20, readings))
        fit = ps.fit(ps.Data(x, y.mean(axis=1), sigma=y.std(axis=1, ddof=1) / readings**0.5))
        doubted += "weights-contradicted" in [finding.kind for finding in fit.findings]
    assert least <= doubted <= most


@pytest.mark.parametrize(("clusters", "size"), [(6, 3), (5, 4000), (7000, 3)])
def test_clusters_are_found_at_any_length_and_not_in_random_x(clusters, size):
    generator, levels = np.random.default_rng(0), np.arange(clusters).repeat(size)
    x = levels + generator.uniform(-0.004, 0.004, len(levels))
    assert cluster_centres(ps.Data(x, x).samples) == pytest.approx(levels, abs=0.004)
    x = generator.uniform(size=len(levels))
    assert cluster_centres(ps.Data(x, x).samples) is None
