"""Every command, once. The keys, the palette and the help all come from this table."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from textual import events
from textual.app import SystemCommand

from polyselect.app.actions import points, selecting, sessions, viewing
from polyselect.app.fields import FIELDS
from polyselect.core.checks import InputError
from polyselect.core.selection.criteria import CRITERIA
from polyselect.lab.state import VIEWS

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp

Action = Callable[["LabApp"], object]


class Command(NamedTuple):
    keys: str  # separated by spaces; the first is the one shown
    title: str
    run: Action
    while_guessing: bool = True


def _later(module: str, function: str) -> Action:
    """An action from a module that is loaded on first use, to keep the start quick."""
    return lambda app: getattr(import_module(f"polyselect.app.{module}"), function)(app)


def _view(index: int, about: str) -> Command:
    view = VIEWS[index]
    return Command(str(index + 1), f"{view.title()} view: {about}", partial(viewing.show_view, view=view))


def _criterion(key: str, criterion: str) -> Command:
    return Command(key, f"Select by {CRITERIA[criterion].name}", partial(selecting.select, criterion=criterion), False)


COMMANDS: dict[str, list[Command]] = {
    "Points": [
        Command("space", "Place a point, or load a study's cell", points.space),
        Command("x delete", "Delete the nearest point", points.delete),
        Command("g", "Grab the nearest point to move it", points.grab),
        Command("p", "Type the points' coordinates", _later("actions.questions", "type_points"), False),
        Command("c", "Clear the points", points.clear),
        Command("u", "Undo", viewing.undo),
        Command("U", "Redo", viewing.redo),
    ],
    "Data and fit": [
        Command("tab", "Next field: noise, n, seed, spacing, ...", partial(viewing.next_zone, step=1)),
        Command("r", "Draw the data with the next seed", partial(viewing.reseed, step=1), False),
        Command("R", "Draw the data with the seed before", partial(viewing.reseed, step=-1), False),
        Command("+ =", "Fit a higher degree", partial(viewing.step_degree, step=1)),
        Command("- _", "Fit a lower degree", partial(viewing.step_degree, step=-1)),
        Command("d", "Type a degree", lambda app: app.enter("degree")),
        Command("v", "Validate on the next new seed", viewing.validate),
        Command("V", "Stop validating", viewing.stop_validating),
    ],
    "Selection": [
        _criterion("a", "aic"),
        _criterion("b", "bic"),
        *(_criterion("", key) for key in CRITERIA if key not in ("aic", "bic")),
        Command("m", "More criteria: AICc, LOO, F-test, all", _later("actions.questions", "choose_criterion"), False),
        Command("s", "Switch search: first-worse or all", viewing.switch_search),
        Command("E", "Switch noise: known or estimated", viewing.switch_estimate, False),
        Command("pageup", "Scroll the log up", lambda app: app.log_panel.move(pages=-1)),
        Command("pagedown", "Scroll the log down", lambda app: app.log_panel.move(pages=1)),
    ],
    "Views": [
        _view(0, "points, data and the curve"),
        _view(1, "what the fit leaves"),
        _view(2, "all criteria, and the U curve"),
        _view(3, "bias and variance"),
        _view(4, "when selection works"),
        Command("w", "Sweep the shape in the study, or go back", viewing.switch_sweep, False),
        Command("z", "Zoom in on the cursor", partial(viewing.zoom, factor=0.5)),
        Command("Z", "Zoom out", partial(viewing.zoom, factor=2.0)),
        Command("f", "Show all: fit the axes to the data", viewing.refit),
    ],
    "Results": [
        Command("e", "Equation and coefficients", _later("dialogs.equation", "show_equation")),
        Command("y", "Predict y at a given x", _later("actions.questions", "predict")),
        Command("i", "Solve for x at a given y", _later("actions.questions", "solve")),
        Command("W", "Weight measured data by 1/x or 1/x²", _later("actions.questions", "choose_weights")),
        Command("X", "Export data, fit, study, log or screen", _later("actions.exporting", "export"), False),
    ],
    "Files": [
        Command("o", "Open, copy, rename or delete data sets", _later("actions.data_sets", "show_data_sets")),
        Command("O", "Open a file: CSV, text, xlsx or JSON", _later("actions.browsing", "browse")),
        Command("S ctrl+s", "Save the data set under a name", _later("actions.data_sets", "save"), False),
    ],
    "Class": [
        Command("", "Lessons and homework", _later("guides.lessons", "choose_lesson")),
        Command("", "Guess the degree", _later("guides.game", "start_game")),
        Command("> .", "Next step of the lesson", partial(sessions.step_guide, step=1)),
        Command("< ,", "Step back in the lesson", partial(sessions.step_guide, step=-1)),
        Command("n", "Note this view in the notebook", _later("actions.noting", "add_note"), False),
        Command("N", "Notebook: review and edit", _later("actions.noting", "show_notebook")),
        Command("", "Write the notebook as a report", _later("actions.noting", "write_report")),
    ],
    "App": [
        Command("? f1", "Help", _later("dialogs.help", "show_help")),
        Command("ctrl+p :", "Command palette", _later("dialogs.basic", "show_palette")),
        Command("t", "Switch theme: dark or light", sessions.switch_theme),
        Command("ctrl+l", "Draw the screen again", lambda app: app.repaint()),
        Command("ctrl+z", "Suspend; fg resumes", lambda app: app.action_suspend_process()),
        Command("q", "Quit, or leave the lesson or game", sessions.leave),
    ],
}
_UNLISTED: dict[str, Action] = {
    "shift+tab": partial(viewing.next_zone, step=-1),
    "enter": sessions.go_on,
    "escape": sessions.back_out,
    "ctrl+c": sessions.interrupt,
    "ctrl+q": lambda app: app.exit(),
}
_DIRECTIONS = {"left h H": (-1, 0), "down j J": (0, 1), "up k K": (0, -1), "right l L": (1, 0)}


def _by_key() -> dict[str, Command]:
    commands = [command for group in COMMANDS.values() for command in group]
    commands += [Command(key, "", action) for key, action in _UNLISTED.items()]
    for names, (across, down) in _DIRECTIONS.items():
        arrow, letter, capital = names.split()
        commands.append(Command(f"{arrow} {letter}", "", partial(points.arrow, across=across, down=down)))
        commands.append(
            Command(f"shift+{arrow} {capital}", "", partial(points.arrow, across=5 * across, down=3 * down))
        )
    return {key: command for command in commands for key in command.keys.split()}


_BY_KEY = _by_key()


def dispatch(app: LabApp, event: events.Key | events.Paste) -> None:
    if isinstance(event, events.Paste):
        if app.zone not in FIELDS:
            raise InputError("to paste coordinates, press p first")
        return app.main.side.type(event.text[:100])
    key, character = event.key, event.character
    name = character if character and character.isprintable() and key != "space" else key
    if app.main.too_small and name not in ("q", "ctrl+c", "ctrl+q", "ctrl+z"):
        return None
    if (app.zone in FIELDS and app.main.side.press(key, character)) or (
        app.zone == "log" and app.log_panel.press(name)
    ):
        return None
    return _run(app, command) if (command := _BY_KEY.get(name)) else None


def _run(app: LabApp, command: Command) -> None:
    if app.lab.hidden and not command.while_guessing:
        raise InputError("not while you are guessing: press enter to commit to a degree")
    command.run(app)


def palette_entries(app: LabApp) -> Iterator[SystemCommand]:
    def run(command: Command) -> None:
        with app.responding():
            app.enter("canvas")
            _run(app, command)

    for group in COMMANDS.values():
        for command in group:
            key = command.keys.partition(" ")[0]
            yield SystemCommand(f"{command.title}  ({key})" if key else command.title, "", partial(run, command))
