"""Textual's driver, made to notice a dead connection, survive any input, and send as little as possible."""

import math
import os
import select
import time
from contextlib import suppress
from typing import Any, Protocol, cast

from textual import events
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from polyselect.app.terminal.decoder import InputDecoder, Kind, Piece, escape_delay
from polyselect.app.terminal.differ import Lines
from polyselect.app.terminal.lifeline import Lifeline
from polyselect.app.terminal.multiplexer import Passthrough
from polyselect.app.terminal.pacing import ANSWER
from polyselect.app.terminal.wire import Wire

_IDLE = 0.2  # seconds between looks at whether to stop
_LONGEST_SEQUENCE = 30  # Textual takes a longer one for typed keys
_MOUSE_MODES = ("1000", "1002", "1006")  # clicks and drags; reporting every movement would flood a slow link


class _Host(Protocol):
    """The driver needs these attributes of its app."""

    ascii_only: bool
    lifeline: Lifeline


class SshDriver(LinuxDriver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        host = cast(_Host, app)
        self._on_dead = host.lifeline.connection_lost
        self._wire = Wire(2, host.ascii_only, self._on_dead)
        self._file, self._parser = cast(Any, self._wire), XTermParser()
        self._started, self._passthrough = False, Passthrough()
        self._known_keys: dict[Piece, tuple[str, str | None]] = {}  # parsing takes a fiftieth of a key's time

    def _get_terminal_size(self) -> tuple[int, int]:
        """Ask the terminal itself, since COLUMNS and LINES go stale when the window is resized."""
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
            self._passthrough.open()
            super().start_application_mode()  # type: ignore[no-untyped-call]
            self._started = self._wire.paced = bool(self._key_thread and self._key_thread.is_alive())

    def stop_application_mode(self) -> None:
        self._started = False
        self._wire.stop_pacing()
        self._passthrough.close()
        super().stop_application_mode()

    def write_lines(self, lines: Lines) -> None:
        self.write(cast(str, lines))  # Textual's writer thread only passes them on, in their turn

    def send_message(self, message: Message) -> None:
        """Post the message without the task and the future that Textual makes for each key."""
        self._loop.call_soon_threadsafe(self._app.post_message, message)

    def run_input_thread(self) -> None:
        decoder, last = InputDecoder(escape_delay(os.environ.get("ESCDELAY"))), 0.0
        while not self.exit_event.is_set():
            left = math.inf if decoder.patience is None else last + decoder.patience - time.monotonic()
            if select.select([self.fileno], [], [], max(0, min(left, _IDLE)))[0]:
                if not (received := self._read()):
                    return self._on_dead()
                last = time.monotonic()
                pieces = decoder.feed(received, last)
            elif left <= _IDLE:
                pieces = decoder.give_up(time.monotonic())
            else:
                pieces = []
            for piece in pieces:
                self._wire.heard(is_answer=piece.text == ANSWER)
                for event in self._events(piece):
                    self.process_message(event)
        return None

    def _events(self, piece: Piece) -> list[Message]:
        if piece.kind is Kind.ESCAPE:
            return [events.Key("escape", "\x1b")]
        if piece.kind is Kind.PASTE:
            return [events.Paste(piece.text)]
        if piece.text in ("", ANSWER) or (piece.kind is Kind.SEQUENCE and len(piece.text) > _LONGEST_SEQUENCE):
            return []
        if known := self._known_keys.get(piece):
            return [events.Key(*known)]
        with suppress(ValueError, IndexError, OverflowError, ZeroDivisionError):  # line noise
            parsed = list(self._parser.feed(piece.text))
            may_type = piece.kind is Kind.TEXT or piece.text.endswith("u") or piece.text[1] == "O"
            if parsed and (may_type or not any(isinstance(one, events.Key) and one.is_printable for one in parsed)):
                if len(parsed) == 1 and isinstance(key := parsed[0], events.Key) and len(piece.text) < 4:
                    self._known_keys[piece] = key.key, key.character
                return parsed
        self._parser = XTermParser()  # it does not know the sequence, and would wait for more of it
        return []

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 4096)
        except OSError:
            return b""


def can_be_resumed() -> bool:
    """Return whether a shell with job control started this process, so that fg would undo a suspension."""
    try:
        return os.getsid(os.getppid()) == os.getsid(0) and os.getpgid(os.getppid()) != os.getpgrp()
    except OSError:
        return False
