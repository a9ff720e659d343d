"""Starting a lesson, an assignment or the game."""

from collections.abc import Callable
from functools import partial

from polyselect.app.actions.answer_box import answer
from polyselect.app.actions.hand_in import ask_name, handed_in, student_name
from polyselect.app.dialogs.picker import Choice, Picker
from polyselect.app.dialogs.question import Question
from polyselect.app.modes.game import Game
from polyselect.app.modes.lesson import LessonWalk, walk_in
from polyselect.app.session import Action, Session
from polyselect.core.checks import InputError, counted
from polyselect.files import disk
from polyselect.files.lesson_files import lesson_paths, read_lesson
from polyselect.files.store import answers, profile
from polyselect.lab.lesson import Lesson
from polyselect.lab.sheets import Sheet
from polyselect.present.text.answer_text import moment_text, progress_text
from polyselect.present.text.spans import line_of
from polyselect.present.views.registry import VIEWS


async def start_lesson(session: Session, lesson: Lesson) -> None:
    with session.tasks.holding_keys():
        lesson = await session.tasks.compute("Opening", partial(_as_the_class_has_it, session, lesson))
    student = lesson.student or student_name(session)
    if lesson.personal and not student:
        student = (await ask_name(session) or "") if lesson.asks else profile.login()
        if not student:
            return
    own, progress = await _once_saved(
        session, "Opening", lambda: (lesson.for_student(student), answers.Progress(lesson, student))
    )
    session.way_back = None
    LessonWalk(session, own, progress, ask=answer, when_finished=_finish)


async def _finish(session: Session) -> None:
    walk = walk_in(session)
    assert walk
    if not walk.lesson.asks:
        walk.finish()
        await choose_lesson(session)
    elif walk.lesson.student:  # an assignment stays open, to be looked into
        await hand_in(session)
    else:
        was_handed_in = await handed_in(session)
        walk.finish()  # at once, or the next key could hand it in again
        if was_handed_in:
            await _add_what_is_owed(session)
        session.log.add([session.message])  # where the next key will not take it away
        session.message = []


def start_game(session: Session) -> None:
    Game(session)


def go_on(session: Session) -> object:
    if session.offer(lambda mode: mode.step(1)):
        return None
    return (session.way_back or _start_next)(session)


async def _start_next(session: Session) -> None:
    choices, suggested = await _listed(session)
    session.perform(choices[suggested].value)


async def choose_lesson(session: Session) -> None:
    choices, suggested = await _listed(session)
    if picked := await session.tasks.ask(Picker("Lessons", choices, "`enter` Start", suggested)):
        session.perform(picked.value)


def class_lessons(session: Session) -> list[Lesson]:
    """Return what the class has open to this student."""
    if (link := session.classroom) is None or link.teaches:
        return []
    notice, student = link.notice, link.membership.student
    return list(filter(None, (link.folder.lesson(notice, one, student, VIEWS) for one in notice.open_to(student))))


def _is_the_same(lesson: Lesson, of_the_class: Lesson) -> bool:
    if lesson.ticket or of_the_class.ticket:
        return lesson.ticket == of_the_class.ticket
    return lesson.id == of_the_class.id or lesson.title == of_the_class.title


def _as_the_class_has_it(session: Session, lesson: Lesson) -> Lesson:
    """A lesson that the class has set counts for the class, however the student opens it."""
    if lesson.course:
        return lesson
    return next(
        (one for one in class_lessons(session) if _is_the_same(lesson, one)), _joined_to_the_class(session, lesson)
    )


def _joined_to_the_class(session: Session, lesson: Lesson) -> Lesson:
    """A class that names no lesson takes any."""
    link = session.classroom
    if link and not link.teaches and link.notice.any_lesson and not lesson.ticket:
        return lesson._replace(course=link.notice.id)
    return lesson


def owed_lessons(session: Session) -> list[Lesson]:
    """Return those of the class that are not yet finished or handed in."""
    return [one for one in class_lessons(session) if not ((sheet := lesson_choice(session, one)[1]) and sheet.over)]


async def hand_in(session: Session) -> None:
    if await handed_in(session):
        await _add_what_is_owed(session)


async def _add_what_is_owed(session: Session) -> None:
    receipt = session.message
    if owed := await _once_saved(session, "Listing", partial(owed_lessons, session)):
        receipt = receipt + line_of(f" Still to do, under @: {'; '.join(lesson.title for lesson in owed)}.", "warning")
    session.message = receipt


def lesson_choice(session: Session, lesson: Lesson, number: str = "") -> tuple[Choice[Action], Sheet | None]:
    """Return it with its sheet, unless that is damaged: starting it says so."""
    start = partial(start_lesson, lesson=lesson)
    try:
        student = lesson.student or student_name(session) or profile.login()
        sheet = answers.Progress(lesson, student, with_lab=False).sheet
    except InputError:
        return Choice(number + lesson.title, "its answers cannot be read", start), None
    about = progress_text(sheet) if sheet.begun else counted(len(lesson.steps), "step")
    if lesson.course and session.classroom and (due := session.classroom.due(lesson.id)):
        about += f"; due {moment_text(due)}"
    return Choice(number + lesson.title, about, start), sheet


async def _listed(session: Session) -> tuple[list[Choice[Action]], int]:
    return await _once_saved(session, "Listing", partial(_listing, session))


async def _once_saved[T](session: Session, name: str, work: Callable[[], T]) -> T:
    """Do work that reads the stored answers. Keys that are typed meanwhile wait for it."""
    with session.tasks.holding_keys():
        await session.tasks.write("Saving", session.writer.flush)
        return await session.tasks.compute(name, work)


def _listing(session: Session) -> tuple[list[Choice[Action]], int]:
    """Return the row to start on too: the class's, or one that is begun, or the next, or else the game."""
    set_lessons = class_lessons(session)
    entries = [lesson_choice(session, lesson, "Class: ") for lesson in set_lessons]
    for number, path in enumerate(lesson_paths(), 1):
        try:
            lesson = read_lesson(path, VIEWS)
        except InputError as error:
            complain = partial(Session.say, text=str(error), role="error")
            entries.append((Choice(f"{number}. {path.name}", "has a mistake", complain), None))
        else:
            if not any(_is_the_same(lesson, one) for one in set_lessons):
                entries.append(lesson_choice(session, _joined_to_the_class(session, lesson), f"{number}. "))
    sheets = {row: sheet for row, (_, sheet) in enumerate(entries) if sheet}
    rows = [row for row, sheet in sheets.items() if row < len(set_lessons) and not sheet.over]
    rows += [row for row, sheet in sheets.items() if sheet.at and not sheet.over and not sheet.reached_the_end]
    rows += [row for row, sheet in sheets.items() if not sheet.begun]
    choices = [choice for choice, _ in entries]
    choices += [Choice("Guess the degree", "a game", start_game), Choice("Open a lesson file", "", _open_file)]
    return choices, next(iter(rows), len(entries))


async def _open_file(session: Session) -> None:
    question = Question("Open a lesson", "A .toml file", lambda name: read_lesson(disk.as_path(name), VIEWS))
    if lesson := await session.tasks.ask(question):
        await start_lesson(session, lesson)
