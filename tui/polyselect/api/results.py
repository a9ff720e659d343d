"""Python users get these results. Each adds words and pictures to the core's, and prints as the commands do."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from html import escape
from typing import Any

import numpy as np

from polyselect.api.blas import one_thread
from polyselect.core.analysis import comparison, selection
from polyselect.core.analysis.analysis import Analysis
from polyselect.core.analysis.data import Data
from polyselect.core.checks import MAX_SEED, InputError, confidence_level, printable, real, shown, whole
from polyselect.core.data.clock import as_floats, x_values
from polyselect.core.models import estimates, fit, intervals
from polyselect.core.models.validation import Validation
from polyselect.core.simulation import learning_curves, odds, repeats, studies
from polyselect.files import disk, exports
from polyselect.files.value_lists import unknowns_in
from polyselect.lab.figure_style import FigureStyle
from polyselect.present import inspection
from polyselect.present.text import verdict
from polyselect.present.text.commands import inspect_command, select_command
from polyselect.present.text.finding_text import Told, told
from polyselect.present.text.methods import methods_text
from polyselect.present.text.score_table import comparison_lines
from polyselect.present.text.simulations import learning_lines, odds_lines, repeats_lines
from polyselect.present.text.spans import as_text
from polyselect.present.text.study_tables import study_lines
from polyselect.present.text.trace import trace_lines
lazy from polyselect.present.plot.chart import Chart
lazy from polyselect.present.plot.fit_charts import as_figure, fit_chart
lazy from polyselect.present.plot.svg import PAPER, svg
lazy from polyselect.present.views.repeats import learning_chart, parts_chart
lazy from polyselect.present.views.scores import scores_chart


def as_html(charts: Iterable[Chart], text: str) -> str:
    """Return the charts and the text as HTML. The charts are on white, so that they suit any notebook's theme."""
    plots = "".join(svg(chart, attributes='style="max-width: 45em; display: block"', behind=PAPER) for chart in charts)
    return f"<div>{plots}<pre>{escape(printable(text))}</pre></div>"


def written_figure(
    chart: Chart, degree: int, style: FigureStyle, path: str | os.PathLike[str] | None, overwrite: bool
) -> str:
    text = as_figure(chart, degree, style)
    if path is not None:
        disk.write(exports.new_file(path, overwrite, ".svg"), text)
    return text


def fields_of(result: Any) -> dict[str, Any]:
    return {one.name: getattr(result, one.name) for one in fields(result)}


class _WithVerdict:
    analysis: Analysis

    @property
    def data(self) -> Data:
        return Data.behind(self.analysis.original, self.analysis.request)

    @property
    @one_thread
    def findings(self) -> tuple[Told, ...]:
        return told(self.analysis.findings, self.analysis.samples)

    @property
    @one_thread
    def notes(self) -> tuple[str, ...]:
        return verdict.notes(self.analysis)

    @property
    @one_thread
    def clarity(self) -> str | None:
        """Return the verdict's first line, or None if the degree was named."""
        return verdict.clarity(self.analysis) if self.analysis.selection else None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(fit.Fit, _WithVerdict):
    """A fit is a polynomial: call it to evaluate it. A statistic that is undefined is None: see `why`."""

    analysis: Analysis

    @classmethod
    def of(cls, analysis: Analysis) -> Fit:
        return cls(**fields_of(analysis.fit), analysis=analysis)

    @one_thread
    def __str__(self) -> str:
        lead = inspection.lead(self.analysis)
        remarks = [] if lead else verdict.verdict_lines(self.analysis)
        return as_text(inspection.joined([*lead, *inspection.details(self.analysis), remarks]))

    @one_thread
    def _repr_html_(self) -> str:
        return as_html([fit_chart(self.analysis)], str(self))

    @property
    def command(self) -> str:
        return inspect_command(self.analysis)

    @property
    def probability(self) -> float | None:
        """Return the probability of the degree if it was advised, and otherwise None."""
        return self.analysis.probability

    def why(self, statistic: str) -> str:
        """Say why the statistic of this name is None."""
        if not hasattr(self, statistic):
            raise InputError(f"a fit has no statistic {shown(statistic)}")
        return super().why(statistic)

    @one_thread
    def predict(self, x: Any, level: float | None = None) -> Any:
        """Return y at `x`, with intervals. Several x give a sequence of predictions, whose fields are also arrays."""
        values = x_values(x, self.samples.labels)
        predictions = intervals.predict(self._at_level(level), values.ravel())
        return predictions if values.ndim else predictions[0]

    @one_thread
    def solve(self, y: Any, level: float | None = None, *, readings: int | str = 1) -> Any:
        """Return each x at which the curve reaches `y`, those within the data first. Several y give a list each.

        The interval is for a y that is the mean of so many `readings`, or is "exact". A mapping from each sample's ID
        to its readings, or "@FILE", gives one result for each sample.
        """
        fit, count = self._at_level(level), self.analysis.request.changed(readings=readings).reading_count
        if isinstance(y, str) and y.startswith("@"):
            return estimates.solved_samples(fit, unknowns_in([y], self.samples.labels), count)
        if isinstance(y, Mapping):
            values = (as_floats("y", one)[0].ravel() for one in y.values())
            samples = [
                estimates.Unknown(str(name), one[~np.isnan(one)].tolist()) for name, one in zip(y, values, strict=True)
            ]
            return estimates.solved_samples(fit, samples, count)
        targets = as_floats("y", y)[0]
        solutions = intervals.solve(fit, targets.ravel(), count)
        return solutions if targets.ndim else solutions[0]

    @one_thread
    def slope(self, x: Any, level: float | None = None) -> Any:
        """Return the slope at `x`, with its interval. Several x give a list."""
        values = x_values(x, self.samples.labels)
        found = estimates.slopes(self._at_level(level), values.ravel())
        return found if values.ndim else found[0]

    @one_thread
    def area(self, start: Any = None, end: Any = None, level: float | None = None) -> estimates.Area:
        """Return the area under the curve between two x, by default the ends of the data, with its interval."""
        ends = (None if one is None else real("x", x_values(one, self.samples.labels)) for one in (start, end))
        return estimates.area(self._at_level(level), *ends)

    @one_thread
    def peaks(self, level: float | None = None) -> list[estimates.Peak]:
        """Return each peak and trough within the data, with an interval for its x."""
        return estimates.peaks(self._at_level(level))

    @property
    @one_thread
    def methods(self) -> str:
        """Say what was done, for a paper."""
        return methods_text(self.analysis)

    @one_thread
    def validate(self, seed: int) -> Validation:
        """Score the fit on new data from the same truth, or else on a held-out third. Seed 0 is the original data."""
        validation = self.analysis.estimating(validate=whole("the validation seed", seed, 0, MAX_SEED)).validation
        assert validation
        return validation

    @one_thread
    def figure(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        size: Any = None,
        x_label: str | None = None,
        y_label: str | None = None,
        overwrite: bool = False,
    ) -> str:
        """Return the samples, the curve and its bands as SVG, and write that to `path` if it is given.

        `size` is the width and the height in centimetres, or text such as "3.5x2.5in".
        """
        return written_figure(
            fit_chart(self.analysis), self.degree, FigureStyle.of(size, x_label, y_label), path, overwrite
        )

    def _at_level(self, level: float | None) -> fit.Fit:
        return self if level is None else replace(self.analysis.fit, level=confidence_level(level))


@dataclass(frozen=True, eq=False, repr=False)
class Selection(selection.Selection, _WithVerdict):
    """A selection holds the answer (`degree`) and how it was reached. Printing it gives the trace."""

    analysis: Analysis

    @classmethod
    def of(cls, analysis: Analysis) -> Selection:
        return cls(**fields_of(analysis.chosen), analysis=analysis)

    @property
    def command(self) -> str:
        return select_command(self.analysis)

    @one_thread
    def __str__(self) -> str:
        return as_text(trace_lines(self))

    @one_thread
    def _repr_html_(self) -> str:
        alone = Comparison(self.analysis, {self.criterion: self.analysis})
        return as_html(alone.charts(), as_text([*trace_lines(self), *verdict.verdict_lines(self.analysis)]))


class Comparison(comparison.Comparison):
    """A comparison holds each criterion's selection. `degree` is the answer of the recommended one."""

    @cached_property
    def selections(self) -> dict[str, selection.Selection]:
        return {key: Selection.of(analysis) for key, analysis in self.analyses.items()}

    @property
    @one_thread
    def clarity(self) -> str:
        return verdict.clarity(self.recommended)

    @one_thread
    def __str__(self) -> str:
        return as_text(comparison_lines(self))

    @one_thread
    def _repr_html_(self) -> str:
        return as_html(self.charts(), str(self))

    def charts(self) -> list[Chart]:
        return [fit_chart(self.recommended), scores_chart(self)]


class Odds(odds.Odds):
    def __str__(self) -> str:
        return as_text(odds_lines(self))

    def _repr_html_(self) -> str:
        return as_html([], str(self))


class Study(studies.Study):
    def __str__(self) -> str:
        return as_text(study_lines(self))

    def _repr_html_(self) -> str:
        return as_html([], str(self))


class Repeats(repeats.Repeats):
    def __str__(self) -> str:
        return as_text(repeats_lines(self))

    def _repr_html_(self) -> str:
        return as_html([parts_chart(self)], str(self))


class LearningCurve(learning_curves.LearningCurve):
    def __str__(self) -> str:
        return as_text(learning_lines(self))

    def _repr_html_(self) -> str:
        return as_html([learning_chart(self)], str(self))
