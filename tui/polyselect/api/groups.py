"""A fit for each group of a table."""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from polyselect.api.blas import one_thread
from polyselect.api.calls import public
from polyselect.api.data_sets import load
from polyselect.api.results import Fit, as_html, fields_of, written_figure
from polyselect.core.analysis.data import Data
from polyselect.core.analysis.grouped import Group, Grouped, SameCurve, analyse_groups
from polyselect.core.analysis.request import OF_DATA, Stage, check_names, names_in
from polyselect.core.checks import InputError
from polyselect.core.numerics.ladder import Ladder
from polyselect.files.tables.options import Options
from polyselect.lab.figure_style import FigureStyle
from polyselect.present import inspection
from polyselect.present.text.commands import groups_command
from polyselect.present.text.groups import group_records
from polyselect.present.text.methods import groups_methods_text
from polyselect.present.text.spans import as_text
lazy from polyselect.present.plot.group_charts import groups_chart


@public
def fit_groups(table: Any, degree: int | None = None, **options: Any) -> Fits:
    """Fit each group that the column `by` names, or each of several columns `y`, at one degree for all.

    `table` is anything that `load` takes, or what it returned. The options are those of `load` and of `fit`.

    >>> table = {"x": [1, 2, 3, 1, 2, 3], "y": [2.1, 3.9, 6.0, 1.0, 1.4, 2.1], "sensor": list("AAABBB")}
    >>> ps.fit_groups(table, x="x", y="y", by="sensor", degree=1)["B"].coefficients.round(2).tolist()
    [0.4, 0.55]
    """
    check_names(options, [*Options._fields, *names_in(*OF_DATA, Stage.CHOICE, Stage.FIT)])
    reading = {name: options.pop(name) for name in Options._fields if name in options}
    if isinstance(table, Data):
        samples, by = table.original, reading.pop("by", None)
        if reading:
            raise InputError(f"{min(reading)} says how the samples are read: give it to ps.load")
        if samples.groups and by is not None:
            if by != samples.groups.column:
                raise InputError(f"these groups are by {samples.groups.column}: to use another, give by to ps.load")
            samples = samples.with_groups_apart(True)
    else:
        table = load(table, **reading)
        samples = table.original
    if not samples.is_split:
        raise InputError("this needs groups: give by=COLUMN, or a list of columns as y, when the table is read")
    return Fits(analyse_groups(samples, table.request.updated(options | {"degree": degree})))


class _FitOnDemand(Fit):
    """A batch gave its coefficients. The rest of it is worked out when it is first wanted."""

    def __init__(self, group: Group, level: float) -> None:
        assert group.summary
        vars(self).update(_group=group, level=level, coefficients=group.summary.coefficients)
        vars(self)["standard_errors"] = group.summary.standard_errors

    def __getattr__(self, name: str) -> Any:
        if name not in Fit.__dataclass_fields__ or "_group" not in vars(self):
            raise AttributeError(f"a fit has no {name!r}")
        analysis = self._group.analysis
        vars(self).update(fields_of(analysis.fit), analysis=analysis)
        return vars(self)[name]

    @cached_property
    def ladder(self) -> Ladder | None:
        return self.analysis.fit.ladder


class Fits(Mapping[str, Fit]):
    """A mapping from each group's name to its fit. A group that cannot be fitted is in `failed`, with its reason."""

    def __init__(self, grouped: Grouped) -> None:
        self.grouped, level = grouped, grouped.request.level
        self._fits = {
            one.name: _FitOnDemand(one, level) if one.summary else Fit.of(one.analysis) for one in grouped.fitted
        }
        self.failed = {group.name: group.reason for group in grouped.groups if group.reason}

    def __getitem__(self, group: object) -> Fit:
        # A name is text, even in a column of numbers.
        name = f"{group:.15g}" if isinstance(group, float) else str(group)
        if name in self.failed:
            raise KeyError(f"{name} cannot be fitted: {self.failed[name]}")
        return self._fits[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fits)

    def __len__(self) -> int:
        return len(self._fits)

    @property
    def data(self) -> Data:
        return Data.behind(self.grouped.original, self.grouped.request)

    @property
    def degree(self) -> int:
        return self.grouped.degree

    @property
    @one_thread
    def same_curve(self) -> SameCurve | None:
        """The F-test is of one curve for all the groups against one for each."""
        return self.grouped.same_curve

    @property
    @one_thread
    def table(self) -> list[dict[str, object]]:
        """Each group has a row, as `pandas.DataFrame` takes them."""
        return group_records(self.grouped)

    @property
    def command(self) -> str:
        return groups_command(self.grouped)

    @property
    @one_thread
    def methods(self) -> str:
        return groups_methods_text(self.grouped)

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
        """Return all the groups as SVG, as a fit's `figure` does for one."""
        style = FigureStyle.of(size, x_label, y_label)
        return written_figure(groups_chart(self.grouped), self.degree, style, path, overwrite)

    def __repr__(self) -> str:
        return f"<Fits: {len(self):,} groups by {self.grouped.column}>"

    @one_thread
    def __str__(self) -> str:
        return as_text(inspection.joined(inspection.of_groups(self.grouped)))

    @one_thread
    def _repr_html_(self) -> str:
        return as_html([groups_chart(self.grouped)], str(self))
