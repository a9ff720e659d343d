"""The main screen, through Textual's Pilot."""

import pytest

import polyselect as ps
from polyselect.app import announcer
from polyselect.app.modes import run
from polyselect.files.store import library
from polyselect.lab import study_grid
from polyselect.lab.state import Lab
from tests.references import DATA, PARABOLA


async def test_the_first_screen(launch):
    async with launch() as user:
        for text in (
            "⠶ samples",
            "Noise  0.1",
            "Degree  2",
            "AIC 84%  BIC 94%",
            "q Quit",
        ):
            await user.sees(text)
        assert f"{ps.fit(ps.generate(PARABOLA), 2).aic:.4g}" in user.screen


async def test_placing_moving_deleting_and_undoing(launch):
    async with launch() as user:
        start, window = user.lab.points, user.lab.window
        await user.press("L up space")
        (placed,) = set(user.lab.points) - set(start)
        assert placed == (round(placed[0], 2), round(placed[1], 2))
        await user.press("g up up space")
        (moved,) = set(user.lab.points) - set(start)
        assert (moved[0], moved[1] > placed[1]) == (placed[0], True)
        await user.press("g left left escape")
        assert moved in user.lab.points
        await user.press("down space")
        assert len(user.lab.points) == 4
        await user.sees("only one y at each x")
        await user.press("x")
        assert (user.lab.points, user.lab.window) == (start, window)
        await user.press("u u u u")
        assert placed in user.lab.points
        await user.press("U")
        assert moved in user.lab.points


@pytest.mark.parametrize("size", [(80, 24), (61, 17), (161, 50)])
async def test_a_click_lands_under_the_pointer(launch, size):
    async with launch(size) as user:
        await user.press("c")
        for column, row in [(7, 3), (size[0] // 3, 5), (user.app.main.canvas.size.width - 2, 8)]:
            await user.pilot.click(offset=(column, row))
            await user.press("K K K K J")
            await user.until(lambda column=column, row=row: user.screen.splitlines()[row][column] == "◆")
        before = user.lab.points
        await user.pilot.mouse_down(offset=(7, 3))
        await user.pilot.hover(offset=(9, 4))
        await user.pilot.mouse_up(offset=(9, 4))
        await user.until(lambda: user.screen.splitlines()[4][9] == "◆")
        await user.pilot.click(offset=(10, 4), button=3)
        assert user.lab.points == before[1:]


async def test_typed_coordinates(launch):
    async with launch() as user:
        await user.press("p")
        await user.type("0.5,1 0.5,2")
        await user.sees("Two points have x = 0.5")
        await user.press("backspace backspace backspace")
        await user.type("75,20")
        assert user.lab.points == ((0.5, 1), (0.75, 20))
        assert user.lab.window.top > 20


async def test_the_form_applies_what_is_valid_and_explains_the_rest(launch):
    async with launch() as user:
        await user.press("tab 0 . 3")
        assert user.lab.recipe.noise == 0.3
        await user.press("q c")
        await user.sees("0 or more")
        assert user.lab == Lab()
        await user.press("backspace backspace tab 2 0 tab up tab space enter")
        assert user.lab.data().y.tolist() == ps.generate(PARABOLA, 0.3, 20, 2, "even").y.tolist()
        assert user.lab.fit().degree == 2  # n passed through 2 on its way to 20
        await user.press("u u u u")
        assert user.lab == Lab()


@pytest.mark.parametrize("keys", ["tab 0 . 3 x", "d 9 9", "tab tab 3 . 5", "tab tab 9 9 9 9 9 9 9", "tab - 1"])
async def test_the_valid_start_of_an_invalid_value_does_not_stick(launch, keys):
    async with launch() as user:
        await user.press(f"{keys} enter")
        await user.sees("is not allowed")
        assert (user.lab, user.session.history.past) == (Lab(), ())


async def test_the_inspector_streams_once_the_degree_stands_still(launch, monkeypatch):
    async with launch() as user:
        await user.press("+ + d 3 4 enter +")
        await user.sees("Degree 34 is the highest")
        monkeypatch.setattr(announcer, "STILL", 0)
        await user.press("d up down enter v")
        await user.until(lambda: "Validation seed 1, degree 33" in user.log)
        assert [line for line in user.log.splitlines() if line.startswith("Degree:")] == ["Degree: 33"]
        await user.sees("⠢ test")
        await user.press("tab tab tab tab tab tab 0 enter")
        assert user.lab.request.validate == 0


async def test_a_run_streams_and_shows_each_candidate(launch, monkeypatch):
    async with launch() as user:
        await user.press("a")
        assert (user.lab.degree, user.log.splitlines()[-1]) == (0, "Degree: 0 AIC: 234.5428: BASELINE")
        await user.press("enter")
        assert user.log.endswith(f"{ps.select(ps.generate(PARABOLA))}\n")
        assert user.lab.degree == 3
        monkeypatch.setattr(run, "PAUSE", 0.01)
        await user.press("s b")
        await user.pilot.resize_terminal(100, 30)
        await user.sees("BIC deems the answer DEGREE 2")
        assert "Degree: 20 BIC" in user.log
        await user.press("pageup")
        await user.sees("Log  Data 1: true degree 2")


@pytest.mark.parametrize("edit", ["r", "space", "tab 5", "s", "E", "+", "escape", "c"])
async def test_an_edit_ends_a_run(launch, edit):
    async with launch() as user:
        await user.press(f"a {edit} enter enter")
        assert "AIC stopped" in user.log
        assert "deems" not in user.log


async def test_the_classic_trace_in_the_app(launch):
    async with launch(lab=Lab.of(ps.load(DATA / "classic.csv", noise=0.1), "classic")) as user:
        await user.press("s b enter")
        assert "Degree: 3 BIC: -55.0632: WORSE\nBIC deems the answer DEGREE 2\n" in user.log


@pytest.mark.parametrize(
    "keys", ["c", "x x", "tab 0 enter", "tab tab 1 enter", "tab tab 2 enter E", "tab 1 e 9 9 enter f"]
)
async def test_every_view_at_the_edges(launch, keys):
    async with launch() as user:
        await user.press(keys)
        for key in ["2", "3", "4", "5", "w", "1", "v", "a enter", "m down down down down enter enter", "z", "e escape"]:
            await user.press(key)
            assert not {"nan", "inf", "-inf"} & set(user.screen.split())


async def test_a_million_points(launch):
    async with launch() as user:
        await user.press("tab tab")
        await user.type("1,000,000")
        await user.press("b enter")
        assert "BIC deems the answer DEGREE 2" in user.log


async def test_a_tiny_terminal_says_so_and_ignores_edits(launch):
    async with launch((30, 8)) as user:
        await user.sees("needs 60×16")
        await user.press("c")
        await user.pilot.resize_terminal(80, 24)
        await user.sees("◆ points")


async def test_zoom_and_refit(launch):
    async with launch() as user:
        await user.press("z")
        assert user.lab.window.right - user.lab.window.left == pytest.approx(0.5)
        await user.sees("off the plot: f shows all")
        await user.press("f")
        assert user.lab.window[:2] == (0, 1)


async def test_help_palette_and_theme(launch):
    async with launch() as user:
        await user.press("? end")
        await user.sees("Lack of fit")
        await user.press("escape ctrl+p t h e m e")
        await user.sees("Switch theme")
        await user.until(lambda: "Undo" not in user.screen)
        await user.press("enter")
        await user.until(lambda: user.app.theme == "light")
    async with launch() as user:
        assert user.app.theme == "light"


async def test_odds_fall_as_the_parabola_flattens(launch):
    async with launch() as user:
        await user.press("p")
        await user.type("0,0 0.5,0.45 1,1")
        await user.sees("AIC 26%  BIC 15%")
        assert "~" not in user.screen
        await user.press("s")
        await user.sees("AIC ~")


async def test_scores_rows_and_study_cells_load_into_the_lab(launch):
    async with launch() as user:
        await user.press("3 down")
        assert "AIC 3" in user.screen
        assert "BIC 2" in user.screen
        await user.press("3 3")
        assert user.lab.degree == 3
        await user.pilot.click(offset=(9, user.app.main.painter.current.picture.targets[0].row + 3))
        assert user.lab.degree == 0
        await user.press("5 right up")
        cell = ps.study(PARABOLA, 0.3, 20).cells[0]
        await user.sees(f"true 2  {cell.correct:.0%} █")
        await user.press("space")
        assert (user.lab.view, user.lab.recipe.noise, user.lab.n) == ("fit", 0.3, 20)
        await user.press("w left left left space")
        assert user.lab.recipe.truth.degree == 1


async def test_a_slow_study_can_be_stopped(launch, monkeypatch):
    monkeypatch.setattr(study_grid, "REPEATS", 10**12)
    async with launch() as user:
        user.send("5")
        await user.sees("% done")
        await user.press("escape")
        await user.sees("stopped at")


async def test_a_field_has_a_caret_once_typing_begins(launch):
    async with launch() as user:
        await user.press("tab right left left")
        assert user.lab.recipe.noise == 0.05
        await user.press("0 . 5 left 2 tab backspace 0 0 enter")
        assert (user.lab.recipe.noise, user.lab.n) == (0.25, 300)


async def test_keys_typed_ahead_wait_for_lists_dialogs_and_fields(launch):
    async with launch() as user:
        keys = "r S a enter o c b enter escape tab 0 . 3 tab 2 0 escape + x"
        for key in keys.split():
            user.send(key)
        await user.settle()
        assert (library.names(), len(user.lab.points), user.lab.degree) == (["a", "b"], 2, 3)
        assert (user.lab.recipe.noise, user.lab.n) == (0.3, 20)


async def test_a_click_on_a_field_or_its_label_starts_a_new_value(launch):
    async with launch() as user:
        label = user.screen.splitlines()[1].index(" n ") + 1
        await user.pilot.pause()
        for n, offset in ((60, 3), (50, 0)):
            await user.pilot.click(offset=(label + offset, 1))
            await user.settle()
            await user.type(str(n))
            assert user.lab.n == n


async def test_a_field_never_shows_another_value(launch):
    async with launch() as user:
        await user.press("tab")
        await user.type("0.1234567890123")
        assert "0.1234567890123" in user.screen
        await user.press("a d")
        user.session.wind_up()
        await user.settle()
        assert user.app.main.form.fields["degree"].value == str(user.lab.degree) != "0"


async def test_d_passes_over_rows_beyond_the_range(launch):
    async with launch(lab=Lab.of(ps.load("cars"), "cars").asking(x_range="10:").refitted()) as user:
        await user.press("Z H H H H H H H H H J D")
        await user.sees("Left row 7 out")
