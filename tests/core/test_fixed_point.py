"""Curves through a fixed point, against R's `lm(y ~ 0 + ...)` and against refitting by brute force."""

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import KFold

import polyselect as ps
from polyselect.core.analysis.criteria import CRITERIA


def test_the_origin_is_as_in_r():
    """R 4.2.2: lm(dist ~ 0 + speed + I(speed^2), cars)."""
    fit = ps.fit(ps.load("cars"), 2, through=(0, 0))
    assert fit.coefficients == pytest.approx([0, 1.2390299565083, 0.0901387724318], rel=1e-11)
    assert fit.standard_errors == pytest.approx([0, 0.5599707121576, 0.0293891753998], rel=1e-11)
    assert (fit.freedom, fit.rss, fit.aic, fit.bic) == pytest.approx((48, 10831.1166566, 416.801625169, 422.537694185))
    assert (fit.residual_sd, fit.uncentred_r_squared) == pytest.approx((15.021593247, 0.913283774957))
    assert (fit.loo_mse, fit.p_value) == pytest.approx((238.471672913, 0.00354638320381))
    assert fit.predict(21).prediction == pytest.approx((34.9157135902, 96.625941868))
    assert fit.r_squared < ps.fit(ps.load("cars"), 2).r_squared


def test_another_point_with_weights_is_as_in_r():
    """R 4.2.2: lm(I(dist - 10) ~ 0 + I(speed - 5) + I((speed - 5)^2) + I((speed - 5)^3), cars, weights = 1/speed)."""
    fit = ps.fit(ps.load("cars", weights="1/x"), 3, through=(5, 10))
    assert (fit(5), fit.rss, fit.aic, fit.residual_sd) == pytest.approx(
        (10, 661.786678448, 412.140201893, 3.75240824359)
    )
    assert fit.predict(21).confidence == pytest.approx((56.9349822038, 72.5958432947))


def misses(x, y, point, degree, training):
    columns = (x[:, None] - point[0]) ** np.arange(1, degree + 1)
    return y - point[1] - columns @ np.linalg.lstsq(columns[training], (y - point[1])[training], rcond=None)[0]


@pytest.mark.parametrize("n", [12, 40, 5000])
def test_scores_match_refitting(n):
    random = np.random.RandomState(n)
    x = random.uniform(0, 3, n)
    y, point, rows = x**2 + random.standard_normal(n), (float(x[0]), 0.5), np.arange(n)
    found = ps.compare(ps.Data(x, y), through=point, max_degree=4, folds=4, seed=7).selections
    rss = np.array([np.sum(misses(x, y, point, degree, rows) ** 2) for degree in range(5)])
    k, deviance = np.arange(5) + 1, n * np.log(2 * np.pi * rss / n) + n
    assert found["aic"].scores == pytest.approx(deviance + 2 * k)
    assert found["bic"].scores == pytest.approx(deviance + np.log(n) * k)
    assert found["aicc"].scores == pytest.approx(deviance + 2 * k * n / (n - k - 1))
    freedom = n - np.arange(1, 5)
    assert found["f"].scores[1:] == pytest.approx(stats.f.sf(-np.diff(rss) / rss[1:] * freedom, 1, freedom))
    splits = {"cv": KFold(4, shuffle=True, random_state=7)} | ({"loo": KFold(n)} if n < 100 else {})
    for key, folds in splits.items():
        sums = [sum(np.sum(misses(x, y, point, d, kept)[held] ** 2) for kept, held in folds.split(x)) for d in range(5)]
        assert found[key].scores == pytest.approx(np.array(sums) / n)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("noise_kind", ["plain", "growing", "outliers", "correlated"])
def test_every_criterion_and_noise_keeps_the_point(criterion, noise_kind):
    drawn = ps.generate("0,1 0.5,1.2 1,3", 0.05, 80, 3, noise_kind=noise_kind)
    for ridge in (None, "auto"):
        fit = ps.fit(ps.Data(drawn.x, drawn.y), criterion=criterion, assume=noise_kind, through=(0, 1), ridge=ridge)
        assert fit.degree >= 2
        assert fit.predict(0).confidence == pytest.approx((1, 1))


def test_the_advice_finds_the_degree_and_its_band_covers():
    right, covered, x = [], [], np.linspace(0.1, 1, 10)
    for seed in range(150):
        drawn = ps.generate("0,0 0.5,0.2 1,1", 0.05, 25, seed)
        fit = ps.fit(ps.Data(drawn.x, drawn.y), through=(0, 0))
        low, high = fit.predict(x).confidence.T
        right.append(fit.degree == 2 and not fit.findings)
        covered.append((low < 1.2 * x**2 - 0.2 * x) & (1.2 * x**2 - 0.2 * x < high))
    assert np.mean(right) > 0.85
    assert 0.92 < np.mean(covered) < 0.99


def test_a_point_that_the_samples_contradict_is_a_finding():
    drawn = ps.generate("0,1 1,2", 0.05, 30)
    for degree in (None, 1):
        findings = ps.fit(ps.Data(drawn.x, drawn.y), degree, through=(0, 0)).findings
        assert "through-contradicted" in [finding.kind for finding in findings]


def test_the_point_counts_as_one_more_x():
    assert ps.fit(ps.Data([2], [6]), 1, through=(0, 0)).coefficients == pytest.approx([0, 3])
    assert ps.fit(ps.Data([1, 2, 3], [2, 4, 6]), through=(0, 0)).clarity.startswith("Degree 1 fits the data exactly")
    with pytest.raises(ps.InputError, match="from 0 to 1"):
        ps.fit(ps.Data([0, 2], [1, 6]), 2, through=(0, 0))


def test_the_point_is_in_the_users_own_units(cli):
    assert ps.fit(ps.load("pressure", log="y"), 2, through=(357, 760))(357) == pytest.approx(760)
    days = ps.Data(np.arange("2024-01-02", "2024-01-08", dtype="datetime64[D]"), [1, 2, 2.9, 4.2, 5, 6.1])
    assert ps.fit(days, 1, through=(np.datetime64("2024-01-01"), 0))("2024-01-01") == 0
    assert "cannot pass through 0,0" in cli.refusal("inspect", "cars", "--log", "x", "--through", "0,0")
    assert "X,Y" in cli.refusal("inspect", "cars", "--through", "0")


@pytest.mark.parametrize("point", [(1000, 0), (1e6, 0)])
def test_a_far_point_is_named_as_the_cause(point):
    for criterion in ("risk", "bic"):
        assert ps.fit(ps.load("cars"), criterion=criterion, through=point).notes[-1] == "Try leaving out --through."


@pytest.mark.parametrize("blanks", [1, 3])
@pytest.mark.parametrize("standards", [4, 7, 11, 3000])
def test_a_subtracted_blank_does_not_pass_for_a_perfect_measurement(blanks, standards):
    generator, x = np.random.default_rng(standards), np.linspace(1, 20, standards)
    degrees = []
    for _ in range(20 if standards < 100 else 2):
        y = 0.1 * x + generator.normal(0, 0.02, standards)
        without = ps.fit(ps.Data(x, y), through=(0, 0))
        fit = ps.fit(ps.Data([*[0] * blanks, *x], [*[0] * blanks, *y]), through=(0, 0))
        assert fit.degree == without.degree
        assert fit.predict(10).prediction == pytest.approx(without.predict(10).prediction, rel=1e-4)
        degrees.append(fit.degree)
    assert degrees.count(1) >= 0.85 * len(degrees)


def test_one_standard_and_the_origin_make_a_calibration():
    (solution,) = ps.fit(ps.Data([3, 3], [6, 6], noise=0.1), 1, through=(0, 0)).solve(6)
    assert solution.x == pytest.approx(3)
