"""Write odds, repeats and learning curves as lines of text."""

from polyselect.core.analysis.criteria import CRITERIA
from polyselect.core.simulation.experiments import WILD, ErrorRatio
from polyselect.core.simulation.learning_curves import LearningCurve
from polyselect.core.simulation.odds import Odds
from polyselect.core.simulation.repeats import Repeats
from polyselect.present.text.numbers import NONE, percent, short
from polyselect.present.text.spans import Line, columns, heads, line_of

ERROR_RATIO = "The answer's test error over the best degree's"
UNSTABLE = "? rare wild fits drive this mean: see the median"


def odds_text(odds: Odds, mark: str = "") -> str:
    return "  ".join(f"{CRITERIA[key].name} {mark}{percent(chance)}" for key, chance in odds.chances.items())


def odds_lines(odds: Odds) -> list[Line]:
    ratios = [line_of(f"{CRITERIA[key].name}: {ratio_text(ratio)}") for key, ratio in odds.error_ratio.items()]
    lines = [line_of(f"{ERROR_RATIO} (simulated, search {odds.search})", "title"), *ratios] if ratios else []
    if odds.true_degree is None:
        return [*lines, line_of("The truth is not a polynomial, so no degree is right.")]
    return [
        *lines,
        line_of(f"Odds of finding degree {odds.true_degree} ({odds.method}, search {odds.search}): {odds_text(odds)}"),
    ]


def times(ratio: float | None) -> str:
    if ratio is None:
        return NONE
    if ratio < 10:
        return f"{ratio:.2f}"
    if ratio < 1e5:
        return short(ratio) if ratio < 999 else f"{round(ratio, -2):.0f}"
    return short(ratio, 1)


def ratio_text(ratio: ErrorRatio, brief: bool = False) -> str:
    if brief:
        return f"error: 95% below {times(ratio.p95)}, {percent(ratio.wild)} over {WILD}"
    return f"median {times(ratio.median)}, 95% below {times(ratio.p95)}, {percent(ratio.wild)} wild (over {WILD})"


def learning_lines(curve: LearningCurve) -> list[Line]:
    rows = [
        [(text, "text") for text in (str(n), short(training, 4), short(test, 4))] for n, training, test in curve.sizes
    ]
    title = f"Median squared error of degree {curve.degree}; the noise variance is {short(curve.noise, 4)}"
    return [line_of(title, "title"), *columns([heads("n", "training", "test"), *rows], 3)]


def repeats_table(repeats: Repeats, gap: int = 2) -> list[Line]:
    """Return a heading, then a row for each degree."""
    best = min(repeats.degrees, key=lambda parts: float("inf") if parts.total is None else parts.total)
    rows = [heads("deg", "bias^2", "variance", "noise", "total ", "median")]
    for parts in repeats.degrees:
        wild = "?" if parts.unstable else " "
        role = "better" if parts is best else "text"
        texts = short(parts.bias2, 2), short(parts.variance) + wild, short(parts.noise, 2)
        total = ("*" if parts is best else "") + short(parts.total) + wild
        rows.append([(text, role) for text in (str(parts.degree), *texts, total, short(parts.median))])
    return columns(rows, gap)


def repeats_lines(repeats: Repeats) -> list[Line]:
    key = [line_of(UNSTABLE, "dim")] if any(parts.unstable for parts in repeats.degrees) else []
    steady = [
        parts.margin / parts.total for parts in repeats.degrees if parts.margin and parts.total and not parts.unstable
    ]
    if steady:
        key.append(line_of(f"Sampling error of a total with no ?: +/-{100 * max(steady):.2g}% at most", "dim"))
    title = f"Squared error on new data, over {repeats.count} fresh data sets (* the lowest)"
    return [line_of(title, "title"), *repeats_table(repeats), *key]
