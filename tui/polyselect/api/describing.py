"""Results as text."""

from __future__ import annotations

from polyselect.core.checks import InputError, one_of
from polyselect.core.data.samples import Data, require_data
from polyselect.lab.state import Lab
from polyselect.present.reports.documents import FORMATS, analysis_report


def describe(result: object) -> str:
    """A result as the commands print it. `print(result)` shows the same.

    >>> ps.describe(ps.fit(ps.load("cars"), 1)).splitlines()[0]
    'Degree: 1'
    """
    if not type(result).__module__.startswith("polyselect"):
        raise InputError(f"this takes a result, such as ps.fit(data), not a {type(result).__name__}")
    return str(result)


def report(*data: Data, format: str = "md") -> str:
    """An analysis of each data set, as Markdown ("md") or HTML ("html").

    >>> ps.report(ps.load("cars")).splitlines()[0]
    '# Polynomial model selection'
    """
    labs = [Lab.of(one, one.labels.source[0] if one.labels.source else "") for one in map(require_data, data)]
    return analysis_report(labs, one_of("format", format, FORMATS))
