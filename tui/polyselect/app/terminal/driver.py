"""Textual's driver, made to notice a dead connection, survive any input, and send as little as possible."""

from __future__ import annotations

import os
import select
from collections.abc import Callable
from itertools import chain
from typing import Any, Protocol, cast

from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

from polyselect.app.terminal.decoder import InputDecoder
from polyselect.app.terminal.differ import Differ
from polyselect.app.terminal.lifeline import Lifeline
from polyselect.present.text.ascii import to_ascii

_ESCAPE_DELAY = 0.05  # seconds in which the rest of a sequence may still arrive
_MOUSE_MODES = ("1000", "1002", "1006")  # clicks and drags; reporting every movement would flood a slow link


class Wire:
    """The file that Textual's writer thread sees. Frames that queue up on a slow link merge into one."""

    def __init__(self, descriptor: int, ascii_only: bool, on_dead: Callable[[], None]) -> None:
        self._descriptor, self._ascii_only, self._on_dead = descriptor, ascii_only, on_dead
        self._differ = Differ()

    def fileno(self) -> int:
        return self._descriptor

    def write(self, text: str) -> None:
        self._differ.feed(to_ascii(text) if self._ascii_only else text)

    def flush(self) -> None:
        try:
            size = os.get_terminal_size(self._descriptor)
            self._differ.resize(size.columns or 80, size.lines or 24)
            pending = self._differ.take().encode(errors="replace")
            while pending:
                select.select([], [self._descriptor], [])
                pending = pending[os.write(self._descriptor, pending) :]
        except OSError:
            self._on_dead()


class _Host(Protocol):
    """What the driver needs of its app."""

    ascii_only: bool
    lifeline: Lifeline


class SshDriver(LinuxDriver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        host = cast(_Host, app)
        self._on_dead = host.lifeline.connection_lost
        self._file = cast(Any, Wire(2, host.ascii_only, self._on_dead))
        self._started = False

    def _get_terminal_size(self) -> tuple[int, int]:
        """Not from COLUMNS and LINES, which go stale when the window is resized."""
        try:
            columns, rows = os.get_terminal_size(2)
        except OSError:
            columns = rows = 0
        return columns or 80, rows or 24

    def _enable_mouse_support(self) -> None:
        self.write("".join(f"\x1b[?{mode}h" for mode in _MOUSE_MODES))

    def _disable_mouse_support(self) -> None:
        self.write("".join(f"\x1b[?{mode}l" for mode in (*_MOUSE_MODES, "1016")))

    def start_application_mode(self) -> None:
        if not self._started:  # SIGCONT also follows a SIGSTOP, which never left the mode
            super().start_application_mode()  # type: ignore[no-untyped-call]
            self._started = bool(self._key_thread and self._key_thread.is_alive())

    def stop_application_mode(self) -> None:
        self._started = False
        super().stop_application_mode()

    def run_input_thread(self) -> None:
        parser, decoder = XTermParser(), InputDecoder()
        while not self.exit_event.is_set():
            if not select.select([self.fileno], [], [], _ESCAPE_DELAY if decoder.waiting else 0.2)[0]:
                text = decoder.give_up()
            elif received := self._read():
                text = decoder.feed(received)
            else:
                return self._on_dead()
            try:
                for event in chain(parser.feed(text) if text else (), parser.tick()):
                    self.process_message(event)
            except (ValueError, IndexError, OverflowError, ZeroDivisionError):
                parser = XTermParser()  # line noise that looked like a sequence
        return None

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""
