"""Actions that ask questions or take time each run as a Textual worker."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from textual.app import App
from textual.screen import Screen
from textual.worker import Worker, get_current_worker

from polyselect.app.dialogs.question import Question
from polyselect.app.jobs import Job
from polyselect.files.store.drafts import Drafts

_HOLDS_KEYS = 0.25  # seconds: keys typed ahead are usually meant for what the job is about to show


class Tasks:
    def __init__(self, app: App[Any], drafts: Drafts, on_progress: Callable[[], object]) -> None:
        self._app, self._drafts, self._on_progress = app, drafts, on_progress
        self._running: dict[Worker[None], Callable[[], bool]] = {}  # with whether it is only waiting
        self._jobs: dict[Job, Worker[None]] = {}
        self._latest: Job | None = None
        self._holding = 0
        self._writer = ThreadPoolExecutor(1, "writer")

    @property
    def at_rest(self) -> bool:
        """Return whether every action has finished or is waiting, so that the next key goes where the user expects."""
        return all(worker.is_finished or is_waiting() for worker, is_waiting in self._running.items())

    @property
    def jobs(self) -> list[Job]:
        return list(self._jobs)

    def start(self, action: Awaitable[None]) -> None:
        self._running = {worker: waits for worker, waits in self._running.items() if not worker.is_finished}
        worker = self._app.run_worker(action, "action", description="action")
        self._running.setdefault(worker, lambda: False)  # it starts eagerly, and may be waiting already

    async def ask[T](self, dialog: Screen[T]) -> T | None:
        if isinstance(dialog, Question):
            dialog.resume(self._drafts.recall(dialog.purpose), partial(self._drafts.keep, dialog.purpose))
        with self._waiting_while(lambda: dialog.is_mounted and dialog in self._app.screen_stack):
            return await self._app.push_screen_wait(dialog)

    async def compute[T](self, name: str, work: Callable[[], T]) -> T:
        """Do `work` on a thread, with progress shown. Escape or the next such work cancels it, and its action."""
        self.cancel_computing()
        self._latest = job = Job(name)
        return await self._follow(job, work)

    async def write[T](self, name: str, work: Callable[[], T]) -> T:
        """Do `work` on the writing thread. Writes keep their order, only Escape cancels one, and quitting waits."""
        return await self._follow(Job(name, self._writer), work)

    def wait_for_writes(self) -> None:
        with suppress(RuntimeError):  # Python is ending, and has waited for them
            self._writer.submit(lambda: None).result()  # the one thread gets to this after the writes

    async def writes_done(self) -> None:
        while any(job is not self._latest for job in self._jobs):
            with self._waiting_while(lambda: True):
                await asyncio.sleep(0.01)

    def cancel(self, job: Job) -> None:
        job.cancel()
        if worker := self._jobs.pop(job, None):
            worker.cancel()

    def cancel_computing(self) -> None:
        if self._latest:
            self.cancel(self._latest)

    @contextmanager
    def holding_keys(self) -> Iterator[None]:
        """Keep the keys that are typed ahead for the end of the block, which is about to change what they mean."""
        self._holding += 1
        try:
            yield
        finally:
            self._holding -= 1

    async def _follow[T](self, job: Job, work: Callable[[], T]) -> T:
        self._jobs[job], deadline = get_current_worker(), time.monotonic() + _HOLDS_KEYS
        try:
            with self._waiting_while(lambda: time.monotonic() > deadline and not self._holding):
                return await job.run(work, self._on_progress)
        finally:
            self._jobs.pop(job, None)
            self._on_progress()  # or the footer would still show it behind the next dialog

    @contextmanager
    def _waiting_while(self, condition: Callable[[], bool]) -> Iterator[None]:
        worker = get_current_worker()
        self._running[worker] = condition
        try:
            yield
        finally:
            self._running[worker] = lambda: False
