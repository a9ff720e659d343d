"""List the estimates that can be asked of a fit. The commands, JSON, reports and the app all take them from here."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from polyselect.core.analysis.analysis import Analysis
from polyselect.core.analysis.grouped import Grouped
from polyselect.core.analysis.request import Request, Stage
from polyselect.core.checks import InputError, real
from polyselect.core.data.clock import x_values
from polyselect.core.data.labels import Labels
from polyselect.core.data.preparation import range_ends
from polyselect.core.data.samples import Samples
from polyselect.core.models import estimates
from polyselect.core.models.fit import Fit
from polyselect.core.models.intervals import predict, solve
from polyselect.core.progress import stage
from polyselect.files.exports import records_as_csv
from polyselect.files.value_lists import unknowns_by_group, unknowns_in, values_in
from polyselect.present.text import predictions as words
from polyselect.present.text.numbers import x_text
from polyselect.present.text.predictions import Cells
from polyselect.present.text.spans import Line, columns, heads


class Result(NamedTuple):
    """The answer to one value that was asked about."""

    records: list[Any]  # named tuples, for JSON
    rows: Callable[[], list[Cells]]
    lines: Callable[[], list[Line]] | None  # None if it only makes sense in a table
    asked: tuple[tuple[str, Any], ...] = ()  # names its row in a file, if it has no records


class Estimate(NamedTuple):
    option: str  # the field of `Request` that asks for it
    key: str  # in JSON
    read: Callable[[Any, Labels], Any]  # turns that field into values, once for all groups
    results: Callable[[Fit, Any, Request], Iterable[Result]]
    title: str  # in the app's palette and help; its first word heads the prompt
    prompt: str  # with {x} for "x" or "date"; empty if it takes no values
    shortcut: str = ""  # its key in the app
    read_by_group: Callable[[Any, Samples], dict[str, Any] | None] | None = None  # where each can have its own

    def of(self, analysis: Analysis) -> list[Result]:
        if not (asked := getattr(analysis.request, self.option)):
            return []
        return list(self.results(analysis.fit, self.read(asked, analysis.samples.labels), analysis.request))

    def of_groups(self, grouped: Grouped) -> Iterator[tuple[str, list[Result] | InputError]]:
        if not (asked := getattr(grouped.request, self.option)):
            return
        labels, fitted = grouped.original.labels, {group.name: group for group in grouped.fitted}
        by_group = self.read_by_group(asked, grouped.original) if self.read_by_group else None
        by_group = by_group or dict.fromkeys(fitted, self.read(asked, labels))
        for index, (name, values) in enumerate(by_group.items()):
            try:
                if name not in fitted:
                    raise InputError("this group has no fit")
                with stage(index, len(by_group)):
                    found: Any = list(self.results(fitted[name].analysis.fit, values, grouped.request))
            except InputError as error:
                found = error
            yield name, found


def _each(
    lines: Callable[..., list[Line]], cells: Callable[..., Cells], fit: Fit, found: Iterable[Any]
) -> list[Result]:
    def result(one: Any) -> Result:
        return Result([one] if one else [], lambda: [cells(fit, one)], partial(lines, fit, one))

    return list(map(result, found))


def _read_x(asked: tuple[str, ...], labels: Labels) -> Any:
    return values_in(asked, "x", labels)


def _read_ranges(asked: tuple[str, ...], labels: Labels) -> list[list[float | None]]:
    return [[real("x", x_values(end, labels)) if end else None for end in range_ends(text)] for text in asked]


def _predictions(fit: Fit, x: Any, request: Request) -> list[Result]:
    return _each(words.prediction_lines, words.prediction_cells, fit, predict(fit, x))


def _slopes(fit: Fit, x: Any, request: Request) -> list[Result]:
    return _each(words.slope_lines, words.slope_cells, fit, estimates.slopes(fit, x))


def _areas(fit: Fit, ranges: Any, request: Request) -> list[Result]:
    return _each(words.area_lines, words.area_cells, fit, (estimates.area(fit, *ends) for ends in ranges))


def _peaks(fit: Fit, asked: Any, request: Request) -> list[Result]:
    return _each(words.peak_lines, words.peak_cells, fit, estimates.peaks(fit) or [None])


def _solutions(fit: Fit, unknowns: list[estimates.Unknown], request: Request) -> list[Result]:
    readings = request.reading_count

    def of_sample(sample: estimates.SolvedSample) -> Result:
        return Result([sample], lambda: [words.sample_cells(fit, sample)], None)

    def of_value(y: float, found: list[Any]) -> Result:
        def rows() -> list[Cells]:
            return [words.solution_cells(fit, y, one) for one in found or [None]]

        return Result(found, rows, partial(words.solution_lines, fit, y, found, readings), (("y", y),))

    if any(unknown.id for unknown in unknowns):
        return list(map(of_sample, estimates.solved_samples(fit, unknowns, readings)))
    y = [unknown.readings[0] for unknown in unknowns]
    return list(map(of_value, y, solve(fit, np.array(y), readings), strict=True))


_SEVERAL = "; several, with ; between"
ESTIMATES = [
    Estimate(
        "at",
        "predictions",
        _read_x,
        _predictions,
        "Predict y at a given x",
        f"The {{x}} at which to predict y{_SEVERAL}; or @FILE",
        "y",
    ),
    Estimate(
        "solve",
        "solutions",
        unknowns_in,
        _solutions,
        "Solve for x at a given y",
        f"The y for which to find x{_SEVERAL}; or @FILE of samples",
        "i",
        unknowns_by_group,
    ),
    Estimate(
        "slope",
        "slopes",
        _read_x,
        _slopes,
        "Slope at a given x",
        f"The {{x}} at which to take the slope{_SEVERAL}; or @FILE",
    ),
    Estimate(
        "area",
        "areas",
        _read_ranges,
        _areas,
        "Area between two x",
        f"FROM:TO, and an end that is left out is the data's{_SEVERAL}",
    ),
    Estimate("peaks", "peaks", lambda asked, labels: None, _peaks, "Peaks and troughs: the optimum", ""),
]


def paragraphs_of(result: Analysis | Grouped, as_tables: bool = False) -> list[list[Line]]:
    """Return the estimates that were asked for: in words, or in tables where there are many."""
    as_tables |= any(word.startswith("@") for word in _asked_words(result.request))
    paragraphs = []
    for estimate in ESTIMATES:
        if isinstance(result, Grouped):
            rows: list[Cells] = []
            for name, of_group in estimate.of_groups(result):
                if isinstance(of_group, InputError):
                    rows.append({result.column: name, "": str(of_group)})
                else:
                    rows += [
                        {result.column: name} | _apart(row, result.column) for one in of_group for row in one.rows()
                    ]
            paragraphs.append(_table(rows))
        elif (found := estimate.of(result)) and as_tables:
            paragraphs.append(_table([row for one in found for row in one.rows()]))
        else:
            paragraphs += [one.lines() for one in found if one.lines]
    return [paragraph for paragraph in paragraphs if paragraph]


def _asked_words(request: Request) -> list[str]:
    return [word for value in request.given(Stage.ESTIMATES).values() if isinstance(value, tuple) for word in value]


def _apart(row: Cells, heading: str) -> Cells:
    """Keep a cell whose heading is also that of the groups."""
    return {f"{name} " if name == heading else name: text for name, text in row.items()}


def _table(rows: list[Cells]) -> list[Line]:
    if not rows:
        return []
    headings = list(dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row))
    return columns([heads(*headings), *([(row.get(name, ""), "text") for name in headings] for row in rows)], 3)


def as_fields(record: Any) -> dict[str, Any]:
    return {"from" if name == "start" else name: value for name, value in record._asdict().items()}


def estimates_as_csv(result: Analysis | Grouped) -> bytes:
    """Return a row for each estimate, with each interval as two columns."""
    rows = []
    for estimate in ESTIMATES:
        found = list(estimate.of_groups(result)) if isinstance(result, Grouped) else [("", estimate.of(result))]
        for group, results in found:
            start = {"estimate": estimate.key.removesuffix("s")} | ({"group": group} if group else {})
            if isinstance(results, InputError):
                rows.append(start | {"reason": str(results)})
            else:
                for one in results:
                    rows += [start | _flat(record, result) for record in one.records]
                    if not one.records:
                        rows.append(start | dict(one.asked) | {"reason": "the curve has none"})
    if not rows:
        raise InputError("there are no estimates to write: ask for some, as with --solve or --peaks")
    return records_as_csv(rows)


def _flat(record: Any, result: Analysis | Grouped) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for name, value in as_fields(record).items():
        if name.endswith(("interval", "confidence", "prediction")):
            row[f"{name}_low"], row[f"{name}_high"] = value or (None, None)
        else:
            row[name] = " ".join(map(repr, value)) if isinstance(value, list) else value
    if result.original.labels.clock:
        of_x = ["x", "from", "to"] + ([] if {"slope", "area"} & row.keys() else ["interval_low", "interval_high"])
        row |= {name: x_text(row[name], result.original) for name in of_x if row.get(name) is not None}
    return row
