"""How good is the advice? Simulated data with known truths, beside the usual ways of choosing a degree."""

import shutil
import subprocess
import time
import warnings
from collections import defaultdict
from itertools import product

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.special import stdtrit

import polyselect as ps
from tests import worlds
from tests.benchmarks.measuring import ms, row, side_by_side
from tests.benchmarks.numerics import grid_search, one_qr

REPEATS = 10
FIELDS = {
    "Tuned": (worlds.TUNED, ("even", "random", "skewed"), (12, 25, 50, 150), (0.02, 0.1)),
    "Unseen": (worlds.UNSEEN, ("repeated", "middle", "skewed"), (15, 30, 80, 250), (0.03, 0.08)),
}
SERIES = (30, 60, 100, 200)  # correlated noise is drawn on even x, at these sizes


def peers(x, y, grid, generator):
    """Each one's degree, curve and 95% half width; and the curve of every degree."""
    n, top = len(x), min(20, len(x) // 2, len(set(x)) - 2)
    columns, on_grid = (legvander(2 * (at - x[0]) / (x[-1] - x[0]) - 1, top) for at in (x, grid))
    q, r = np.linalg.qr(columns)
    fresh, z, k = on_grid @ np.linalg.inv(r), q.T @ y, np.arange(1, top + 2)
    residuals, curves, leverage = y[:, None] - np.cumsum(q * z, 1), np.cumsum(fresh * z, 1), np.cumsum(fresh**2, 1)
    rss, folds, held_out = (residuals**2).sum(0), generator.permutation(n) % 5, np.zeros(top + 1)
    for fold in range(5):
        part_q, part_r = np.linalg.qr(columns[folds != fold])
        fits = np.cumsum(np.linalg.pinv(part_r) * (part_q.T @ y[folds != fold]), 1)
        held_out += ((y[folds == fold, None] - columns[folds == fold] @ fits) ** 2).sum(0)
    scores = {
        "AIC": n * np.log(rss) + 2 * k,
        "BIC": n * np.log(rss) + np.log(n) * k,
        "AICc": n * np.log(rss) + 2 * (k + 1) * n / (n - k - 2),
        "LOO": ((residuals / np.maximum(1 - np.cumsum(q * q, 1), 1e-12)) ** 2).sum(0),
        "5-fold": held_out,
        "DEE": rss / (n - k) * (1 + leverage.mean(0)),  # Chapelle, Vapnik and Bengio (2002)
    }
    degrees = {name: int(score.argmin()) for name, score in scores.items()}
    widths = stdtrit(n - k, 0.975) * np.sqrt(rss / (n - k) * leverage)
    return {name: (d, curves[:, d], widths[:, d]) for name, d in degrees.items()}, curves


def play(kind, truths, designs, sizes, levels, generator, repeats=REPEATS):
    """By entrant, a row for each case: right, error ratio, coverage. And for the advice: clear, and the kind found."""
    seen, verdicts = defaultdict(list), []
    if kind == "correlated":
        designs, sizes = ("even",) * 3, SERIES
    for (truth, degree), spacing, n, level, _ in product(truths.values(), designs, sizes, levels, range(repeats)):
        x = worlds.design(spacing, n, generator)
        y, grid = truth(x) + level * worlds.draw(kind, x, generator), np.linspace(x[0], x[-1], 60)
        answers, curves = peers(x, y, grid, generator)
        fit = ps.fit(ps.Data(x, y))
        answers["advice"] = fit.degree, fit(grid), fit.half_widths(grid)[0]
        verdicts.append(("clear" in fit.clarity, fit.assumed == kind))
        noise = np.mean((level * worlds.size(kind, grid)) ** 2)
        best = ((curves - truth(grid)[:, None]) ** 2).mean(0).min() + noise
        for name, (chosen, curve, width) in answers.items():
            off = curve - truth(grid)
            right = np.nan if degree is None else chosen == degree
            seen[name].append((right, (np.mean(off**2) + noise) / best, np.mean(abs(off) <= width)))
    return {name: np.array(rows, float).T for name, rows in seen.items()}, np.array(verdicts).T


def quality():
    heads = "Right degree", "Typical error", "Wild", "Band covers", "Clear: right", "Right: clear", "Kind found"
    row("Truths", "Noise", *heads, heading=True)
    for (field, settings), kind in product(FIELDS.items(), worlds.KINDS):
        seen, (clear, found) = play(kind, *settings, np.random.default_rng())
        rights = {name: np.nanmean(figures[0]) for name, figures in seen.items()}
        errors = {name: np.exp(np.log(figures[1]).mean()) for name, figures in seen.items()}
        right, ratio, covered = seen["advice"]
        row(
            *(field, kind, f"{rights.pop('advice'):.0%} ({max(rights.values()):.0%})"),
            f"{errors.pop('advice'):.2f} ({min(errors.values()):.2f})",
            *(f"{np.mean(ratio > 10):.1%}", f"{covered.mean():.0%}", f"{np.nanmean(right[clear]):.0%}"),
            *(f"{clear[right == 1].mean():.0%}", f"{found.mean():.0%}"),
        )


def designs():
    row("Design", "Right degree", "Band covers, at its worst", heading=True)
    for name, design in worlds.DESIGNS.items():
        shares = worlds.on_a_design(design, lambda x, y: ps.fit(ps.Data(x, y)), 1000, np.random.default_rng())
        row(name, *(f"{share:.0%}" for share in shares))


def estimates(repeats=4):
    """How often the advice's intervals cover. A peak counts where the fit has as many turns as the truth."""
    row("Noise", "Slope", "Area", "Peak", heading=True)
    generator = np.random.default_rng()
    for kind in worlds.KINDS:
        covered = defaultdict(list)
        for truths, designs, sizes, levels in FIELDS.values():
            if kind == "correlated":
                designs, sizes = ("even",) * 3, SERIES
            polynomials = [truth for truth, degree in truths.values() if degree is not None]
            for truth, spacing, n, level, _ in product(polynomials, designs, sizes, levels, range(repeats)):
                x = worlds.design(spacing, n, generator)
                fit = ps.fit(ps.Data(x, truth(x) + level * worlds.draw(kind, x, generator)))
                exact = np.polynomial.Polynomial.fit(grid := np.linspace(0, 1, 50), truth(grid), 8).convert().trim(1e-7)
                at, start, end = generator.uniform(x[0], x[-1], 3)
                turns = [turn.real for turn in exact.deriv().roots() if not turn.imag and x[0] < turn.real < x[-1]]
                pairs = [("Slope", fit.slope(at), exact.deriv()(at))]
                pairs.append(("Area", fit.area(start, end), exact.integ()(end) - exact.integ()(start)))
                for turn in turns if (peaks := fit.peaks()) else ():
                    pairs.append(("Peak", min(peaks, key=lambda peak, turn=turn: abs(peak.x - turn)), turn))
                for name, found, true in pairs[: 2 + len(turns) * (len(peaks) == len(turns))]:
                    low, high = found.interval
                    covered[name].append((low is None or low <= true) and (high is None or true <= high))
        row(kind, *(f"{np.mean(covered[name]):.1%}" for name in ("Slope", "Area", "Peak")))


def groups(count=1000):
    import statsmodels.api as sm

    generator = np.random.default_rng()
    x = generator.uniform(0, 10, (count, 50))
    y = 1 + x + 0.1 * x * x + generator.standard_normal(x.shape)
    table = {"x": x.ravel(), "y": y.ravel(), "sensor": np.arange(count).repeat(50)}

    def ours(degree):
        fits = ps.fit_groups(table, degree, x="x", y="y", by="sensor")
        return [(fit.coefficients, fit.standard_errors) for fit in fits.values()]

    def loop():
        fits = (sm.OLS(b, np.vander(a, 3)).fit() for a, b in zip(x, y, strict=True))
        return [(fit.params, fit.bse) for fit in fits]

    named, theirs, advised = side_by_side(lambda: ours(2), loop, lambda: ours(None), rounds=3)
    print(f"\n{count:,} groups at degree 2: {ms(named)}. A statsmodels loop takes {theirs / named:.1f}× as long.")
    print(f"With the advice: {ms(advised)}. A loop of mgcv::gam takes {count * one_gam() / advised:.1f}× as long.")


def speed():
    generator = np.random.default_rng()
    row("`ps.fit(data)`", "50 rows", "`GridSearchCV` takes", "1,000,000 rows", "One QR takes", heading=True)
    for kind in worlds.KINDS:
        cells = []
        for n, rounds, other in ((50, 15, grid_search), (10**6, 3, one_qr)):
            x, order = np.sort(generator.random(n)), generator.permutation(n)
            sets = [(x[order], ((x - 0.3) ** 2 + 0.05 * worlds.draw(kind, x, generator))[order]) for _ in range(rounds)]
            mine, theirs = iter(sets), iter(sets)
            ours, others = side_by_side(
                lambda mine=mine: ps.fit(ps.Data(*next(mine))),
                lambda theirs=theirs, other=other: other(*next(theirs)),
                rounds=rounds,
            )
            cells += [ms(ours), f"{others / ours:.1f}× as long"]
        row(f"{kind} noise", *cells)


def one_gam(rounds=200):
    """Return the seconds that mgcv takes over 50 rows, or nan without R."""
    if not shutil.which("Rscript"):
        return np.nan
    gam = 'x = runif(50); y = (x - 0.3)^2 + 0.05 * rnorm(50); mgcv::gam(y ~ s(x), method = "REML")'
    script = f"once = function() {{ {gam} }}; g = once(); cat(system.time(for (i in 1:{rounds}) once())[3])"
    return float(subprocess.run(["Rscript", "-e", script], capture_output=True, check=True).stdout) / rounds


def against_mgcv(rounds=200):
    theirs = one_gam()
    generator, start = np.random.default_rng(), time.perf_counter()
    for x in generator.random((rounds, 50)):
        ps.fit(ps.Data(x, (x - 0.3) ** 2 + 0.05 * generator.standard_normal(50)))
    ours = (time.perf_counter() - start) / rounds
    print(f"\nOn 50 rows, on average: {ms(ours)}. One mgcv::gam by REML takes {theirs / ours:.1f}× as long.")


def study_by_risk(repeats=1600):
    start = time.perf_counter()
    ps.study("0,0.2 0.3,0 1,1", 0.1, 35, criterion="risk", repeats=repeats, seed=np.random.default_rng().integers(999))
    print(f"A cell of a study by risk, {repeats:,} repeats at n = 35: {ms(time.perf_counter() - start)}.")


def run(folder):
    warnings.simplefilter("ignore")
    speed()
    against_mgcv()
    study_by_risk()
    groups()
    quality()
    estimates()
    designs()
