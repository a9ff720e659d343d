"""Choosing a lesson and walking through it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from polyselect.app.dialogs.basic import Choice, Picker, Question
from polyselect.app.guides.game import start_game
from polyselect.app.guides.guide import Guide, recalled
from polyselect.core.checks import InputError
from polyselect.files import disk
from polyselect.files.lesson_files import lesson_paths, read_lesson
from polyselect.lab.lesson import Lesson
from polyselect.present.text.spans import Line, with_keys

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp


def _key(lesson: Lesson) -> str:
    return f"lesson {lesson.title}"


def choose_lesson(app: LabApp) -> None:
    progress, choices, unfinished = recalled(), [], []
    for number, path in enumerate(lesson_paths(), 1):
        try:
            lesson = read_lesson(path)
        except InputError as error:
            choices.append(
                Choice(f"{number}. {path.name}", "has a mistake", {"enter": partial(app.say, str(error), "error")})
            )
            continue
        at, count = progress.get(_key(lesson), 0), len(lesson.steps)
        about = "done" if at >= count else f"at step {at + 1} of {count}" if at else f"{count} steps"
        unfinished += [(not at, len(choices))] * (at < count)  # one that is begun comes first
        choices.append(Choice(f"{number}. {lesson.title}", about, {"enter": partial(start_lesson, app, lesson)}))
    ask = Question(
        "Open a lesson", "A .toml file", lambda name: partial(start_lesson, app, read_lesson(disk.as_path(name)))
    )
    choices.append(Choice("Guess the degree", "a game", {"enter": partial(start_game, app)}))
    choices.append(Choice("Open a lesson file", "", {"enter": partial(app.open_dialog, ask)}))
    app.open_dialog(Picker("Lessons", choices, "`enter` Start", min(unfinished, default=(True, len(choices) - 2))[1]))


def start_lesson(app: LabApp, lesson: Lesson) -> None:
    at = recalled().get(_key(lesson), 0)
    LessonGuide(app, lesson).go_to(at if at < len(lesson.steps) else 0, afresh=True)


class LessonGuide(Guide):
    def __init__(self, app: LabApp, lesson: Lesson) -> None:
        super().__init__(app)
        self.lesson, self.at = lesson, 0
        self._deeds: set[str] = set()

    def go_to(self, index: int, afresh: bool) -> None:
        self.at, step = index, self.lesson.steps[index]
        if afresh or step.sets_scene or step.strayed(self.app.lab):
            self.set_scene(step.scene)
            self.app.log_panel.turn_page()
        self._start = self.app.lab
        self._deeds, self.done = {f"degree {self.app.lab.degree}"}, not step.has_task
        self.noticed("")

    @property
    def question(self) -> str:
        return f"{self.lesson.title}, step {self.at + 1}: {self.lesson.steps[self.at].text.replace('`', '')}"

    def noticed(self, deed: str) -> None:
        self._deeds.add(deed)
        if (not self.done or self.lesson.steps[self.at].hold) and not self.app.run_in_progress:
            try:
                self.done = self.lesson.steps[self.at].completed(self.app.lab, self._deeds)
            except InputError:  # the data cannot be made, and the canvas says why
                self.done = False

    def lines(self, width: int) -> list[Line]:
        step = self.lesson.steps[self.at]
        if self.done:
            status = with_keys(f"{'✓ done: ' * step.has_task}`enter` goes on", "better")
        elif step.strayed(self.app.lab):
            status = with_keys("the scene changed: `<` resets", "warning")
        else:
            status = with_keys("`<` back  `>` skip", "dim")
        title = f"{self.lesson.title}, {self.at + 1}/{len(self.lesson.steps)}"
        return self.banner(title, status, step.done if self.done and step.done else step.text, width)

    def go_on(self) -> bool:
        if self.done:
            self.step(1)
            return True
        if self.app.lab.view != "study":
            self.app.say("do what the step asks first, or press > to skip it", "text")
        return False

    def step(self, step: int) -> None:
        if step < 0:
            changed = self.app.lab.subject != self._start.subject or self.lesson.steps[self.at].strayed(self.app.lab)
            self.go_to(self.at if changed else max(0, self.at - 1), afresh=True)
            return
        finished = self.at + 1 == len(self.lesson.steps)
        if recalled().get(_key(self.lesson), 0) <= self.at:
            self.remember({_key(self.lesson): self.at + 1})
        if finished:
            self.leave()
            choose_lesson(self.app)
        else:
            self.go_to(self.at + 1, afresh=not self.done)
