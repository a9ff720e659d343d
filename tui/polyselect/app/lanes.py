"""Long work off the app's thread. Starting a job cancels the one before it, whose results are dropped."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from polyselect.core.checks import InputError
from polyselect.core.progress import watched

T = TypeVar("T")

_PATIENCE = 0.03  # seconds: a job that ends sooner never shows as busy
_PROGRESS_EVERY = 0.1


class _Cancelled(Exception):
    pass


class _Job:
    def __init__(self, work: Callable[[], Iterable[Any]], deliver: Callable[[Any], None], fail: Callable[[str], None]):
        self.work, self.deliver, self.fail = work, deliver, fail
        self.outbox: deque[Callable[[], object]] = deque()
        self.finished = threading.Event()
        self.awaited = True
        self.fraction = 0.0


class Lane:
    """One thread. `post` runs a function on the app's thread; `on_progress` is called there when `progress` moves."""

    def __init__(self, post: Callable[[Callable[[], None]], object], on_progress: Callable[[], None]) -> None:
        self._post, self._on_progress = post, on_progress
        self.name = ""  # of the current job, for the user
        self._job: _Job | None = None
        self._queue: SimpleQueue[_Job | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="lane", daemon=True)
        self._thread.start()

    @property
    def progress(self) -> float | None:
        """None when idle."""
        return self._job.fraction if self._job else None

    def start(self, work: Callable[[], Iterable[T]], deliver: Callable[[T], None], fail: Callable[[str], None]) -> None:
        """Deliver each item that `work` yields. Quick work is delivered before this returns."""
        self._job = job = _Job(work, deliver, fail)
        self._queue.put(job)
        job.finished.wait(_PATIENCE)
        job.awaited = False
        self._collect(job)

    def cancel(self) -> bool:
        job, self._job = self._job, None
        return job is not None

    def finish(self, patience: float) -> bool:
        """Wait a little for the current job; False if it is still going."""
        if (job := self._job) and job.finished.wait(patience):
            self._collect(job)
        return self._job is None

    def close(self, cancel: bool = True) -> None:
        if cancel:
            self.cancel()
        self._queue.put(None)
        self._thread.join(0.5 if cancel else None)

    def _collect(self, job: _Job) -> None:
        finished = job.finished.is_set()
        while job.outbox and self._job is job:
            job.outbox.popleft()()
        if finished and self._job is job:
            self._job = None
        self._on_progress()

    def _run(self) -> None:
        while job := self._queue.get():
            try:
                with watched(self._watcher(job)):
                    for item in job.work() if self._job is job else ():
                        job.outbox.append(partial(job.deliver, item))
                        if self._job is not job:
                            break
                        self._notify(job)
            except _Cancelled:
                pass
            except InputError as error:
                job.outbox.append(partial(job.fail, str(error)))
            except MemoryError:
                job.outbox.append(partial(job.fail, "there is not enough memory for this"))
            except Exception as error:
                job.outbox.append(partial(_raise, error))
            job.finished.set()
            self._notify(job)
            del job  # or its data would live until the next job

    def _notify(self, job: _Job) -> None:
        if not job.awaited and self._job is job:
            self._post(partial(self._collect, job))

    def _watcher(self, job: _Job) -> Callable[[float], None]:
        due = time.monotonic() + _PROGRESS_EVERY

        def watch(fraction: float) -> None:
            nonlocal due
            if self._job is not job:
                raise _Cancelled
            if time.monotonic() > due:
                job.fraction, due = fraction, time.monotonic() + _PROGRESS_EVERY
                self._notify(job)

        return watch


def _raise(error: Exception) -> None:
    raise error
