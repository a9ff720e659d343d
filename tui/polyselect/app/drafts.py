"""Text that is typed and not yet confirmed. It outlasts a dropped link."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from polyselect.core.checks import InputError
from polyselect.files.store import drafts
from polyselect.files.store.scribe import Scribe


class Drafts:
    def __init__(self, scribe: Scribe) -> None:
        self._scribe, self._texts = scribe, dict[str, str]()

    def recall(self, purpose: str) -> str:
        if purpose not in self._texts:
            self._texts[purpose] = ""
            with suppress(InputError):  # the next that is kept will tell of it
                self._texts[purpose] = drafts.recall().get(purpose, "")
        return self._texts[purpose]

    def keep(self, purpose: str, text: str) -> None:
        if text != self._texts.get(purpose):
            self._texts[purpose] = text
            self._scribe.soon(purpose, partial(drafts.keep, purpose, text))
