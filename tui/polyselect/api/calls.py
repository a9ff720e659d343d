"""What the public functions that load and analyse data do around their work."""

import re
from collections.abc import Callable
from functools import wraps

from polyselect.api.blas import one_thread
from polyselect.core.checks import InputError

_SPELLING = " (in Python, an option --name VALUE is name=VALUE)"


def public[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Hold BLAS to one thread, and add how Python spells any option that a message names as the commands do."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            with one_thread:
                return function(*args, **kwargs)
        except InputError as error:
            if re.search(r"--[a-z]", message := str(error)) and not message.endswith(_SPELLING):
                raise InputError(message + _SPELLING) from None
            raise

    return call
