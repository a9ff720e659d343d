"""The file that Textual's writer thread sees."""

import os
import select
import threading
import time
from collections.abc import Callable

from polyselect.app.terminal.differ import Differ, Lines
from polyselect.app.terminal.multiplexer import question
from polyselect.app.terminal.pacing import Pacer

_AGAIN = 0.015  # seconds, until a frame that was held back is tried again
_LAST_WAIT = 1.0


class Wire:
    def __init__(self, descriptor: int, ascii_only: bool, on_dead: Callable[[], None]) -> None:
        self._descriptor, self._on_dead = descriptor, on_dead
        self._differ, self._differ_lock = Differ(ascii_only), threading.Lock()
        self._pacer, self._pacer_lock = Pacer(question()), threading.Lock()
        self._retry: threading.Timer | None = None
        self.paced = False

    def fileno(self) -> int:
        return self._descriptor

    def write(self, output: str | Lines) -> None:
        with self._differ_lock:
            if isinstance(output, str):
                self._differ.feed(output)
            else:
                self._differ.feed_lines(output)

    def flush(self) -> None:
        with self._differ_lock:
            with self._pacer_lock:
                now = time.monotonic()
                may_send = not self.paced or self._pacer.allows(now)
                in_part = self.paced and self._pacer.can_only_hint(now)
            if may_send:
                self._send(in_part)
            if (in_part or not may_send) and self._retry is None:
                self._retry = threading.Timer(_AGAIN, self._try_again)
                self._retry.daemon = True
                self._retry.start()

    def heard(self, is_answer: bool) -> None:
        """Tell the pacer that the terminal's answer, or else a key, has arrived. The input thread calls this."""
        with self._pacer_lock:
            if is_answer:
                self._pacer.answered(time.monotonic())
            else:
                self._pacer.key_came(time.monotonic())

    def stop_pacing(self) -> None:
        """Stop pacing, and wait for any answer that is due. Once the app has left, it would be typed into the shell."""
        self.paced, deadline = False, time.monotonic() + _LAST_WAIT
        while self._pacer.awaits_answer and time.monotonic() < deadline:
            time.sleep(0.005)

    def _try_again(self) -> None:
        self._retry = None
        self.flush()

    def _send(self, in_part: bool) -> None:
        try:
            size = os.get_terminal_size(self._descriptor)
            self._differ.resize(size.columns or 80, size.lines or 24)
            pending = self._differ.take(in_part).encode(errors="replace")
            if pending and self.paced:
                with self._pacer_lock:
                    pending = self._pacer.framed(pending, time.monotonic())
            while pending:
                select.select([], [self._descriptor], [])
                pending = pending[os.write(self._descriptor, pending) :]
        except OSError:
            self._on_dead()
