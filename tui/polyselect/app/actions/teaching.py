"""Starting a lesson or the game."""

from __future__ import annotations

from functools import partial

from polyselect.app.dialogs.picker import Choice, Picker
from polyselect.app.dialogs.question import Question
from polyselect.app.modes.game import Game
from polyselect.app.modes.lesson import LessonWalk, steps_done
from polyselect.app.session import Action, Session
from polyselect.core.checks import InputError
from polyselect.files import disk
from polyselect.files.lesson_files import lesson_paths, read_lesson
from polyselect.lab.lesson import Lesson
from polyselect.present.views.registry import VIEWS


def start_lesson(session: Session, lesson: Lesson) -> None:
    LessonWalk(session, lesson, when_finished=choose_lesson)


def start_game(session: Session) -> None:
    Game(session)


def go_on(session: Session) -> object:
    return session.offer(lambda mode: mode.step(1)) or _start_next(session)


async def _start_next(session: Session) -> None:
    choices, suggested = await session.tasks.compute("Listing", _listing)
    session.perform(choices[suggested].value)


async def choose_lesson(session: Session) -> None:
    choices, suggested = await session.tasks.compute("Listing", _listing)
    if picked := await session.tasks.ask(Picker("Lessons", choices, "`enter` Start", suggested)):
        session.perform(picked.value)


def _listing() -> tuple[list[Choice[Action]], int]:
    """With the row to start on: a lesson that is begun, or else the first that is not, or else the game."""
    choices: list[Choice[Action]] = []
    begun, fresh = [], []
    for index, path in enumerate(lesson_paths()):
        try:
            lesson = read_lesson(path, VIEWS)
        except InputError as error:
            complain = partial(Session.say, text=str(error), role="error")
            choices.append(Choice(f"{index + 1}. {path.name}", "has a mistake", complain))
            continue
        done, count = steps_done(lesson), len(lesson.steps)
        if done >= count:
            about = "done"
        elif done:
            about = f"at step {done + 1} of {count}"
            begun.append(index)
        else:
            about = f"{count} steps"
            fresh.append(index)
        choices.append(Choice(f"{index + 1}. {lesson.title}", about, partial(start_lesson, lesson=lesson)))
    suggested = [*begun, *fresh, len(choices)][0]
    choices += [Choice("Guess the degree", "a game", start_game), Choice("Open a lesson file", "", _open_file)]
    return choices, suggested


async def _open_file(session: Session) -> None:
    question = Question("Open a lesson", "A .toml file", lambda name: read_lesson(disk.as_path(name), VIEWS))
    if lesson := await session.tasks.ask(question):
        start_lesson(session, lesson)
