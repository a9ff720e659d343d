"""Walking through a lesson. Everything that the student does in it is kept as they go."""

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from polyselect.app.fields import editable
from polyselect.app.modes.guide import Guide, banner
from polyselect.app.session import Action, Session
from polyselect.core.analysis.criteria import CRITERIA
from polyselect.core.checks import InputError
from polyselect.files.store import answers
from polyselect.lab.lesson import Lesson, LessonStep, revealed
from polyselect.lab.questions import CHOICE, NUMBER, TEXT, Question
from polyselect.lab.sheets import DONE, SKIP, Sheet, StepWork
from polyselect.lab.state import Lab
from polyselect.present.lesson_text import prediction_line, still_to_do
from polyselect.present.text.spans import Line, with_keys
from polyselect.present.views.registry import view_of
from polyselect.present.views.view import GUESSING_HINTS, Hint

_HINTS = Hint("<", "Back"), Hint(">", "Skip"), Hint("/", "Explain")
_TYPED_IN = ("noise", "n", "degree", "ridge")
_WITH_THE_CURSOR = {"place", "move", "delete", "move-sample", "drop-sample"}
_OF_THE_POINTS = {"points", "true_degree", "aic_odds"}
_key_of = lru_cache(maxsize=1)(Question.key)  # the banner asks at each key


class LessonWalk(Guide):
    shows_one_picture = True

    def __init__(
        self, session: Session, lesson: Lesson, progress: answers.Progress, ask: Action, when_finished: Action
    ):
        super().__init__(session)
        self.lesson, self.progress, self._ask, self._when_finished = lesson, progress, ask, when_finished
        self._deeds: set[str] = set()
        self._task_done, self._settling = False, True
        self._may_be_half_typed = False  # the 2 of 25 does not complete a step that asks for 2
        self._before_minus: Lab | None = None  # if the last key was -, which may turn out to start a number
        self.typed_ahead = ""  # for the answer box that is about to open
        self._go_to(progress.sheet.at, afresh=True, resumes=True)

    @property
    def at(self) -> int:
        return self.progress.sheet.at

    @property
    def current(self) -> LessonStep:
        return self.lesson.steps[self.at]

    @property
    def work(self) -> StepWork:
        return self.progress.sheet.work[self.at]

    @property
    def question(self) -> str:
        return f"{self.lesson.title}, step {self.at + 1}: {self.current.text.replace('`', '')}"

    @property
    def _awaits_answer(self) -> bool:
        return self.current.question is not None and not self._answered

    @property
    def _may_answer(self) -> bool:
        return self._awaits_answer and (self.locks or self._task_done or bool(self.work.attempts) or bool(self.draft))

    @property
    def _awaits_words(self) -> bool:
        """An answer that is begun too soon would run as commands. The step's own keys are named, and still work."""
        step = self.current
        return self._awaits_answer and bool(step.question and step.question.kind == TEXT) and "`" in step.text

    @property
    def draft(self) -> str:
        return self.progress.draft(self.current.id)

    def keep_draft(self, text: str) -> None:
        self.progress.type(self.current.id, text)
        self._keep()

    def note(self, kind: str) -> None:
        self.change(lambda sheet: sheet.noting(self.at, kind))

    def catch_up(self) -> None:
        """Take in what another copy of the app has done, such as committing to a degree."""
        with suppress(InputError):  # saving tells of it
            self.progress.refresh()
        if self.current.commits and self.work.attempts and not self._answered:
            self._go_to(self.at, afresh=True)
            raise InputError(
                f"you have committed to degree {self.work.attempts[0].answer} already, in another terminal"
            )

    def take_answer(self, answer: str, reason: str, accepted: bool) -> None:
        self.catch_up()
        at, samples, degree = self.at, self.current.samples_name, self.session.lab.degree_in_use
        self.change(lambda sheet: sheet.answering(at, answer, reason, samples, degree))
        self._answered = accepted
        if accepted:
            self.keep_draft("")
        if self.current.predicts:
            self._reveal()
        elif accepted:
            self.note(DONE)
        if self.current.commits:
            self.set_scene(revealed(self.session.lab))
        self._judge()

    def changed(self, lab: Lab) -> None:
        if not self._settling:
            before, self.progress.lab = self.progress.lab, lab
            if before and before.search_in_use != lab.search_in_use and not self._task_done:
                self._deeds -= CRITERIA.keys()  # a run under the other search says nothing of this one
            self._keep()

    def noticed(self, deed: str) -> None:
        if self._settling:
            return
        if deed not in self._deeds:
            self._deeds.add(deed)
            self.progress.deeds = frozenset(self._deeds)
            self._keep()
        if not any(mode.moves_lab for mode in self.session.modes):
            self._judge()

    def focus_moved(self) -> None:
        self._may_be_half_typed = self.session.is_in_a_field and not self._task_done

    def _judge(self) -> None:
        step = self.current
        self.locks = step.predicts and not self._answered
        if not self.locks and (step.hold or self._may_be_half_typed or not self._task_done):
            try:
                self._task_done = not step.has_task or step.completed(self.session.lab, self._deeds)
            except InputError:  # the data cannot be made, and the canvas says why
                self._task_done = False
        self.invites_enter = self._answered if step.is_marked else self._task_done
        self.wants_cursor = bool(step.deeds & _WITH_THE_CURSOR) and not self.locks
        self.guards_data = not self.wants_cursor and step.has_task and not step.facts.keys() & _OF_THE_POINTS
        self.hints = _HINTS
        if step.commits and self._awaits_answer:
            self.hints = (*GUESSING_HINTS, Hint("*", "Hint"))
        elif self.invites_enter or self._may_answer:
            self.hints = Hint("enter", "Go on" if self.invites_enter else "Answer"), *_HINTS

    def _reveal(self) -> None:
        """What was done before the prediction does not count towards the step."""
        self._settling = True
        self.set_scene(self.current.revealing(self.session.lab))
        self._start, self._deeds = self.session.lab, {f"degree {self.session.lab.degree}"}
        self.progress.lab, self.progress.deeds, self._settling = self.session.lab, frozenset(self._deeds), False
        self._keep()

    def typed(self, character: str) -> bool | None:
        """Text goes to the answer, and a number to the field that the step is about, unless the step names the key."""
        step, lab, before_minus = self.current, self.session.lab, self._before_minus
        self._before_minus = lab if character == "-" else None
        named = f"{step.text} {step.then} {step.hint}".split("`")[1::2]
        is_named = character in named
        takes_answer = self._may_answer and not step.commits and (self.locks or not step.strayed(lab))
        if takes_answer and self._begins_the_answer(character, is_named):
            if before_minus and _is_numeric(character):
                self.session.change(before_minus)
                self.typed_ahead = "-"
            self.session.perform(self._ask)
            return True
        if character.swapcase() in named and not is_named and not self.invites_enter:
            wanted = f"a small {character.lower()}" if character.isupper() else f"a capital {character.upper()}"
            self.session.say(f"this step asks for {wanted}: is Caps Lock on?", "warning")
            return False
        field = None if takes_answer or is_named else self._field_to_set()
        if field and _is_numeric(character):
            self.session.focus(field)
            return True
        if character.isalpha() and character not in "qu" and not is_named:  # a word would run as commands
            is_set_by_keys = field and not step.deeds and {"+", "-", "[", "]"} & {*named}
            if (self._awaits_words and not takes_answer) or is_set_by_keys:
                self.session.message = with_keys(still_to_do(step, lab, self._deeds), "warning")
                self.session.redraw()
                return False
            if (takes_answer and step.has_task and not self._takes_words) or (field and not step.deeds):
                self.session.say("this step takes a number, in digits", "warning")
                return False
        if character in ".," and not self.invites_enter:  # which elsewhere stand for > and <
            self.session.say("there is no number to type here: > skips this step")
            return False
        return None

    @property
    def _takes_words(self) -> bool:
        return self.current.question is not None and self.current.question.kind in (CHOICE, TEXT)

    def _begins_the_answer(self, character: str, is_named: bool) -> bool:
        if character == "q" or (is_named and not (self.current.has_task or self.locks)):
            return False
        if self.locks and character.isalnum():
            return True
        return character.isalpha() if self._takes_words else _is_numeric(character)

    def _field_to_set(self) -> str | None:
        """Return the field whose value the step is waiting for, if there is one."""
        step, lab = self.current, self.session.lab
        if self.invites_enter or lab.empty or "load-cell" in step.deeds:
            return None
        return next((name for name in step.unmet(lab) if name in _TYPED_IN and name in editable(lab)), None)

    def banner(self, width: int) -> list[Line]:
        step, lab, verdict = self.current, self.session.lab, []
        text = step.then if step.then and self._answered else step.text
        hint = "`*` hint  " if step.hint else ""
        if self.invites_enter:
            onward = "hands in" if self.lesson.asks and step is self.lesson.steps[-1] else "goes on"
            tick = "✓ done: " if step.has_task or step.question else ""
            status, text = with_keys(f"{tick}`enter` {onward}", "better"), step.done or text
            if step.question and step.predicts:
                verdict = prediction_line(
                    step.question, _key_of(step.question, step.scene), self.work.attempts[0].answer
                )
            sheet = self.progress.sheet
            if onward == "hands in" and sheet.handed_in and not sheet.changed_since_handed_in:
                status = with_keys("✓ handed in: `q` leaves", "better")
        elif self.locks:
            status = with_keys("predict first: `enter`", "warning")
        elif step.strayed(lab):
            status = with_keys("the data changed: `enter` undoes it", "warning")
        elif self._may_answer and step.commits:
            status = with_keys(f"`enter` commits to degree {lab.degree_in_use}", "warning")
        elif self._may_answer:
            again = "answers again" if self.work.attempts else "answers"
            status = with_keys(f"`enter` {again}  ", "warning") + with_keys(f"{hint}`>` skip", "dim")
        else:
            status = with_keys(f"{hint}`<` back  `>` {'goes on: done before' if self.work.done else 'skip'}", "dim")
        count = f", {self.at + 1}/{len(self.lesson.steps)}" if len(self.lesson.steps) > 1 else ""
        return banner(self.lesson.title + count, status, text, width, verdict)

    def confirm(self) -> bool:
        if self.invites_enter:
            return self.step(1)
        if not self.locks and self.current.strayed(self.session.lab):
            self._go_to(self.at, afresh=True)
            self.session.say("the step is about its own data, which is now back")
        elif self._may_answer:
            self.session.perform(self._ask)
        elif view_of(self.session.lab).takes_enter and "`space`" not in self.current.text:
            return False
        else:
            self.session.message = with_keys(still_to_do(self.current, self.session.lab, self._deeds), "warning")
        return True

    def step(self, step: int) -> bool:
        lab = self.session.lab
        if step < 0:
            changed = lab.subject != self._start.subject or (not self.locks and self.current.strayed(lab))
            changed |= not self.invites_enter and (lab.view, lab.request) != (self._start.view, self._start.request)
            self._go_to(self.at if changed else max(0, self.at - 1), afresh=True)
            return True
        if self.current.commits and self._awaits_answer:
            raise InputError("the next step would give the answer away: press enter to commit to a degree")
        if self.invites_enter or not self.work.done:
            self.note(DONE if self.invites_enter else SKIP)
        if self.at + 1 < len(self.lesson.steps):
            self._go_to(self.at + 1, afresh=not self.invites_enter)
        else:
            self.session.perform(self._when_finished)
        return True

    def finish(self) -> None:
        """Next time it opens at the first step that is not done."""
        at = next((index for index, work in enumerate(self.progress.sheet.work) if not work.done), 0)
        self.progress.lab, self.progress.deeds = None, frozenset()
        self.change(lambda sheet: replace(sheet, at=at))
        self.leave()

    def leave(self) -> bool:
        self._settling = True
        if self.session.classroom:
            self.session.classroom.moved(None)
        return super().leave()

    def _go_to(self, index: int, afresh: bool, resumes: bool = False) -> None:
        self._settling, progress, session = True, self.progress, self.session
        progress.change(lambda sheet: replace(sheet, at=index))
        step, work = self.current, self.work
        self._answered = bool(work.attempts) and (step.commits or step.predicts or (resumes and work.done))
        scene = revealed(step.scene) if step.commits and self._answered else step.scene
        if step.predicts and self._answered:
            scene, afresh = step.revealing(scene), True
        if afresh or step.sets_scene or step.strayed(step.revealing(session.lab)):
            self.set_scene(
                progress.lab if resumes and progress.lab and self._still_suits(progress.lab, scene) else scene
            )
            session.log.turn_page()
            session.cursor.centre()
        asks_a_number = step.is_marked and step.question is not None and step.question.kind == NUMBER
        session.change(dataclasses.replace(session.lab, precise=asks_a_number))
        self._start = scene if resumes else session.lab
        self._deeds = {f"degree {session.lab.degree}", *(progress.deeds if resumes else ())}
        self._task_done = self._settling = False
        progress.lab, progress.deeds = session.lab, frozenset(self._deeds)
        self._keep_and_share()
        self._judge()

    def _still_suits(self, kept: Lab, scene: Lab) -> bool:
        """A lab that was kept must not bring back a truth that the lesson now withholds."""
        return kept.hidden == scene.hidden and (scene.recipe is not None or kept.recipe is None)

    def change(self, change: Callable[[Sheet], Sheet]) -> None:
        self.progress.change(change)
        self._keep_and_share()

    def _keep_and_share(self) -> None:
        self._keep()
        if self.session.classroom:
            self.session.classroom.moved(self.progress.sheet)

    def _keep(self) -> None:
        self.session.writer.soon(self.progress, self.progress.keep)


def _is_numeric(character: str) -> bool:
    return character.isdecimal() or character == "."


def walk_in(session: Session) -> LessonWalk | None:
    return next((mode for mode in session.modes if isinstance(mode, LessonWalk)), None)
