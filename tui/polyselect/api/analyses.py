"""These functions analyse a data set. Their keywords are the options of the corresponding commands."""

from typing import Any

from polyselect.api.calls import public
from polyselect.api.results import Comparison, Fit, Selection
from polyselect.core.analysis import comparison
from polyselect.core.analysis.analysis import analyse
from polyselect.core.analysis.data import Data, require_data
from polyselect.core.analysis.grouped import analyse_any
from polyselect.core.analysis.request import OF_DATA, Request, Stage, check_names, names_in
from polyselect.core.checks import InputError, one_of
from polyselect.files.sources import title_of
from polyselect.files.tables.options import Options
lazy from polyselect.present.reports.documents import FORMATS, analysis_report


def _request(data: Data, options: dict[str, Any], *stages: Stage) -> Request:
    if reading := options.keys() & Options._fields:
        raise InputError(f"{min(reading)} says how the samples are read: give it to ps.load or ps.Data")
    check_names(options, names_in(*OF_DATA, *stages))
    if require_data(data).original.is_split and Stage.ESTIMATES not in stages:
        raise InputError("this data set is in groups: use ps.fit_groups, or load it with pool=True")
    return data.request.updated(options)


@public
def select(
    data: Data, criterion: str | None = None, search: str | None = None, max_degree: int | None = None, **options: Any
) -> Selection:
    """Choose a degree: for measured data by the advice, and for generated data as the classic lab does.

    >>> ps.select(ps.load("cars"), "aic").degree
    2
    """
    options |= {"criterion": criterion, "search": search, "max_degree": max_degree}
    request = _request(data, options, Stage.CHOICE)
    return Selection.of(analyse(data.original, request))


@public
def compare(
    data: Data, criterion: str | None = None, search: str | None = None, max_degree: int | None = None, **options: Any
) -> Comparison:
    """Select by every criterion. The recommended degree is the answer of `criterion`, or of the default one.

    >>> ps.compare(ps.load("cars")).selections["bic"].degree
    1
    """
    options |= {"criterion": criterion, "search": search, "max_degree": max_degree}
    request = _request(data, options, Stage.CHOICE)
    found = comparison.compare(data.original, request)
    return Comparison(found.recommended, found.analyses)


@public
def fit(data: Data, degree: int | None = None, **options: Any) -> Fit:
    """Fit a polynomial by least squares. With no `degree`, it is chosen as `select` would choose it.

    The options include `through`, `assume`, `ridge` and `level`.

    >>> curve = ps.fit(ps.load("cars"), 1, level=0.9)
    >>> curve.predict([10, 20]).y.round(1).tolist()
    [21.7, 61.1]
    """
    request = _request(data, options | {"degree": degree}, Stage.CHOICE, Stage.FIT)
    return Fit.of(analyse(data.original, request))


@public
def report(*data: Data, format: str = "md", **options: Any) -> str:
    """Return an analysis of each data set, as Markdown ("md") or HTML ("html").

    >>> ps.report(ps.load("cars"), degree=1, at=10).splitlines()[0]
    '# Polynomial model selection'
    """
    format = one_of("format", format, FORMATS)
    named = []
    for one in data:
        request = _request(one, options, *Stage)
        analysis = analyse_any(one.original, request)
        source = one.original.labels.source
        named.append((analysis, title_of(source[0]) if source else ""))
    return analysis_report(named, format)


def describe(result: object) -> str:
    """Return a result as the commands print it. `print(result)` shows the same.

    >>> ps.describe(ps.fit(ps.load("cars"), 1)).splitlines()[0]
    'Degree: 1'
    """
    if not type(result).__module__.startswith("polyselect"):
        raise InputError(f"this takes a result, such as ps.fit(data), not a {type(result).__name__}")
    return str(result)
