"""Walking through a lesson."""

from __future__ import annotations

from polyselect.app.modes.guide import Guide, banner, recalled
from polyselect.app.session import Action, Session
from polyselect.core.checks import InputError
from polyselect.lab.lesson import Lesson, LessonStep
from polyselect.present.text.spans import Line, with_keys
from polyselect.present.views.registry import view_of


def steps_done(lesson: Lesson) -> int:
    return recalled().get(f"lesson {lesson.title}", 0)


class LessonWalk(Guide):
    def __init__(self, session: Session, lesson: Lesson, when_finished: Action) -> None:
        super().__init__(session)
        self.lesson, self._when_finished = lesson, when_finished
        self._deeds: set[str] = set()
        at = steps_done(lesson)
        self._go_to(at if at < len(lesson.steps) else 0, afresh=True)

    @property
    def _step(self) -> LessonStep:
        return self.lesson.steps[self._at]

    @property
    def question(self) -> str:
        return f"{self.lesson.title}, step {self._at + 1}: {self._step.text.replace('`', '')}"

    def noticed(self, deed: str) -> None:
        self._deeds.add(deed)
        if (self.invites_enter and not self._step.hold) or any(mode.moves_lab for mode in self.session.modes):
            return
        try:
            self.invites_enter = self._step.completed(self.session.lab, self._deeds)
        except InputError:  # the data cannot be made, and the canvas says why
            self.invites_enter = False

    def banner(self, width: int) -> list[Line]:
        step, text = self._step, self._step.text
        if self.invites_enter:
            status = with_keys("✓ done: `enter` goes on" if step.has_task else "`enter` goes on", "better")
            text = step.done or text
        elif step.strayed(self.session.lab):
            status = with_keys("the scene changed: `<` resets", "warning")
        else:
            status = with_keys("`<` back  `>` skip", "dim")
        return banner(f"{self.lesson.title}, {self._at + 1}/{len(self.lesson.steps)}", status, text, width)

    def confirm(self) -> bool:
        if self.invites_enter:
            return self.step(1)
        if view_of(self.session.lab).takes_enter:
            return False
        self.session.say("do what the step asks first, or press > to skip it")
        return True

    def step(self, step: int) -> bool:
        lab = self.session.lab
        if step < 0:
            changed = lab.subject != self._start.subject or self._step.strayed(lab)
            self._go_to(self._at if changed else max(0, self._at - 1), afresh=True)
            return True
        if steps_done(self.lesson) <= self._at:
            self.remember({f"lesson {self.lesson.title}": self._at + 1})
        if self._at + 1 < len(self.lesson.steps):
            self._go_to(self._at + 1, afresh=not self.invites_enter)
        else:
            self.leave()
            self.session.perform(self._when_finished)
        return True

    def _go_to(self, index: int, afresh: bool) -> None:
        self._at = index
        if afresh or self._step.sets_scene or self._step.strayed(self.session.lab):
            self.set_scene(self._step.scene)
            self.session.log.turn_page()
        self._start = self.session.lab
        self._deeds, self.invites_enter = set(), not self._step.has_task
        self.noticed(f"degree {self._start.degree}")
