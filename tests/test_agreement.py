"""Every interface must show the same analysis, for requests drawn at random over all the options."""

import io
import json
import os
import re
import shlex
import sys
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import polyselect as ps
from polyselect.app.actions.readouts import ask_the_fit
from polyselect.cli.commands import launch as launching
from polyselect.cli.parser import Parser
from polyselect.core.analysis.criteria import CRITERIA
from polyselect.core.analysis.request import OF_DATA, OPTIONS, Stage, names_in
from polyselect.core.models.noise_models import ASSUMPTIONS
from polyselect.files.store import notebook
from polyselect.present.estimates import ESTIMATES
from polyselect.present.text.spans import as_text

SEEDS = 8 * int(os.environ.get("POLYSELECT_FUZZ", "1"))


def inside(values, random):
    return float(f"{np.quantile(values, random.uniform(0.1, 0.9)):.4g}")


# For each option: how often it is given, and how its value is drawn.
DRAWS = {
    "move": (0.15, lambda random, data: f"3:{inside(data.x, random)},{inside(data.y, random)}"),
    "exclude": (0.3, lambda random, data: sorted(random.choice(np.arange(4, 15), 2, replace=False).tolist())),
    "x_range": (0.2, lambda random, data: (float(np.quantile(data.x, 0.1)), None)),
    "log": (0.25, lambda random, data: str(random.choice(["x", "y", "xy"]))),
    "through": (0.35, lambda random, data: (float(f"{data.x.min() * 0.9:.3g}"), inside(data.y[:3], random))),
    "estimate_noise": (0.2, lambda random, data: True),
    "assume": (0.4, lambda random, data: str(random.choice(list(ASSUMPTIONS)))),
    "criterion": (0.5, lambda random, data: str(random.choice(list(CRITERIA)))),
    "search": (0.4, lambda random, data: str(random.choice(["all", "first-worse"]))),
    "max_degree": (0.3, lambda random, data: random.randint(2, 7)),
    "folds": (0.3, lambda random, data: random.randint(1, 7)),
    "seed": (0.3, lambda random, data: random.randint(100)),
    "degree": (0.4, lambda random, data: random.randint(0, 6)),
    "ridge": (0.25, lambda random, data: [1e-9, 0.01, 3, "auto"][random.randint(4)]),
    "level": (0.3, lambda random, data: 0.8),
    "validate": (0.3, lambda random, data: random.randint(3)),
    "at": (0.6, lambda random, data: [inside(data.x, random), float(data.x.max() * 1.1)]),
    "solve": (0.3, lambda random, data: [inside(data.y, random)]),
    "readings": (0.3, lambda random, data: [3, "exact"][random.randint(2)]),
    "slope": (0.3, lambda random, data: [inside(data.x, random)]),
    "area": (0.3, lambda random, data: [f"{inside(data.x, random)}:{inside(data.x, random)}"]),
    "peaks": (0.3, lambda random, data: True),
    "tolerance": (0.15, lambda random, data: float(f"{np.ptp(data.y) / 4:.2g}")),
    "each": (0.1, lambda random, data: True),
}


def drawn_source(random):
    """Return a DATA, and the options that read it."""
    kind = str(random.choice(["plain", "growing", "outliers", "correlated"]))
    data = ps.generate("0,3 0.4,3.5 1,7", 0.1, random.randint(20, 60), random.randint(1000), noise_kind=kind)
    ps.save(data, "generated.json", overwrite=True)
    table = np.column_stack([1 + 20 * data.x, data.y, random.uniform(0.05, 0.2, data.n)])
    np.savetxt("table.csv", table, delimiter=",", header="dose,effect,spread", comments="")
    readings = [{}, {"noise": 0.1}, {"sigma": "spread"}, {"weights": "spread"}, {"weights": "1/x"}]
    sources = [("cars", {}), ("pressure", {}), ("uspop", {}), ("auto", {}), ("generated.json", {})]
    sources += [("generated.json", {"noise": 0.2}), *(("table.csv", {"x": 1, "y": 2} | one) for one in readings)]
    return sources[random.randint(len(sources))]


def words(options):
    typed = []
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if value is True:
            typed.append(option)
        elif name in ("exclude", "through", "x_range"):
            typed += [option, (":" if name == "x_range" else ",").join("" if v is None else str(v) for v in value)]
        else:
            typed += [word for one in (value if isinstance(value, list) else [value]) for word in (option, str(one))]
    return typed


def only(options, *stages):
    return {name: value for name, value in options.items() if name in names_in(*stages)}


def same(expected, within=1e-7):
    """Numbers may differ by rounding, since a fit can share its factor with those of higher degrees."""
    if isinstance(expected, dict):
        return {key: same(value, within) for key, value in expected.items()}
    if isinstance(expected, list | tuple):
        return [same(value, within) for value in expected]
    return pytest.approx(expected, rel=within, abs=1e-12) if isinstance(expected, float) else expected


def without(fields, *keys):
    return {key: value for key, value in fields.items() if key not in ("equation", *keys)}


def as_in_json(value):
    if hasattr(value, "_asdict"):
        return {key: as_in_json(item) for key, item in value._asdict().items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [as_in_json(item) for item in value]
    return value


def run_shell(cli, command, *extra):
    """Run a command that may be a pipeline, and return what it prints."""
    *earlier, last = (shlex.split(part)[1:] for part in command.split("\\\n  |"))
    piped = "".join(cli.text(*part) for part in earlier)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
        return cli.text(*last, *extra)


def check_lines(shown, printed):
    """Each line that is shown was printed, up to the last few digits of its numbers."""

    def parts(line):
        pieces = re.split(r"(\d+\.\d+(?:e[-+]\d+)?)", " ".join(line.split()))
        return [float(piece) if index % 2 else piece for index, piece in enumerate(pieces)]

    lines = [parts(line) for line in printed.splitlines()]
    for line in filter(None, shown.splitlines()):
        assert same(parts(line)) in lines, line


def check_python(curve, fields, options):
    names = [name for name in fields if hasattr(type(curve), name) or name in ("ridge", "level")]
    names = set(names) - {"command", "peaks"}  # in Python the one asks for no estimates, and the other is a method
    assert len(names) > 20
    assert {name: as_in_json(getattr(curve, name)) for name in names} == same({name: fields[name] for name in names})
    assert as_in_json(list(curve.predict(options.get("at", [])))) == same(fields["predictions"])
    if "solve" in options:
        assert as_in_json(curve.solve(options["solve"][0], readings=options.get("readings", 1))) == same(
            fields["solutions"]
        )
    assert as_in_json(curve.slope(options.get("slope", []))) == same(fields["slopes"], 1e-5)
    assert as_in_json(curve.peaks() if "peaks" in options else []) == same(fields["peaks"], 1e-5)
    for ends, found in zip(options.get("area", []), fields["areas"], strict=True):
        assert as_in_json(curve.area(*ends.split(":"))[2:4]) == same([found["area"], found["interval"]])
    if "validate" in options:
        assert curve.validate(options["validate"]).rss == same(fields["validation"]["rss"])


def check_numbers_describe_the_curve(curve, fields):
    samples = curve.data
    misses, weights = samples.y - curve.fitted, np.ones(samples.n) if samples.weights is None else samples.weights
    if samples.sigma is not None:
        weights = samples.sigma**-2.0
    variation = weights @ (samples.y - np.average(samples.y, weights=weights)) ** 2
    assert fields["largest_residual"] == pytest.approx(np.abs(misses).max())
    assert fields["r_squared"] == pytest.approx(1 - weights @ misses**2 / variation, abs=1e-9)
    assert fields["residual_sd"] ** 2 * (samples.n - fields["effective_parameters"]) == pytest.approx(
        weights @ misses**2
    )
    assert fields["scores_of"] != "samples" or fields["rss"] == pytest.approx(weights @ misses**2)


def check_figure(svg, curve):
    """The samples' dots give the scale, by which the curve and the bands must lie on the predictions."""
    outlines = {}
    for path in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}path"):
        places = re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", path.get("d"))
        outlines.setdefault(path.get("class"), np.array(places, float))
    data, log = curve.data, curve.data.labels.log
    to_x, to_row = (
        np.polyfit(outlines["data dots"][:, 0], data.x, 1),
        np.polyfit(data.y, outlines["data dots"][:, 1], 1),
    )
    bottom = outlines["axes"][:, 1].max() - 1
    bands = [] if curve.samples.recipe else ["confidence", "prediction"]
    checked = 0
    for name in ["y", *bands]:
        columns, rows = outlines["fit solid" if name == "y" else f"{name} area"].reshape(-1, 2).T
        x = np.polyval(to_x, np.add.outer((-0.25, 0, 0.25), columns)).ravel()  # columns are rounded
        values = getattr(curve.predict(np.exp(x) if "x" in log else x), name).reshape(3, len(columns), -1)
        expected = np.polyval(to_row, np.log(values) if "y" in log else values)
        is_near = (expected.min(axis=0) - 0.3 < rows[:, None]) & (rows[:, None] < expected.max(axis=0) + 0.3)
        is_cut_off = (rows < 0.5) | (rows > bottom - 0.5)
        assert (is_near.any(axis=1) | is_cut_off).all(), name
        checked += np.count_nonzero(~is_cut_off)
    assert checked


def check_report(cli, report, fields):
    printouts = re.findall(r"(?s)```\n((?:(?!```).)*)```\s+```sh\n(.*?)\n```", report)
    assert len(printouts) >= 2
    for shown, command in printouts:
        printed = run_shell(cli, command)
        check_lines(shown, printed + cli.err)
    again = json.loads(run_shell(cli, printouts[0][1], "--json"))
    assert without(again, "command") == same(without(fields, "command"))


def lab_from(typed):
    parser = Parser("polyselect", "")
    launching.options(parser)
    return launching._lab(parser.parse(typed))


async def export(user, entry, name):
    await user.press("X " + "down " * entry + "enter")
    await user.type(name)
    return Path(name).read_text()


async def check_app(launch, cli, typed, options, text, fields, curve):
    lab = lab_from(typed).asking(validate=options.get("validate"), readings=options.get("readings"))
    if lab.recipe and "degree" not in options:  # it may have opened at the true degree
        lab = lab.asking(degree=lab.select().degree)
    notebook.add(lab, "")
    async with launch(lab=notebook.read_all()[0][0].lab) as user:
        shown = json.loads(await export(user, 3, "shown.json"))
        check_figure(await export(user, 1, "shown.svg"), curve)
        report = await export(user, 4, "shown.md")
        for estimate in ESTIMATES:
            for value in np.atleast_1d(options.get(estimate.option, [])):
                user.session.perform(partial(ask_the_fit, estimate=estimate))
                if estimate.prompt:
                    await user.until(lambda: user.app.screen is not user.app.main and user.app.screen.focused)
                    await user.type(str(value))
                await user.until(lambda option=estimate.option: option in user.session.estimates)
                check_lines(as_text(entry.line for entry in user.session.log.trace), text)
    check_report(cli, report, shown)
    # The app always has a degree on show, and gives the verdict only while that is the criterion's own curve.
    verdict = (
        ["clarity", "notes", "probability", "findings"] if bool(shown["clarity"]) != bool(fields["clarity"]) else []
    )
    assert not verdict or options.keys() & {"degree", "ridge"}
    skipped = "command", *verdict, *(estimate.key for estimate in ESTIMATES)
    assert without(shown, *skipped) == same(without(fields, *skipped))


def test_a_saved_option_can_be_cancelled(cli):
    ps.save(ps.load("cars", log="y", through=(1, 1), assume="growing"), "kept.json")
    plain = cli.json("inspect", "kept.json", "--no-log", "--no-through", "--no-assume", "--degree", 1)
    assert plain["coefficients"] == pytest.approx([-17.5790948905, 3.9324087591])
    assert json.loads(run_shell(cli, plain["command"], "--json"))["coefficients"] == same(plain["coefficients"])
    assert ps.fit(ps.load("kept.json"), 1, log=False, through=False, assume=False).rss == same(plain["rss"])


def test_a_penalty_silences_no_finding():
    auto = ps.load("auto")
    assert [one.kind for one in ps.fit(auto, 2, ridge=1e-9).findings] == [one.kind for one in ps.fit(auto, 2).findings]
    assert "penalty 10000 is too strong" in ps.fit(auto, 2, ridge=1e4).notes[0]


def test_every_option_is_drawn():
    assert DRAWS.keys() == OPTIONS.keys()


@pytest.mark.parametrize("seed", sorted({*range(SEEDS), 185, 191}))  # those two meet rare pairs of options
async def test_every_interface_shows_the_same_analysis(seed, cli, launch):
    random = np.random.RandomState(seed)
    for _ in range(5):
        source, reading = drawn_source(random)
        plain = ps.load(source, **reading)
        options = {name: draw(random, plain) for name, (chance, draw) in DRAWS.items() if random.rand() < chance}
        typed = [source, *words(reading | options)]
        if cli.run("inspect", *typed) == 0:
            break
        with pytest.raises(ps.InputError, match=re.escape(cli.err.splitlines()[-1].removeprefix("polyselect: "))):
            ps.report(plain, **options)
    text, fields = cli.text("inspect", *typed), cli.json("inspect", *typed, "--figure", "f.svg")
    of_data, of_fit = only(options, *OF_DATA), only(options, Stage.CHOICE, Stage.FIT)
    of_rest = of_fit | only(options, Stage.ESTIMATES)

    data = ps.load(source, **reading, **of_data)
    curve = ps.fit(data, **of_fit)
    check_python(curve, fields, options)
    check_python(ps.fit(plain, **of_data, **of_fit), fields, options)
    check_numbers_describe_the_curve(curve, fields)
    check_lines(str(curve), "\n".join([text, *fields["notes"]]))
    if "degree" not in options:
        chosen = cli.json("select", source, *words(reading | of_data | only(options, Stage.CHOICE)))
        assert (chosen["degree"], chosen["clarity"]) == (fields["degree"], text.splitlines()[0])

    check_figure(Path("f.svg").read_text(), curve)
    check_figure(curve.figure(), curve)
    assert without(json.loads(run_shell(cli, fields["command"], "--json"))) == same(without(fields))
    cli.text("report", *typed, "-o", "r.md")
    check_report(cli, Path("r.md").read_text(), fields)
    check_report(cli, ps.report(data, **of_rest), fields)

    ps.save(data, "saved.json")
    cli.text("data", "copy", source, "copied", *words(reading | of_data))
    for saved in ("saved.json", "copied"):
        again = cli.json("inspect", saved, *words(of_rest))
        assert without(again, "command") == same(without(fields, "command"))
        assert without(json.loads(run_shell(cli, again["command"], "--json"))) == same(without(again))

    rows = ps.load(source, **reading, **only(options, Stage.ROWS))
    if rows.noise is None and reading.get("weights") != "1/x":  # an estimator is told of neither
        keywords = {name: value for name, value in (only(options, Stage.MODEL) | of_fit).items() if value is not True}
        model = ps.PolynomialRegressor(**keywords).fit(rows.x[:, None], rows.y, rows.weights)
        assert (model.degree_, model.curve_.coefficients.tolist()) == (fields["degree"], same(fields["coefficients"]))
        assert as_in_json(list(model.curve_.predict(options.get("at", [])))) == same(fields["predictions"])

    await check_app(launch, cli, [source, *words(reading | of_data | of_fit)], options, text, fields, curve)
