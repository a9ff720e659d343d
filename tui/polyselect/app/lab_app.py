"""The app: the terminal, the themes, and the way from a key to its command."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import Any

from textual import events
from textual.app import SystemCommand
from textual.binding import Binding
from textual.message import Message
from textual.screen import Screen

from polyselect.app.actions import class_menu, lessons, paste, workspace
from polyselect.app.commands import Command, Terminal, commands
from polyselect.app.direct_repaint import DirectRepaint
from polyselect.app.jobs import PATIENCE
from polyselect.app.lab_screen import LabScreen
from polyselect.app.session import LOCKED, Action
from polyselect.app.terminal.driver import SshDriver
from polyselect.app.terminal_app import TerminalApp
from polyselect.app.themes import palette_of
from polyselect.app.typeahead import TypeAhead
from polyselect.files.store import preferences
from polyselect.lab.lesson import Lesson
from polyselect.lab.state import Lab
lazy from polyselect.app.dialogs.palette import Palette


class LabApp(TerminalApp):
    def __init__(
        self,
        lab: Lab | None = None,
        lesson: Lesson | None = None,
        ascii_only: bool = False,
        first_action: Action | None = None,
    ) -> None:
        """`lab` is opened over the resumed work."""
        super().__init__(ascii_only)
        self._first_lab, self._first_lesson, self._first_action = lab, lesson, first_action
        self.main = LabScreen(self, ascii_only)
        self.session = self.main.session
        self.type_ahead = TypeAhead(self, lambda: self.session.tasks.at_rest)
        screenshot = partial(self.export_screenshot, simplify=True)
        terminal = Terminal(
            self._open_palette, self._switch_theme, self._repaint, self.action_suspend_process, screenshot, self.exit
        )
        self.commands = [command for group in commands(self.main, terminal).values() for command in group]
        self._keys: dict[str, Command] = {}
        for index, command in enumerate(self.commands):
            for binding in Binding.make_bindings((key, f"command({index})") for key in command.keys.split()):
                self.bind(binding.key, binding.action, show=False)
                self._keys[binding.key] = command

    def caught_up(self) -> bool:
        return not (self.type_ahead.waiting or self.message_queue_size) and self.type_ahead.caught_up

    def save(self) -> None:
        self.session.finish_writing()

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def on_mount(self) -> None:
        session, lab, lesson = self.session, self._first_lab, self._first_lesson
        self._first_lab = None  # or its data would live as long as the app
        workspace.resume(session, greet=not (lab or lesson or self._first_action))
        with workspace.logged(session, "It was left as it is."):
            preferences.recall()  # others pass over a damaged file in silence
        self._take_up_the_theme()
        with workspace.logged(session, "The lab goes on without the class."):
            class_menu.connect(session)
        if self._first_action:
            session.perform(self._first_action)
        if lab:
            workspace.open_lab(session, lab)
        if lesson:
            session.perform(partial(lessons.start_lesson, lesson=lesson))
        self.run_worker(self.type_ahead.deliver(self._handle_input), "keys", description="keys")

    def on_unmount(self) -> None:
        self.session.finish_writing()
        self.session.autosave.release()
        self.session.tasks.cancel_computing()
        self.main.painter.stop()

    def post_message(self, message: Message) -> bool:
        """Input waits in the type-ahead, and need not wait in the app's own queue first."""
        if isinstance(message, events.InputEvent | events.Paste) and not message.is_forwarded:
            self.type_ahead.add(message)
            return True
        return super().post_message(message)

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.AppBlur | events.AppFocus):  # a field keeps the focus in a window behind
            await super().on_event(event)
            if isinstance(event, events.Resize):
                self.call_later(self._repaint)

    async def _handle_input(self, event: events.Event) -> None:
        if self.session.message and isinstance(event, events.Key | events.MouseDown):
            self.session.message = []
            # Most keys redraw sooner, and the footer should change only once.
            asyncio.get_running_loop().call_later(PATIENCE, self.session.redraw)
        if isinstance(event, events.Paste) and self.screen_stack:
            self.session.perform(partial(paste.paste, text=event.text, screen=self.screen))
        elif isinstance(event, events.Key) and (is_passed_on := self._offer_as_text(event)) is not None:
            await self.type_ahead.until_caught_up()
            if is_passed_on and not self._is_on_the_canvas:
                await super().on_event(event)
        elif isinstance(event, events.Key) and self._is_on_the_canvas and event.key in self._keys:
            with self.main.drawing_at_once():
                self._perform(self._keys[event.key])  # the canvas takes no keys, so they need not pass through it
        elif self.screen_stack:
            await super().on_event(event)

    def _offer_as_text(self, event: events.Key) -> bool | None:
        modes = self.session.modes
        if modes and event.is_printable and event.character and self._is_on_the_canvas and not self.main.too_small:
            return modes[-1].typed(event.character)
        return None

    @property
    def _is_on_the_canvas(self) -> bool:
        return self.screen_stack == [self.main] and self.main.focused is self.main.canvas

    def on_key(self, event: events.Key) -> None:
        """It reaches the app only if no widget has used it."""
        if self.screen is self.main and event.key not in self.screen.active_bindings:
            key = event.character if event.is_printable and event.character else event.key
            is_capital = key.isupper() and key.lower() in self.screen.active_bindings
            self.session.say(
                f"the key {key} does nothing. {'Is Caps Lock on?' if is_capital else '? lists the keys.'}", "warning"
            )

    def action_command(self, index: int) -> None:
        if self.screen is self.main:
            self._perform(self.commands[index])

    def _perform(self, command: Command) -> None:
        if self.main.too_small and not command.while_too_small:
            return
        if self.session.is_locked and not command.while_predicting:
            self.session.say(LOCKED, "warning")
        elif self.session.lab.hidden and not command.while_guessing:
            self.session.say("not while you are guessing: press enter to commit to a degree", "error")
        elif not command.suits(self.session.lab):
            self.session.say("that draws new samples from a known truth, and measured data has none", "error")
        else:
            self.session.perform(command.run)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for command in self.commands:
            if command.title and command.suits(self.session.lab):
                title = f"{command.title}  ({command.shown_key})" if command.keys else command.title
                yield SystemCommand(title, "", partial(self._perform, command))

    async def _open_palette(self) -> None:
        self.main.return_to_canvas()
        await self.session.tasks.ask(Palette(placeholder="Search the commands"))

    def _switch_theme(self) -> None:
        self.switch_theme()
        self._repaint()

    def _repaint(self) -> None:
        self.clear_terminal()
        self._take_up_the_theme()
        self.main.refresh()

    def _take_up_the_theme(self) -> None:
        if isinstance(self._driver, SshDriver):
            self.main.direct = DirectRepaint(self, self._driver, palette_of(self))
        self.main.repaint(palette_of(self))
