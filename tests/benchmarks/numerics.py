"""Selection, studies and loading, beside the usual ways of doing them."""

import sys
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
from numpy.polynomial.chebyshev import chebvander

import polyselect as ps
from tests.benchmarks.measuring import ms, process, row, side_by_side

STATSMODELS = """
import sys, numpy as np, statsmodels.api as sm
x, y = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1).T
print(np.argmin([sm.OLS(y, np.vander(x, d + 1)).fit().bic for d in range(21)]))
"""
NOISE, SIZES, REPEATS, POINTS = (0.01, 0.03, 0.1, 0.3, 1), (12, 25, 50, 100, 200), 10_000, "0,0.2 0.3,0 1,1"
generator = np.random.default_rng()  # unseeded: inputs that nothing was tuned to


def sample(n, design="uniform"):
    x = getattr(generator, design)(size=n)
    return x, np.polyval(generator.normal(size=4), x / np.abs(x).max()) + 0.05 * generator.standard_normal(n)


def one_qr(x, y):
    return np.linalg.qr(np.column_stack([chebvander(2 * (x - x.min()) / np.ptp(x) - 1, 20), y]), mode="r")


def grid_search(x, y):
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures

    model, grid = make_pipeline(PolynomialFeatures(), LinearRegression()), {"polynomialfeatures__degree": range(21)}
    return GridSearchCV(model, grid, cv=10, scoring="neg_mean_squared_error").fit(x[:, None], y)


def polyfit_loop(x, y, top=20):
    return [np.polyfit(x, y, degree, full=True)[1] for degree in range(top + 1)]


def experiments(count):
    for n in SIZES:
        for noise in NOISE:
            x = generator.random((count, n))
            yield noise, x, (2 * x - 0.8) ** 2 + noise * generator.standard_normal(x.shape)


def answers(rss, noise, n):
    return [np.argmax(np.diff(rss / noise**2) + penalty >= 0, axis=-1) for penalty in (2, np.log(n))]


def batched_qr_study():
    for _ in range(10):
        for noise, x, y in experiments(REPEATS // 10):
            z = np.linalg.qr(np.concatenate([chebvander(2 * x - 1, 10), y[..., None]], axis=2), mode="r")[:, 1:, -1]
            answers(np.cumsum(z[:, ::-1] ** 2, axis=1)[:, ::-1], noise, x.shape[1])


def polyfit_study(count):
    for noise, xs, ys in experiments(count):
        answers(
            np.array([[rss.sum() for rss in polyfit_loop(x, y, 10)] for x, y in zip(xs, ys, strict=True)]),
            noise,
            xs.shape[1],
        )


def compared(job, alternative, ours, theirs):
    ratio = f"{theirs / ours:,.1f}× faster" if ours < theirs else f"{ours / theirs:.2f}× as long"
    row(job, ms(ours), f"{alternative}: {ms(theirs)}", ratio)


def peak_bytes(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def run(folder):
    warnings.simplefilter("ignore")
    row("Job", "polyselect", "Alternative", "Ratio", heading=True)
    for design in ("uniform", "normal", "lognormal"):
        x, y = sample(10**6, design)
        ours, qr = side_by_side(lambda x=x, y=y: ps.select(ps.Data(x, y), "bic"), lambda x=x, y=y: one_qr(x, y))
        compared(f"Select, 1,000,000 {design} x", "one QR", ours, qr)
        if design == "uniform":
            compared("The same", "`polyfit` loop", ours, *side_by_side(lambda x=x, y=y: polyfit_loop(x, y), rounds=1))
    x, y = sample(50)
    times = side_by_side(lambda: ps.select(ps.Data(x, y), "bic"), lambda: polyfit_loop(x, y), rounds=500)
    compared("Select, 50 points", "`polyfit` loop", *times)

    small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
    for path, n in ((small, 50), (large, 10**6)):
        np.savetxt(path, np.transpose(sample(n)), "%.9g", ",", header="x,y", comments="")
    command = Path(sys.executable).with_name("polyselect")
    others = process(sys.executable, "-c", STATSMODELS, small), process(sys.executable, "-c", "import numpy")
    ours, statsmodels, numpy = side_by_side(process(command, "select", small), *others, rounds=15)
    compared("`polyselect select`, 50 rows", "statsmodels script", ours, statsmodels)
    compared("The same", "`import numpy`", ours, numpy)
    times = side_by_side(lambda: ps.load(large), lambda: np.loadtxt(large, delimiter=",", skiprows=1), rounds=9)
    compared("Load a CSV of 1,000,000 rows", "`numpy.loadtxt`", *times)

    jobs = (
        lambda: ps.study(POINTS, NOISE, SIZES, max_degree=10),
        batched_qr_study,
        lambda: polyfit_study(REPEATS // 100),
    )
    ours, qr, loop = side_by_side(*jobs, rounds=3)
    compared("Study, 25 cells × 10,000", "batched QR", ours, qr)
    compared("The same", "`polyfit` loop", ours, 100 * loop)

    for job, settings in (
        ("a formula", {"truth": "sine"}),
        ("growing noise", {"points": POINTS, "noise_kind": "growing"}),
    ):
        (ours,) = side_by_side(
            lambda settings=settings: ps.study(noise=NOISE, n=SIZES, max_degree=10, **settings), rounds=3
        )
        compared(f"The same with {job}", "batched QR", ours, qr)
    x, y = sample(50)
    times = side_by_side(lambda: ps.select(ps.Data(x, y), "cv"), lambda: grid_search(x, y), rounds=9)
    compared("Select by 10 folds, 50 rows", "`GridSearchCV`", *times)
    x, y = sample(10**6)
    times = side_by_side(lambda: ps.select(ps.Data(x, y), "cv"), lambda: ps.select(ps.Data(x, y), "bic"))
    compared("The same, 1,000,000 rows", "our BIC", *times)

    row("Ten times the rows (100,000 to 1,000,000)", "Time", "Memory", heading=True)
    jobs = {
        "Select": lambda x, y, _: ps.select(ps.Data(x, y), "bic"),
        "Select by LOO": lambda x, y, _: ps.select(ps.Data(x, y), "loo"),
        "Coefficients": lambda x, y, _: ps.fit(ps.Data(x, y), 3).standard_errors,
        "Generate": lambda x, *_: ps.generate(POINTS, n=len(x)),
        "Load CSV": lambda *inputs: ps.load(inputs[2]),
    }
    x, y = sample(10**6)
    np.savetxt(small, np.transpose(sample(10**5)), "%.9g", ",", header="x,y", comments="")
    for name, job in jobs.items():
        pair = lambda job=job: job(x[: 10**5], y[: 10**5], small), lambda job=job: job(x, y, large)
        (few, many), (little, much) = side_by_side(*pair, rounds=7), map(peak_bytes, pair)
        row(name, f"{many / few:.1f}×", f"{much / little:.1f}×")
