"""Every command, once. The key bindings, the palette and the help all come from this table."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from polyselect.app.actions import (
    answering,
    classroom,
    data_sets,
    explaining,
    exporting,
    handing_in,
    noting,
    points,
    preparing,
    results,
    samples,
    selecting,
    settings,
    showing,
    steering,
    teaching,
    truths,
    undoing,
)
from polyselect.app.actions.browsing import browse
from polyselect.app.dialogs.help import Help
from polyselect.app.lab_screen import LabScreen
from polyselect.app.log import MAX_ENTRIES
from polyselect.app.session import Action, Session
from polyselect.app.terminal.driver import can_be_resumed
from polyselect.core.selection.registry import CRITERIA
from polyselect.present.views.registry import VIEWS

_DIRECTIONS = {"left h H": (-1, 0), "down j J": (0, 1), "up k K": (0, -1), "right l L": (1, 0)}
UNLISTED = ""  # the group of the commands that the help and the palette leave out


class Command(NamedTuple):
    keys: str  # separated by spaces; the first is the one shown
    title: str
    run: Action
    while_guessing: bool = True
    while_too_small: bool = False

    @property
    def shown_key(self) -> str:
        return self.keys.partition(" ")[0]


class Terminal(NamedTuple):
    """What only the app itself can do."""

    open_palette: Callable[[], object]
    switch_theme: Callable[[], object]
    repaint: Callable[[], object]
    suspend: Callable[[], object]
    screenshot: Callable[[], str]
    exit: Callable[[], object]


def commands(screen: LabScreen, terminal: Terminal) -> dict[str, list[Command]]:
    def export(session: Session) -> object:
        return exporting.export(session, {".txt": screen.text(), ".svg": terminal.screenshot()})

    async def show_help(session: Session) -> None:
        session.did("help")
        keys = {group: [(c.shown_key or "(palette)", c.title) for c in table[group]] for group in table if group}
        wanted = await session.tasks.ask(Help(keys))
        if wanted:
            session.perform(teaching.choose_lesson if wanted == "lessons" else teaching.start_game)

    def enter(session: Session) -> None:
        if not screen.return_to_canvas():
            steering.enter(session)

    def back_out(session: Session) -> bool:
        return screen.return_to_canvas() or steering.escape(session) or screen.painter.stop()

    def escape(session: Session) -> None:
        if not back_out(session):
            session.full_screen, session.log.trace = False, []
            screen.log_panel.turn(MAX_ENTRIES)

    def interrupt(session: Session) -> None:
        if not back_out(session):
            terminal.exit()

    def suspend(session: Session) -> None:
        if can_be_resumed():
            terminal.suspend()
        elif not screen.too_small:
            undoing.undo(session)

    def leave(session: Session) -> None:
        if not screen.too_small and session.offer(lambda mode: mode.leave()):
            session.say("your own work is back")
        else:
            terminal.exit()

    table = {
        "Points": [
            Command("space", "Place a point, or load a study's cell", steering.space),
            Command("x delete", "Delete the nearest point", points.delete),
            Command("g", "Grab the nearest point to move it", points.grab),
            Command("p", "Type the points' coordinates", points.type_points, while_guessing=False),
            Command("Y", "Choose the truth: a formula or a known curve", truths.choose_truth, while_guessing=False),
            Command("c", "Clear the points", points.clear),
            Command("u", "Undo", undoing.undo),
            Command("U", "Redo", undoing.redo),
        ],
        "Data and fit": [
            Command("tab", "Next field: noise, n, seed, spacing, ...", lambda _: screen.move_focus(1)),
            Command("r", "Draw the data with the next seed", partial(settings.reseed, step=1), while_guessing=False),
            Command("R", "Draw the data with the seed before", partial(settings.reseed, step=-1), while_guessing=False),
            Command("+ =", "Fit a higher degree", partial(settings.step_degree, step=1)),
            Command("- _", "Fit a lower degree", partial(settings.step_degree, step=-1)),
            Command("d", "Type a degree", lambda session: session.focus("degree")),
            Command("v", "Validate: test the fit on new samples", settings.validate),
            Command("G", "Grab the nearest sample to move it", samples.grab, while_guessing=False),
            Command("D", "Leave the nearest sample out, or take it back", samples.leave_out, while_guessing=False),
            Command("", "Draw another kind of noise", truths.choose_noise, while_guessing=False),
            Command("]", "Raise ridge's penalty λ, or turn it on", partial(settings.step_ridge, step=1)),
            Command("[", "Lower λ, or turn ridge off", partial(settings.step_ridge, step=-1)),
            Command("\\", "Let λ choose itself, or turn ridge off", settings.switch_ridge),
            Command("V", "Stop validating", settings.stop_validating),
        ],
        "Selection": [
            *_criteria(),
            Command(
                "m", f"More criteria: {_further_criteria()}, all", selecting.choose_criterion, while_guessing=False
            ),
            Command("s", "Switch search: first-worse or all", settings.switch_search),
            Command("E", "Switch noise: known or estimated", settings.switch_estimate, while_guessing=False),
            Command("M", "Assume another kind of noise", selecting.switch_assumption, while_guessing=False),
            Command("pageup", "Scroll the log up", lambda _: screen.log_panel.turn(-1)),
            Command("pagedown", "Scroll the log down", lambda _: screen.log_panel.turn(1)),
        ],
        "Views": [
            *_views(),
            Command("w", "Sweep the shape in the study, or go back", settings.switch_sweep, while_guessing=False),
            Command("C", "Change the study's grid", settings.edit_grid, while_guessing=False),
            Command("z", "Zoom in on the cursor", partial(settings.zoom, factor=0.5)),
            Command("Z", "Zoom out", partial(settings.zoom, factor=2.0)),
            Command("F", "Give the plot the whole screen, or go back", showing.switch_full_screen),
            Command("T", "Hide or show the truth or another layer", showing.choose_layer, while_guessing=False),
            Command("P", "Pin this fit to compare it, or unpin", showing.switch_pin),
            Command("f", "Show all: fit the axes to the data", settings.refit),
        ],
        "Results": [
            Command("e", "Equation and coefficients", results.show_equation),
            Command("y", "Predict y at a given x", results.predict),
            Command("i", "Solve for x at a given y", results.solve),
            Command("", "Set the level of the intervals", results.choose_level),
            Command("%", "Prepare: logarithms, a range of x, rows left out", preparing.prepare, while_guessing=False),
            Command("B", "Do what the verdict says to try", preparing.follow_the_verdict, while_guessing=False),
            Command("W", "Weight measured data by 1/x or 1/x²", results.choose_weights, while_guessing=False),
            Command("X", "Export a figure, data, fit, study, log or screen", export, while_guessing=False),
        ],
        "Files": [
            Command("o", "Open, copy, rename or delete data sets", data_sets.show_data_sets),
            Command("O", "Open a file: a table or a data set", browse),
            Command("S ctrl+s", "Save the data set under a name", data_sets.save, while_guessing=False),
        ],
        "Class": [
            Command("", "Lessons and homework", teaching.choose_lesson),
            Command("", "Guess the degree", teaching.start_game),
            Command("> .", "Next step, or start the next lesson", teaching.go_on),
            Command("< comma", "Step back in the lesson", partial(steering.step_lesson, step=-1)),
            Command("*", "Hint for this step", answering.hint),
            Command("I", "Hand in your answers", teaching.hand_in),
            Command("!", "Ask the instructor for help", classroom.switch_help),
            Command("@", "Your class: what is shared, scenes on offer", classroom.show_class),
            Command("", "Change your name, for homework", handing_in.ask_name),
            Command("n", "Note this view in the notebook", noting.add_note, while_guessing=False),
            Command("N", "Notebook: review and edit", noting.show_notebook),
            Command("", "Write the notebook as a report", noting.write_report),
        ],
        "App": [
            Command("? f1", "Help", show_help),
            Command("/", "Explain the numbers on the screen", explaining.explain),
            Command("ctrl+p :", "Command palette", lambda _: terminal.open_palette()),
            Command("t", "Switch theme: dark or light", lambda _: terminal.switch_theme()),
            Command("ctrl+l", "Draw the screen again", lambda _: terminal.repaint()),
            Command("ctrl+z", "Suspend if a shell can resume it, or else undo", suspend, while_too_small=True),
            Command("q", "Quit, or leave the lesson or game", leave, while_too_small=True),
        ],
        UNLISTED: [
            Command("shift+tab", "", lambda _: screen.move_focus(-1)),
            Command("enter", "", enter),
            Command("escape", "", escape),
            Command("ctrl+c", "", interrupt, while_too_small=True),
            *_arrows(),
        ],
    }
    return table


def _criteria() -> list[Command]:
    return [
        Command(criterion.shortcut, f"Select by {criterion.name}", partial(selecting.select, criterion=key), False)
        for key, criterion in CRITERIA.items()
    ]


def _further_criteria() -> str:
    return ", ".join(criterion.name for criterion in CRITERIA.values() if not criterion.shortcut)


def _views() -> list[Command]:
    return [
        Command(str(number), f"{view.title} view: {view.about}", partial(settings.show_view, view=view.key))
        for number, view in enumerate(VIEWS.values(), 1)
    ]


def _arrows() -> list[Command]:
    moves = []
    for names, (across, down) in _DIRECTIONS.items():
        arrow, letter, capital = names.split()
        moves.append(Command(f"{arrow} {letter}", "", partial(steering.arrow, across=across, down=down)))
        moves.append(Command(f"shift+{arrow} {capital}", "", partial(steering.arrow, across=5 * across, down=3 * down)))
    return moves
