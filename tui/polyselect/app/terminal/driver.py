"""Textual's driver, made to notice a dead connection, survive any input, and send as little as possible."""

from __future__ import annotations

import os
import re
import select
import time
from codecs import getincrementaldecoder
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from polyselect.app.terminal.differ import Differ
from polyselect.present.ascii import to_ascii

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp

_LEGACY_MOUSE = re.compile(rb"\x1b\[M(.)(.)(.)", re.DOTALL)
_UNFINISHED_MOUSE = re.compile(rb"\x1b\[M.{0,2}\Z", re.DOTALL)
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


def modern_mouse(match: re.Match[bytes]) -> bytes:
    """A legacy mouse report in the SGR form. Its raw bytes are not UTF-8 past column 95."""
    button, column, row = (byte[0] - 32 for byte in match.groups())
    if button < 0 or column < 1 or row < 1:
        return b""
    released = button & 0b1100011 == 3
    return b"\x1b[<%d;%d;%d%s" % (0 if released else button, column, row, b"m" if released else b"M")


class SshDriver(LinuxDriver):
    def __init__(self, app: LabApp, **options: Any) -> None:
        super().__init__(app, **options)
        self._on_dead = app.lifeline.connection_lost
        self._file = cast(Any, Wire(2, app.ascii_only, self._on_dead))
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
        parser, decode = XTermParser(), getincrementaldecoder("utf-8")("replace").decode
        held, last_input = b"", 0.0
        while not self.exit_event.is_set():
            # Wake often only just after input, when a lone Escape may be waiting to be told from a sequence.
            if select.select([self.fileno], [], [], 0.02 if time.monotonic() - last_input < 0.3 else 0.2)[0]:
                try:
                    received = os.read(self.fileno, 4096)
                except OSError:
                    received = b""
                if not received:
                    self._on_dead()
                    return
                last_input = time.monotonic()
                data = _LEGACY_MOUSE.sub(modern_mouse, held + received)
                cut = match.start() if (match := _UNFINISHED_MOUSE.search(data)) else len(data)
                held = data[cut:]
                if text := decode(data[:cut]):
                    try:
                        for event in parser.feed(text):
                            self.process_message(event)
                    except (ValueError, IndexError, OverflowError, ZeroDivisionError):
                        parser = XTermParser()  # line noise that looked like a sequence
            for event in parser.tick():
                self.process_message(event)
