"""Lessons and the game."""

import re
import time

import pytest

import polyselect as ps
from polyselect.app.actions import lessons
from polyselect.files.lesson_files import lesson_paths, read_lesson
from polyselect.files.store import preferences, profile
from polyselect.present.views.registry import VIEWS
from tests.app.lesson_plays import PLAYS, Check, Play

NUMBER = re.compile(r"\d+(?:\.\d+)?%?")


def rounded_like(quoted, value):
    return round(value, len(quoted.rstrip("%").partition(".")[2])) if isinstance(value, int | float) else value


def evidence(user):
    """The screen without the lesson's own words, which must take four rows."""
    banner = ["".join(text for text, _ in line).strip() for line in user.session.modes[0].banner(80)]
    rows = user.screen.splitlines()
    assert len(banner) == 4, banner
    start = next(number for number, row in enumerate(rows) if row.strip() == banner[0])
    return " ".join(rows[:start] + rows[start + 4 :])


def is_shown(quoted, screen):
    shown = (float(number.rstrip("%")) for number in NUMBER.findall(screen.replace(",", "")))
    return float(quoted.rstrip("%")) in (rounded_like(quoted, number) for number in shown)


async def predict(user, question):
    if question.choices:
        await user.press("enter " + "down " * (question.choices.index(question.answer) + 1) + "enter")
    else:
        await user.type(str(question.answer))


async def play(user, step, how):
    """Do the step. Each number that it quotes must be right, and on the screen while the text is."""
    before = evidence(user)
    if step.predicts:
        assert user.session.modes[0].locks
        await predict(user, step.question)
        evidence(user)
    await user.press(how.keys(Check(user)) if callable(how.keys) else how.keys)
    after = evidence(user)
    assert user.session.modes[0].invites_enter, user.screen
    assert re.search(how.shows, after), user.screen
    assert not step.predicts or "rightly" in user.screen

    claims = how.claims(Check(user))
    for text, screen in ((step.text, before), (step.done, after)):
        for quoted in NUMBER.findall(text):
            assert quoted.isdigit() or quoted in claims
            if claims.get(quoted) is not None:
                assert float(quoted.rstrip("%")) == rounded_like(quoted, claims[quoted]), quoted
                assert is_shown(quoted, screen) or is_shown(quoted, after), f"{quoted} is not in\n{user.screen}"
    assert claims.keys() <= set(NUMBER.findall(f"{step.text} {step.then} {step.done}"))


@pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
async def test_playing_a_lesson(launch, path):
    lesson = read_lesson(path, VIEWS)
    assert sum(step.predicts for step in lesson.steps) >= 2
    assert lesson.steps[-1].text.startswith("Recap.")
    profile.remember(name="Student A")
    async with launch(lesson=lesson) as user:
        for step in lesson.steps:
            await play(user, step, Play() if step.id == "recap" else PLAYS[path.stem][step.id])
            await user.press("enter")
        if lesson.asks:
            await user.press("y enter")
        assert not user.session.modes
        await user.sees("5 of 5 answered" if lesson.asks else "done")


def test_the_lessons_need_few_keys():
    steps = [step for path in lesson_paths() for step in read_lesson(path, VIEWS).steps]
    keys = {key for step in steps for key in f"{step.text} {step.then} {step.done} {step.hint}".split("`")[1::2]}
    assert 10 < len(keys) <= 20, keys


def built_in(number):
    return read_lesson(lesson_paths()[number - 1], VIEWS)


async def test_a_run_under_another_search_does_not_do_the_step(launch):
    async with launch(lesson=built_in(5)) as user:
        await user.press("> > > b enter s")
        assert not user.session.modes[0].invites_enter
        await user.press("b enter")
        await user.sees("BIC now gets past degree 1")


async def test_a_number_in_words_runs_no_commands(launch):
    async with launch(lesson=built_in(3)) as user:
        await user.press("n o enter")
        before = user.lab, user.app.theme
        await user.press("t w e n t y")
        await user.sees("in digits")
        assert (user.lab, user.app.theme) == before


async def test_an_answer_that_is_begun_too_soon_runs_no_commands(launch):
    async with launch(lesson=lesson(7)) as user:
        await user.press("> n o i t")
        await user.sees("Run BIC with")
        assert user.app.screen is user.app.main


async def test_starting_a_step_again_brings_the_cursor_back(launch):
    async with launch(lesson=lesson(15)) as user:
        await user.press(f"enter down enter g {'up ' * 6} enter < G {'up ' * 12} enter enter")
        assert user.session.modes[0].progress.sheet.work[0].done


async def test_leaving_gives_the_work_back_and_progress_is_remembered(launch):
    async with launch() as user:
        await user.press("r r")
        own = user.session.history
        await user.press("? L down enter > r")
        await user.sees("the data changed")
        await user.press("enter q")
        assert user.session.history == own
        await user.press("? L down enter c")
    async with launch() as user:
        assert user.session.history == own
        await user.press("? L")
        await user.sees("at step 2 of 8")
        await user.press("enter")
        await user.sees("choosing, 2/8")


async def test_a_held_condition_can_be_lost_again(launch):
    profile.remember(name="Student A")
    async with launch(lesson=read_lesson(lesson_paths()[6], VIEWS)) as user:
        await user.press("enter down down enter g up up up")
        assert user.session.modes[0].invites_enter
        await user.press("up up up up space")
        assert not user.session.modes[0].invites_enter


async def test_guessing_hides_the_truth_until_the_student_commits(launch):
    async with launch() as user:
        await user.press("? G")
        truth = user.lab.recipe.truth.degree
        for key in ("a", "m", "3", "4", "5", "w", "p", "g", "x", "S", "n", "X", "r", "u", "2", "1"):
            await user.press(key)
            assert user.app.screen is user.app.main
            assert not re.search("◆| truth  |true degree|Odds|RECALL", user.screen + user.log)
        await user.press("v")
        tested = user.lab.validation(user.lab.analysis())
        assert sorted([*tested.samples.y, *tested.fit.samples.y]) == sorted(user.lab.data().y)  # nothing that AIC lacks
        await user.press("+ " * truth + "enter")
        await user.sees(f"Right! The true degree was {truth}")
        assert f"BIC {ps.select(user.lab.data(), 'bic', 'all').degree}." in user.screen
        await user.press("enter")
        assert "RECALL" not in user.screen
        await user.press("enter")
        await user.sees("Not this time")
    assert {"game you": 1, "game rounds": 2}.items() <= preferences.recall().items()


def lesson(number):
    profile.remember(name="Student A")
    return read_lesson(lesson_paths()[number - 1], VIEWS)


async def test_nothing_gives_a_prediction_away(launch):
    async with launch(lesson=lesson(3)) as user:
        before = user.lab
        await user.press("+ escape v escape 2 escape a escape")
        assert user.lab == before
        await user.sees("predict first")


async def test_a_wrong_prediction_gets_its_own_explanation(launch):
    async with launch(lesson=lesson(3)) as user:
        await user.type("yes")
        assert "Closer to the samples" not in user.screen
        await user.type("20")
        await user.sees('You predicted "yes, closer", wrongly. Closer to the samples')


async def test_typed_text_goes_to_the_named_field_or_the_answer(launch):
    async with launch(lesson=lesson(1)) as user:
        await user.press("> > enter down enter")
        await user.type("0.3")
        assert (user.lab.recipe.noise, user.lab.view, user.session.modes[0].at) == (0.3, "fit", 2)
    async with launch(lesson=lesson(6)) as user:
        await user.press("> " * 7)
        before = user.lab
        await user.type("Because AIC charges 2, +- a bit")
        assert (user.lab, user.session.modes[0].work.attempts[0].answer) == (before, "Because AIC charges 2, +- a bit")


async def test_a_blocked_step_says_why_and_strays_are_undone(launch):
    async with launch(lesson=lesson(2)) as user:
        await user.press("> > > > enter")
        await user.sees("Press 2 for the Residuals view")
        samples = user.lab.data().y.tolist()
        await user.pilot.click(offset=(40, 12))
        await user.settle()
        assert user.lab.data().y.tolist() == samples
        await user.press("D enter 2")
        assert user.lab.data().y.tolist() == samples
        assert user.session.modes[0].invites_enter


async def test_the_first_digits_of_a_longer_number_do_not_complete_a_step(launch):
    async with launch(lesson=built_in(3)) as user:
        await user.press("enter down enter 2 0 0 enter")
        assert not user.session.modes[0].invites_enter
        await user.press("2 0 enter + -")
        assert user.session.modes[0].invites_enter


async def test_a_key_in_the_wrong_case_is_explained_and_does_nothing(launch):
    async with launch(lesson=built_in(1)) as user:
        await user.press("up up space enter U")
        await user.sees("asks for a small u: is Caps Lock on?")
        await user.press("enter")
        await user.sees("Undo a change with u")


async def test_keys_typed_while_a_lesson_opens_are_kept_for_it(launch, monkeypatch):
    listing = lessons._listing
    monkeypatch.setattr(lessons, "_listing", lambda session: time.sleep(0.4) or listing(session))
    async with launch() as user:
        own = user.lab.points
        user.send(">")
        await user.press("space q")
        assert user.lab.points == own
    async with launch() as user:
        await user.sees("goes on with your lessons")


async def test_an_old_verdict_is_marked_in_words(launch):
    async with launch() as user:
        await user.press("b enter r")
        await user.sees("Before the data changed:")
