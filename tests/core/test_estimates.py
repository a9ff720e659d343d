"""Slopes, areas, peaks, unknowns and tolerances, against R 4.2.2, statsmodels' formulas and calculus."""

import csv
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import integrate, stats

import polyselect as ps
from tests.present.test_equations import in_spreadsheet
from tests.references import DATA

ADDITION, THERMISTOR = DATA / "standard_addition.csv", DATA / "thermistor_table.csv"


def by_numpy(x, y, degree):
    """The coefficients from the constant up, their covariance, and t at 95%."""
    coefficients, covariance = np.polyfit(x, y, degree, cov=True)
    return coefficients[::-1], covariance[::-1, ::-1], stats.t.ppf(0.975, len(x) - degree - 1)


def test_a_slope_and_an_area_as_r_gives_them(cli):
    fields = cli.json("inspect", "cars", "--degree", 2, "--slope", 15, "--area", "10:20")
    ((slope,), (area,)) = fields["slopes"], fields["areas"]
    assert [slope["x"], slope["slope"], *slope["interval"]] == pytest.approx(
        [15, 3.912067, 3.086782, 4.737351], rel=3e-7
    )
    found = [area["from"], area["to"], area["area"], *area["interval"]]
    assert found == pytest.approx([10, 20, 394.9329, 344.7269, 445.1389], rel=3e-7)
    assert fields["coefficient_intervals"][2] == pytest.approx([-0.03275162, 0.2326702], rel=1e-6)


def test_a_peak_has_fiellers_interval():
    auto = ps.load("auto")
    (peak,), (b, v, t) = ps.fit(auto, 2).peaks(), by_numpy(auto.x, auto.y, 2)
    quadratic = [4 * (b[2] ** 2 - t * t * v[2, 2]), 4 * (b[1] * b[2] - t * t * v[1, 2]), b[1] ** 2 - t * t * v[1, 1]]
    assert (peak.kind, peak.x) == ("minimum", pytest.approx(189.4254, abs=1e-4))
    assert peak.interval == pytest.approx(sorted(np.roots(quadratic)), rel=1e-7)


@pytest.mark.parametrize("seed", range(10))
def test_the_turns_of_a_known_curve(seed):
    random = np.random.default_rng(seed)
    turns, start = np.sort(random.choice(np.arange(1, 20), random.integers(1, 6), replace=False)), 10.0 ** (seed - 1)
    x = np.linspace(0, 20, 60)
    curve = np.polynomial.Polynomial.fromroots(turns).integ()
    peaks = ps.fit(ps.Data(start + x, curve(x)), len(turns) + 1).peaks()
    assert [peak.x - start for peak in peaks] == pytest.approx(turns, abs=1e-5)
    assert [peak.kind for peak in peaks][::-1] == (["minimum", "maximum"] * 3)[: len(turns)]


def test_a_slope_that_only_touches_zero_is_no_peak():
    x = np.linspace(-1, 1, 21)
    assert ps.fit(ps.Data(x, x**3), 3).peaks() == []


@pytest.mark.parametrize("log", ["x", "y", "xy"])
def test_under_a_logarithm_estimates_are_in_own_units(log):
    cars = ps.load("cars")
    x, y = (np.log(values) if axis in log else values for axis, values in (("x", cars.x), ("y", cars.y)))
    (b, v, t), fit = by_numpy(x, y, 2), ps.fit(cars, 2, log=log)

    def curve(at, b):
        value = np.polyval(b[::-1], np.log(at) if "x" in log else at)
        return np.exp(value) if "y" in log else value

    def with_half_width(measure):
        gradient = np.array([(measure(b + step) - measure(b - step)) / 2e-6 for step in 1e-6 * np.eye(3)])
        return measure(b), t * np.sqrt(gradient @ v @ gradient)

    slope, half = with_half_width(lambda b: (curve(15.001, b) - curve(14.999, b)) / 0.002)
    assert [fit.slope(15).slope, *fit.slope(15).interval] == pytest.approx(
        [slope, slope - half, slope + half], rel=1e-4
    )
    area, half = with_half_width(lambda b: integrate.quad(curve, 10, 20, (b,))[0])
    ends = area * np.exp([-half / area, half / area]) if "y" in log else [area - half, area + half]
    assert [fit.area(10, 20).area, *fit.area(10, 20).interval] == pytest.approx([area, *ends], rel=1e-5)


@pytest.mark.parametrize(("hours", "unit", "size"), [(1, "hour", 1), (24, "day", 24), (24 * 100, "year", 24 * 365.25)])
def test_a_slope_against_dates_names_its_unit(hours, unit, size):
    x = np.datetime64("2024-01-01T00") + np.timedelta64(hours, "h") * np.arange(12)
    fit = ps.fit(ps.Data(x, 3.0 * hours * np.arange(12) / size), 1)
    assert (fit.slope(x[4]).per, fit.slope(x[4]).slope) == (unit, pytest.approx(3))
    assert fit.area().area == pytest.approx(1.5 * (11 * hours / size) ** 2)
    assert f"slope = 3 per {unit}" in ps.report(fit.data, degree=1, slope=x[4])


def test_standard_addition_as_r_gives_it():
    fit = ps.fit(ps.load(ADDITION), 1)
    (three,), (exact,) = fit.solve(0, readings=3), fit.solve(0, readings="exact")
    assert [three.x, *three.interval] == pytest.approx([-17.26054, -19.48136, -15.24943], rel=1e-6)
    assert exact.interval == pytest.approx([-19.29383, -15.43696], rel=1e-6)


def test_a_root_within_the_data_comes_first():
    x = np.linspace(0, 10, 12)
    first, second = ps.fit(ps.Data(x, (x + 1) ** 2), 2).solve(4)
    assert (first.x, first.extrapolation, second.x) == (pytest.approx(1), False, pytest.approx(-3))


UNKNOWNS = {
    "down": "id,signal\nA,0.50\nB,0.7\nA,0.52\nA,0.57\n",
    "across": "Sample,od 1,od 2,od 3\nA,0.50,0.52,0.57\nB,0.7,,\n",
    "no headings": "A,0.50,0.52,0.57\nB,0.7\n",
    "decimal commas": "Probe;Signal\nA;0,50\n;0,52\n;0,57\nB;0,7\n",
    "other columns": "Plate 7\nid\trep\tdil\tsignal\nA\t1\t10\t0.50\nA\t2\t10\t0.52\nA\t3\t10\t0.57\nB\t1\t5\t0.7\n",
}


@pytest.mark.parametrize("form", UNKNOWNS)
def test_a_table_of_unknowns(cli, form):
    Path("u.csv").write_text(UNKNOWNS[form])
    found = cli.json("inspect", ADDITION, "--degree", 1, "--solve", "@u.csv", "--estimates", "out.csv")["solutions"]
    fit = ps.fit(ps.load(ADDITION), 1)
    assert [(one["id"], one["readings"]) for one in found] == [("A", 3), ("B", 1)]
    for one, (expected,) in zip(found, [fit.solve(0.53, readings=3), fit.solve(0.7)], strict=True):
        assert [one["x"], *one["interval"]] == pytest.approx([expected.x, *expected.interval])
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [float(row["interval_low"]) for row in rows] == [one["interval"][0] for one in found]
    assert fit.solve({"A": [0.5, 0.52, 0.57], "B": 0.7}) == fit.solve("@u.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,mass,volume\nA,1,2\n", "which of 'mass', 'volume' are readings"),
        ("1,50,52\n2,70,71\n", "may be IDs or readings"),
        ("id,y\nA,0.5\nB,O.7\nC,0.6\n", "line 3"),
    ],
)
def test_unknowns_that_cannot_be_read(cli, text, cause):
    Path("u.csv").write_text(text)
    assert cause in cli.refusal("inspect", ADDITION, "--solve", "@u.csv")


def test_a_sample_with_no_answer_keeps_its_row(cli):
    Path("u.csv").write_text("id,y\n=1+1,1e6\nempty,NA\nfine,20\n")
    text = cli.text("inspect", "auto", "--degree", 2, "--solve", "@u.csv", "--estimates", "out.csv")
    assert re.search(r"empty +0 +- +- +no readings", text)
    assert [row[1] for row in csv.reader(Path("out.csv").read_text().splitlines())] == ["id", "'=1+1", "empty", "fine"]


def test_each_standard_is_worked_back_on_its_own_side_of_a_turn(cli):
    rows = np.genfromtxt(cli.text("inspect", "auto", "--degree", 2, "-o", "-").splitlines(), delimiter=",", names=True)
    c, b, a = by_numpy(rows["horsepower"], rows["mpg"], 2)[0]
    with np.errstate(invalid="ignore"):
        reach = np.sqrt(b * b - 4 * a * (c - rows["mpg"])) * np.sign(rows["horsepower"] + b / (2 * a))
    assert rows["back_calculated"] == pytest.approx((reach - b) / (2 * a), nan_ok=True)


def test_a_tolerance(cli):
    fields = cli.json("inspect", THERMISTOR, "--tolerance", 0.5)
    assert (fields["degree"], fields["largest_residual"], fields["findings"]) == (10, pytest.approx(0.4792446), [])
    assert cli.text("select", THERMISTOR, "--tolerance", 0.5).splitlines()[-2:] == [
        "Degree: 10 Largest residual: 0.479245: BETTER",
        "The tolerance deems the answer DEGREE 10",
    ]
    code = cli.text("inspect", THERMISTOR, "--tolerance", 0.5, "--equation", "c")
    assert "// Valid for x from 142 to 3996. The largest error at the 34 samples is 0.48." in code


def test_a_tolerance_that_is_missed_or_gives_a_curve_that_turns():
    assert "No degree up to 3 is within ±0.5" in ps.fit(ps.load(THERMISTOR), tolerance=0.5, max_degree=3).clarity
    x = np.linspace(0, 3, 30)
    wave = ps.fit(ps.Data(x, np.sin(x)), tolerance=1e-4)
    assert [one.kind for one in wave.findings] == ["turns"]
    assert "at x = 1.57" in wave.notes[0]


def test_under_a_logarithm_a_tolerance_is_in_units_of_y():
    table = ps.load("pressure")
    fit = ps.fit(table, tolerance=2, log="y")
    assert (
        np.abs(fit(table.x) - table.y).max()
        <= 2
        < np.abs(ps.fit(table, fit.degree - 1, log="y")(table.x) - table.y).max()
    )


def test_for_a_paper(cli):
    cli.text("inspect", "cars", "--figure", "f.svg", "--figure-size", "85x60mm", "--x-label", "Speed <mph>")
    root = ElementTree.parse("f.svg").getroot()
    assert (root.get("width"), root.get("height")) == ("85mm", "60mm")
    assert {"Speed <mph>", "dist"} <= {text.text for text in root.iter("{http://www.w3.org/2000/svg}text")}
    fit = ps.fit(ps.load("cars"), criterion="aic")
    assert "degree 2 in speed was fitted to dist for 50 samples, by least squares" in fit.methods
    assert "Methods. A polynomial of degree 2" in ps.report(ps.load("cars"), criterion="aic")
    assert ps.equation(fit, "latex") == r"y = 2.47 + 0.9133\,x + 0.09996\,x^{2}"
    formula = ps.equation(fit, "spreadsheet")
    assert not set(formula) & set(".,;")
    assert in_spreadsheet(formula, 15) == pytest.approx(fit(15))
    long = ps.equation(ps.fit(ps.load(THERMISTOR), 10), "latex").splitlines()
    assert (long[0], max(map(len, long)) < 100) == (r"\begin{aligned}", True)


def test_a_reading_in_words_costs_only_its_own_sample(cli):
    Path("u.csv").write_text("id,area 1,area 2\nA,48,52\nB,n.d.,n.d.\nC,OVRFLW,60\nD,<0.5,3\n")
    first, *others = ps.fit(ps.load("cars"), 1).solve("@u.csv")
    assert (first.readings, first.x, first.reason) == (2, pytest.approx((50 + 17.579095) / 3.932409), None)
    assert [(one.x, one.reason) for one in others] == [
        (None, f"it reads {text!r}") for text in ("n.d.", "OVRFLW", "<0.5")
    ]


def test_a_tolerance_takes_no_curve_that_swings_between_the_rows():
    celsius = np.arange(-20.0, 101, 5)
    table = ps.Data(10_000 * np.exp(3950 * (1 / (celsius + 273.15) - 1 / 298.15)), celsius)
    fit = ps.fit(table, tolerance=0.05)
    assert abs(fit(95_000) + 18) < 3 * fit.largest_error  # the thermistor reads -18 there
    assert [one.kind for one in fit.findings if one.kind != "turns"] == ["beyond-tolerance", "logarithm"]
    assert "--log x" in fit.notes[-1]
    assert "swings" in [one.kind for one in ps.fit(table, 17, tolerance=0.05).findings]


@pytest.mark.parametrize("truth", [np.sqrt, np.exp, np.cos, np.log1p, lambda x: (x - 2) ** 4])
@pytest.mark.parametrize("rows", [9, 21, 200])
def test_a_smooth_table_is_not_taken_to_swing(truth, rows):
    x = np.linspace(0, 4, rows)
    tolerance = np.ptp(truth(x)) / 25
    lowest = next(
        k for k in range(rows) if np.abs(np.polynomial.Legendre.fit(x, truth(x), k)(x) - truth(x)).max() <= tolerance
    )
    assert ps.fit(ps.Data(x, truth(x)), tolerance=tolerance).degree == lowest


def test_a_y_that_is_never_reached_keeps_its_row(cli):
    cli.text("inspect", "cars", "--degree", 2, "--solve", 50, "--solve=-500", "--estimates", "e.csv")
    *_, last = csv.DictReader(Path("e.csv").read_text().splitlines())
    assert (float(last["y"]), last["x"], last["reason"]) == (-500, "", "the curve has none")


def test_the_methods_name_what_was_done_to_the_rows():
    methods = ps.fit(ps.load("cars", exclude=3, move="5:10,20"), 1).methods
    assert "Row 3 was left out. Row 5 was moved to (10, 20)." in methods


def test_unknowns_that_cannot_be_trusted_say_why():
    x = np.arange(1.0, 11)
    data = ps.Data(x, 100 * x * np.exp(np.random.default_rng(0).normal(0, 0.01, 10)))
    fine, zero, torn = ps.fit(data, 1, log="xy").solve({"a": [500, 505], "b": [0, 3], "c": [500, 505, 900]})
    assert (fine.x, fine.reason) == (pytest.approx(5, rel=0.02), None)
    assert (zero.x, zero.reason) == (None, "a reading is not above 0")
    assert torn.reason.startswith("its readings scatter")


def test_a_range_of_dates_includes_its_last_day_and_a_year_is_no_count_of_seconds():
    data = ps.Data(np.datetime64("2024-03-01T09:00") + np.arange(10) * np.timedelta64(1, "D"), np.arange(10) ** 2)
    assert ps.fit(data, 1, x_range="2024-03-01:2024-03-05").n == 5
    with pytest.raises(ps.InputError, match="write 2025-01-01"):
        ps.report(data, degree=1, at="2025")


def test_the_command_for_a_named_degree_has_a_tolerance_only_if_that_was_in_force():
    assert "--tolerance 5" in ps.fit(ps.load("pressure"), 3, tolerance=5).command
    assert "--tolerance" not in ps.fit(ps.load("pressure"), 3, tolerance=5, criterion="aic").command
