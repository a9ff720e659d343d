"""Data sets, measured data, exports and resumed work, through Textual's Pilot."""

import csv
import json
import threading
from pathlib import Path

import pytest

import polyselect as ps
from polyselect.core.progress import checkpoint
from polyselect.files.store import autosave, background_writer, library, notebook
from polyselect.lab.state import Lab


async def test_saving_copying_renaming_and_deleting(launch):
    async with launch() as user:
        await user.press("r S")
        await user.type("[b]Данные/1")
        await user.sees("[b]Данные/1")
        await user.press("r S enter")
        await user.sees("exists. Replace it?")
        await user.press("n o")
        await user.sees("noise 0.1, n 35, seed 2")
        await user.press("c")
        await user.type("a copy")
        await user.press("down r")
        await user.type("renamed")
        assert library.names() == ["[b]Данные/1", "renamed"]
        await user.press("x n o x y")
        assert library.names() == ["renamed"]
        await user.press("enter")
        assert (user.lab.name, user.lab.recipe.seed) == ("renamed", 2)


async def test_a_slow_save_outlasts_later_work_and_quitting(launch, monkeypatch):
    store, disk_is_ready, stored = library.store, threading.Event(), threading.Event()

    def slow_store(*arguments):
        disk_is_ready.wait()
        checkpoint(0)
        store(*arguments)
        stored.set()

    monkeypatch.setattr(library, "store", slow_store)
    async with launch() as user:
        await user.press("S k")
        for key in ("enter", "a", "q"):
            user.send(key)
        await user.until(lambda: not user.app.is_running or user.app._exit)
        disk_is_ready.set()
    assert stored.is_set()
    assert library.names() == ["k"]


async def test_work_resumes_with_its_undo_history(launch):
    async with launch() as user:
        await user.press("r r r u + 3")
        left = user.session.history
    async with launch() as user:
        assert user.session.history == left
        await user.press("U")
        assert user.lab.recipe.seed == 4


async def test_opening_data_keeps_unsaved_work(launch):
    async with launch() as user:
        await user.press("space")
        sketch = user.lab
    async with launch(lab=Lab.of(ps.load("cars"), "cars")) as user:
        await user.sees("dist")
        assert user.session.history.undone().lab == sketch
    async with launch() as user:
        assert user.lab.name == "cars"
        await user.press("o")
        await user.sees("Unsaved, ")
        await user.press("enter")
        assert user.lab == sketch


@pytest.mark.parametrize(
    ("content", "cause"), [("{", "damaged"), ('{"format":"polyselect work","version":9}', "newer")]
)
async def test_unreadable_work_is_reported_and_left_as_it_is(launch, home, content, cause):
    (home / "work").mkdir(parents=True)
    (home / "work" / "old.json").write_text(content)
    async with launch() as user:
        assert cause in user.log
        await user.press("r")
    assert (home / "work" / "old.json").read_text() == content
    assert autosave.read(autosave.stored()[0]).lab.recipe.seed == 2


async def test_a_home_that_cannot_be_written_is_reported_until_it_can(launch, home, monkeypatch):
    monkeypatch.setattr(background_writer, "RETRY", 0.01)
    home.write_text("a file in the way")
    async with launch() as user:
        await user.press("r")
        await user.sees("NOT SAVED")
        home.unlink()
        await user.sees("Saving works again")
        assert autosave.read(*autosave.stored()).lab == user.lab


async def test_a_file_is_previewed_and_its_columns_chosen(launch):
    Path("run.csv").write_text(
        "Time;Mass [/g];Temp;SD\n" + "".join(f"{i};{i * i}.{i}00;{20 + i % 3};1\n" for i in range(1, 10))
    )
    async with launch() as user:
        await user.press("O enter")
        await user.sees("Mass [/g]")
        await user.press("right right right s")
        await user.sees("1 --decimal point for 1.1 (plotted)")
        await user.press("enter")
        await user.until(lambda: user.lab.samples)
        data = user.lab.data()
        assert (data.labels[:2], data.y[1], data.sigma[0]) == (("Time", "Mass [/g]"), 4.2, 1)
        assert "Used 9 rows of run.csv: x = 'Time', y = 'Mass [/g]', sigma = 'SD'" in user.log


async def test_the_names_the_end_and_a_series_are_pointed_at(launch):
    rows = "".join(f"{site},{t},{t * t + k},{9 - t}\n" for k, site in enumerate("AB") for t in (1, 2, 4, 7))
    Path("run.csv").write_text(f"site,load,sag,tilt\nsee,the,other,sheet\n{rows}")
    async with launch() as user:
        await user.press("O enter home n end up e left equals_sign right right right y")
        await user.sees("3 rows. Options: --x load --y tilt --where site=B --header 1 --stop 9")
        await user.press("u enter")
        assert (user.lab.data().labels.y, user.lab.data().y.tolist()) == ("sag", [2, 5, 17])


async def test_results_on_measured_data(launch):
    async with launch(lab=Lab.of(ps.load("cars"), "cars")) as user:
        assert "Degree 1 is advised" in user.log
        await user.press("m end enter")
        assert "Answers: AIC 2, BIC 1, AICc 2, LOO 2" in user.log  # as R has them
        await user.press("+ y")
        await user.type("27.1")
        await user.sees("y = 100.631  EXTRAPOLATION")
        await user.press("i")
        await user.type("36.7292514517684")
        await user.sees("x = 14.5")
        await user.press("e right c")
        assert user.app.clipboard == ps.equation(user.lab.fit(), "python")
        await user.press("s enter escape")
        assert Path("fit.py").read_text() == user.app.clipboard + "\n"
        await user.press("W down enter")
        assert user.lab.original().weight_rule == "1/x"
        for key in ("4", "5"):
            await user.press(key)
            await user.sees("measured")


async def test_a_blank_has_no_weight(launch):
    x = [0, 0, 1, 2, 4, 8, 16]
    async with launch(lab=Lab.of(ps.Data(x, [0.1, 0, 1.1, 2, 4.3, 7.5, 17]), "standards")) as user:
        await user.press("W down enter n")
        assert user.lab.original().weight_rule is None
        await user.press("W down enter y")
        assert (user.lab.original().weight_rule, user.lab.request.exclude) == ("1/x", "1,2")
        await user.press("% down down down enter backspace backspace enter")
        await user.sees("need x above 0")
        await user.press("escape H H H H H H H H J J J J J J D")
        await user.sees("need x above 0")
        assert user.lab.request.exclude == "1,2"


async def test_exports_have_every_estimate_and_follow_the_fit(launch):
    async with launch(lab=Lab.of(ps.load("cars"), "cars")) as user:
        await user.press("+ y 1 0 enter i 5 0 enter -")
        await user.press("X down down down down down enter enter")
        await user.press("X down down down down enter enter")
    rows = list(csv.DictReader(Path("estimates.csv").read_text().splitlines()))
    assert [(float(row["x"]), float(row["y"])) for row in rows] == [  # on R's line
        (10, pytest.approx(21.744993)),
        (pytest.approx(17.185165), 50),
    ]
    assert "17.185" in Path("analysis.html").read_text()


async def test_keys_do_not_wait_behind_an_open_dialog(launch):
    async with launch() as user:
        await user.press("y")
        assert user.app.screen is not user.app.main
        assert user.session.tasks.at_rest


async def test_exports(launch):
    async with launch() as user:
        await user.press("a enter")
        for index in range(8):
            await user.press(f"X {'down ' * index} enter enter")
        await user.press("X enter enter")
        await user.sees("Are you sure?")
        assert ps.load("data.csv").y.tolist() == user.lab.data().y.tolist()
    assert json.loads(Path("statistics.json").read_text())["degree"] == 3
    assert "AIC deems the answer DEGREE 3" in Path("log.txt").read_text()
    assert "◆ points" in Path("screen.txt").read_text()
    assert len(Path("study.csv").read_text().splitlines()) == 51
    assert "<svg" in Path("analysis.html").read_text()
    assert (
        Path("fit.csv")
        .read_text()
        .startswith("x,y,fitted,residual,leverage,studentised,cooks_distance,back_calculated\n")
    )


async def test_the_notebook_is_reviewed_edited_and_written(launch, cli):
    async with launch() as user:
        for view, remark in (("1", "first"), ("3", "second"), ("4", "third")):
            await user.press(f"{view} n")
            await user.type(remark)
        await user.press("n a b escape n")
        await user.sees("│ ab ")
        await user.press("escape N J e")
        await user.type(", edited")
        await user.press("down x y w")
        await user.type("mine.md")
        await user.press("N enter")
        assert user.lab.view == "scores"
    text = Path("mine.md").read_text()
    assert [line for line in text.splitlines() if line.startswith(">")] == ["> second", "> first, edited"]
    cli.text("report", "-o", "again.md")
    assert Path("again.md").read_text() == text


async def test_a_report_from_the_palette_tells_of_a_note_it_leaves_out(launch, home):
    notebook.add(Lab(), "kept")
    (home / "notebook" / "0.json").write_text("{")
    async with launch() as user:
        await user.press("ctrl+p a s space a space r e p o r t enter")
        await user.sees("A file name ending in")
        assert "0.json is damaged" in user.log
