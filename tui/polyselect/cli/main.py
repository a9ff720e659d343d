"""The entry point. Nothing heavy is imported until the command is known."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from polyselect.cli.arguments import parse
from polyselect.cli.output import tell
from polyselect.core.checks import InputError

_BLAS_SETTINGS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main(words: Sequence[str] | None = None) -> int:
    # Thirty users with a thread for each core would only slow each other down.
    if not any(name in os.environ for name in (*_BLAS_SETTINGS, "GOTO_NUM_THREADS")):
        os.environ.update(dict.fromkeys(_BLAS_SETTINGS, "1"))
    try:
        arguments = parse(sys.argv[1:] if words is None else words)
        module, function = arguments.run
        return int(getattr(import_module(f"polyselect.cli.{module}"), function)(arguments) or 0)
    except InputError as error:
        tell(f"polyselect: {error}")
        return 2
    except MemoryError:
        tell("polyselect: there is not enough memory for this job")
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
