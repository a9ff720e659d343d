"""A fit for each group: against R, and against fitting each group by itself, through every interface."""

import json
import pickle
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import polyselect as ps
from polyselect.lab.state import Lab
from tests.references import DATA
from tests.test_agreement import same

REPLICATES = DATA / "replicates.csv"


def sensors(seed, count=6, rows=12, bend=0.0):
    random = np.random.default_rng(seed)
    sensor = random.permutation(np.repeat(np.arange(count), rows))
    x = random.uniform(1, 10, len(sensor)).round(2)
    y = 20 + 3 * sensor + (1 + sensor / 4) * x + bend * x * x + random.normal(0, 0.3, len(x))
    return pd.DataFrame(
        {"sensor": [f"s{one}" for one in sensor], "x": x, "y": y, "sd": random.uniform(0.2, 0.4, len(x))}
    )


def test_the_same_curve_test_is_that_of_two_nested_models():
    table = sensors(0)
    dummies = pd.get_dummies(table.sensor).to_numpy(float)
    one, each = np.vander(table.x, 2), np.hstack([dummies, dummies * table.x.to_numpy()[:, None]])
    together, apart = (np.linalg.lstsq(design, table.y)[1][0] for design in (one, each))
    test = ps.fit_groups(table, x="x", y="y", by="sensor", degree=1).same_curve
    assert test[:3] == (pytest.approx((together - apart) / 10 / (apart / 60)), 10, 60)


OPTIONS = [
    {},
    {"sigma": "sd"},
    {"weights": "sd"},
    {"weights": "1/x"},
    {"noise": 0.3},
    {"log": "y"},
    {"through": "0,20"},
    {"x_range": "2:9"},
    {"ridge": 0.1},
    {"assume": "growing"},
]


@pytest.mark.parametrize("seed", range(30))
def test_each_group_is_fitted_as_it_would_be_alone(seed):
    random, options = np.random.default_rng(seed), OPTIONS[seed % len(OPTIONS) if seed > 15 else seed % 5]
    table = sensors(seed, rows=12 + seed).iloc[seed:]
    if not options:
        table = table.assign(x=table.x * 10.0 ** random.integers(-3, 4) + random.choice([0, 2000, 1.7e9]))
    degree, fitting = random.integers(0, 5), {"ridge": options.get("ridge")}
    reading = {name: value for name, value in options.items() if name != "ridge"} | {"x": "x", "y": "y"}
    fits = ps.fit_groups(table, by="sensor", degree=degree, **reading, **fitting)
    assert list(fits) == list(table.sensor.unique())
    for (name, fit), row in zip(fits.items(), fits.table, strict=True):
        alone = ps.fit(ps.load(table[table.sensor == name], **reading), degree, **fitting)
        assert np.all(np.abs(fit.coefficients - alone.coefficients) <= 1e-8 * alone.standard_errors)
        assert fit.standard_errors == pytest.approx(alone.standard_errors, rel=1e-8)
        names = "rss", "residual_sd", "r_squared"
        assert [row[one] for one in names] == pytest.approx([getattr(alone, one) for one in names], rel=1e-8)
        assert (fit.p_value, fit.predict(5.0, level=0.9)) == (alone.p_value, alone.predict(5.0, level=0.9))
    assert pickle.loads(pickle.dumps(fits["s1"])).rss == fits["s1"].rss


@pytest.mark.parametrize("criterion", [None, "bic", "f", "loo"])
def test_one_degree_for_all(criterion):
    fits = ps.fit_groups(sensors(1, 10, 25, bend=0.1), x="x", y="y", by="sensor", criterion=criterion)
    assert {fit.degree for fit in fits.values()} == {2}


def test_a_degree_for_each_and_a_group_that_the_common_one_misses():
    table = sensors(2, 40)
    table.loc[table.sensor == "s3", "y"] += 0.15 * table.x**2
    assert "Degree 1 is too low for 1 group (s3)" in str(ps.fit_groups(table, x="x", y="y", by="sensor"))
    assert ps.fit_groups(table, x="x", y="y", by="sensor", each=True)["s3"].degree == 2


@pytest.mark.parametrize("degree", [None, 2])
def test_a_group_that_cannot_be_fitted_does_not_stop_the_rest(cli, degree):
    table = sensors(3, bend=0.3)
    odd = pd.DataFrame(
        {"sensor": ["lone", "pair", "pair", *["minus"] * 5], "x": range(1, 9), "y": [1, 2, 3, 4, -5, 6, 7, 8]}
    )
    pd.concat([odd, table]).to_csv("t.csv", index=False)
    words = ["t.csv", "--x", "x", "--y", "y", "--by", "sensor", "--log", "y", *["--degree", 2] * bool(degree)]
    groups = cli.json("inspect", *words, "--solve", 40)["groups"]
    assert ["one x" in groups[0]["reason"], "above 0" in groups[2]["reason"]] == [True, True]
    assert bool(groups[1]["reason"]) == (groups[3]["degree"] > 1)
    assert all(len(group["solutions"]) for group in groups[3:])
    assert "groups cannot be fitted: lone, " in cli.text("inspect", *words, "--plot")


def test_several_columns_of_y(cli):
    columns = ["--y", "rep1", "--y", "rep2", "--y", "rep3", "--degree", 1]
    pooled = cli.json("inspect", REPLICATES, *columns, "--pool")
    assert (pooled["n"], pooled["coefficients"][1]) == (18, pytest.approx(0.102129, rel=5e-6))
    apart = cli.json("inspect", REPLICATES, *columns)
    assert [group["group"] for group in apart["groups"]] == ["rep1", "rep2", "rep3"]
    assert "One curve would do" in apart["notes"][1]
    second = ps.fit_groups(REPLICATES, y=["rep1", "rep2"], degree=1)["rep2"]
    again = cli.json(*shlex.split(second.command)[1:])
    assert again["coefficients"] == same(apart["groups"][1]["coefficients"])


def test_pooling_groups_that_differ_is_a_finding():
    table = sensors(4, 2, 30)
    crossing = table.assign(y=np.where(table.sensor == "s0", 1, -1) * (table.x - table.x.mean()) + table.sd)
    for one in (table, crossing):
        assert "Try a fit for each (--by sensor)." in ps.fit(ps.load(one, x="x", y="y")).notes
    alike = table.assign(y=table.x + table.sd)
    assert "groups" not in [one.kind for one in ps.fit(ps.load(alike, x="x", y="y")).findings]
    with pytest.raises(ps.InputError, match="fit_groups"):
        ps.fit(ps.load(table, x="x", y="y", by="sensor"))


def test_a_data_set_keeps_its_groups(cli):
    sensors(5).replace("s1", "=é, 1").to_csv("t.csv", index=False)
    reading = ["--x", "x", "--y", "y", "--by", "sensor"]
    fields = cli.json("inspect", "t.csv", *reading, "--slope", 4, "--exclude", 70)
    assert cli.json(*shlex.split(fields["command"])[1:]) == fields
    cli.text("data", "copy", "t.csv", "kept", *reading, "--exclude", 70)
    slopes = [group["slopes"] for group in cli.json("inspect", "kept", "--slope", 4)["groups"]]
    assert slopes == same([group["slopes"] for group in fields["groups"]])
    assert cli.json("inspect", "kept", "--where", "sensor==é, 1")["n"] in (11, 12)
    assert cli.json("inspect", "kept", "--pool")["n"] == 71
    ps.save(ps.load("kept"), "out.csv")
    assert "'=é, 1" in ps.fit_groups("out.csv", by="sensor", degree=1)
    assert cli.json("select", "kept")["degree"] == fields["degree"]
    assert len(cli.text("inspect", "kept", "-o", "-").splitlines()) == 7
    cli.text("report", "kept", "-o", "r.html", "--peaks")
    assert "One degree for all the groups" in Path("r.html").read_text()


async def test_one_key_splits_the_groups_and_the_arrows_pick_one(cli, launch):
    sensors(6).to_csv("t.csv", index=False)
    expected = cli.json("inspect", "t.csv", "--x", "x", "--y", "y", "--by", "sensor", "--at", 5)
    async with launch(lab=Lab.of(ps.load("t.csv", x="x", y="y"), "t")) as user:
        await user.sees("a fit for each (B)")
        await user.press("B")
        await user.sees("Degree 1 is advised for all 6 groups")
        await user.press("right right")
        third = expected["groups"][2]
        await user.sees(f"{third['group']}, 3/6")
        assert user.lab.fit().coefficients.tolist() == same(third["coefficients"])
        await user.press("y 5 enter X down down down enter enter")
        shown = json.loads(Path("statistics.json").read_text())
        assert [one["coefficients"] for one in shown["groups"]] == same(
            [one["coefficients"] for one in expected["groups"]]
        )
        await user.press("X " + "down " * 5 + "enter enter")
        assert pd.read_csv("estimates.csv").y.tolist() == same(
            [one["predictions"][0]["y"] for one in expected["groups"]]
        )
        await user.press("1 2 3 + b 1 1 space")
        await user.sees("residual SD")
    async with launch() as user:
        assert (user.lab.view, user.lab.group, user.lab.original().n) == ("groups", 2, 72)


def test_a_dead_or_stuck_sensor_is_accounted_for(cli):
    table = sensors(1)
    table.loc[table.sensor == "s2", "y"] = np.nan
    table.loc[table.sensor == "s3", "y"] = 3.3
    table.loc[table.sensor == "s4", "x"] += 100
    ps.save(ps.load(table, x="x", y="y", by="sensor", x_range=(0, 50)), "kept.json")
    for fits in (ps.fit_groups(table, x="x", y="y", by="sensor", x_range=(0, 50)), ps.fit_groups("kept.json", 1)):
        assert sorted(fits.failed) == ["s2", "s4"]
        assert [row["group"] for row in fits.table if row.get("findings") == "constant"] == ["s3"]
        assert "y is constant in 1 group: s3" in str(fits)


def test_a_run_of_columns_is_a_group_each(cli):
    Path("t.csv").write_text("t,a,b,c,d\n" + "".join(f"{t},{t},{2 * t},,{t * t}\n" for t in range(6)))
    groups = cli.json("inspect", "t.csv", "--y", "2..4", "--degree", 1)["groups"]
    assert [(group["group"], bool(group["reason"])) for group in groups] == [("a", False), ("b", False), ("c", True)]
    assert "--y 2..9" in cli.refusal("inspect", "t.csv", "--y", "2-4")


def test_labels_that_only_name_the_values_of_x_are_no_groups():
    x = np.repeat(np.arange(1.0, 10), 3)
    y = 50 * x + np.random.default_rng(1).normal(0, 1, 9).repeat(3) + np.tile([-0.01, 0, 0.01], 9)
    data = ps.load({"standard": [f"std{one:g}" for one in x], "x": x, "y": y})
    assert "groups" not in [one.kind for one in ps.fit(data).findings]


def test_an_outlier_hides_no_difference_between_groups():
    random, x = np.random.default_rng(0), np.tile(np.arange(20.0), 2)
    table = pd.DataFrame(
        {"g": ["a"] * 20 + ["b"] * 20, "x": x, "y": x + 3.0 * (np.arange(40) >= 20) + random.normal(size=40)}
    )
    clean = ps.fit_groups(table.drop(index=7), 1, x="x", y="y", by="g").same_curve
    table.loc[7, "y"] += 80
    assert ps.fit_groups(table, x="x", y="y", by="g").same_curve == pytest.approx(clean)
    assert clean.p < 1e-9


@pytest.mark.parametrize("degree", [1, 2, 4, 9])
async def test_the_table_keeps_its_last_columns_on_a_narrow_screen(launch, degree):
    table = sensors(3).assign(y=lambda table: table.y / 1e4)
    lab = Lab.of(ps.load(table, x="x", y="y", by="sensor"), "t")
    async with launch(lab=lab) as user:
        await user.sees("Degree 1 is advised")
        await user.press("+ " * (degree - 1) + "space")
        await user.sees("residual SD      R²")
        assert f"{ps.fit_groups(lab.data(), degree)['s0'].r_squared:.4f}" in user.screen


def test_an_exact_fit_has_no_kind_of_noise():
    for y in (np.full(11, 3.3), np.arange(11) / 10):
        assert ps.fit(ps.Data(np.arange(11), y)).assumed == "plain"


@pytest.mark.parametrize("degree", [[], ["--degree", 1]])
def test_a_groups_outlier_has_one_number_everywhere(cli, degree):
    table = sensors(0, count=2)
    table.loc[16, "y"] += 20
    table.to_csv("t.csv", index=False)
    words = "inspect", "t.csv", "--x", "x", "--y", "y", "--by", "sensor", *degree
    assert "outliers (row 17)" in cli.text(*words)
    assert "outliers" not in cli.text(*words, "--exclude", 17)
    fit = ps.fit_groups("t.csv", 1, x="x", y="y", by="sensor", exclude=[17])[table.sensor[16]]
    again = {group["group"]: group for group in cli.json(*shlex.split(fit.command)[1:])["groups"]}
    assert again[table.sensor[16]]["coefficients"] == same(fit.coefficients.tolist())


def test_each_unknown_is_read_from_its_own_groups_curve(cli):
    sensors(1, count=3).to_csv("t.csv", index=False)
    Path("u.csv").write_text("id,Sensor,y\nA,s0,25\nA,S2,30\nB,,31\n")
    words = "inspect", "t.csv", "--x", "x", "--y", "y", "--by", "sensor", "--degree", 1, "--solve", "@u.csv"
    fits = ps.fit_groups("t.csv", 1, x="x", y="y", by="sensor")
    found = {one["group"]: [(s["id"], s["x"]) for s in one["solutions"]] for one in cli.json(*words)["groups"]}
    x = {y: pytest.approx(fits[name].solve(y)[0].x) for name, y in (("s0", 25), ("s2", 30), ("s2", 31))}
    assert found == {"s0": [("A", x[25])], "s1": [], "s2": [("A", x[30]), ("B", x[31])]}
    assert [(one.id, one.x) for one in fits["s2"].solve("@u.csv")] == found["s2"]
    Path("u.csv").write_text("id,sensor,y\nA,s0,25\nC,s9,25\n")
    assert "line 3: there is no group 's9'" in cli.refusal(*words)
