"""select and inspect."""

from __future__ import annotations

import shutil
from argparse import Namespace
from typing import TYPE_CHECKING

from polyselect.cli.inputs import read_data
from polyselect.cli.output import emit, progress_shown, show, show_text, target, tell
from polyselect.core.checks import InputError, real
from polyselect.core.selection import choosing as selecting
from polyselect.core.selection.comparison import clarity, compare, lack_of_fit
from polyselect.present import json_fields as fields
from polyselect.present.text import fit_summary as results
from polyselect.present.text.ascii import needs_ascii
from polyselect.present.text.score_table import comparison_lines, lack_of_fit_text
from polyselect.present.text.spans import Line, said

if TYPE_CHECKING:
    from polyselect.core.models.fit import Fit


def select(arguments: Namespace) -> None:
    data = read_data(arguments)
    rules = arguments.criterion, arguments.search, arguments.max_degree
    with progress_shown():
        comparison = compare(data, *rules) if arguments.compare else None
        selection = comparison.recommended if comparison else selecting.select(data, *rules)
        test = comparison.lack_of_fit if comparison else lack_of_fit(data, selection.degree)
    notes = list(selection.notes)
    if arguments.json:
        more = {"clarity": clarity(selection), "lack_of_fit": test}
        more |= fields.comparison_fields(comparison) if comparison else {}
        show_text(fields.as_json(fields.data_fields(data) | fields.selection_fields(selection) | more))
    elif comparison:
        show([*comparison_lines(comparison), *results.closing_lines(selection)])
    else:
        tell(f"{results.method_text(selection, data)}. Add --compare for all criteria.")
        show(results.step_lines(selection) + results.closing_lines(selection))
        notes = [clarity(selection), *([lack_of_fit_text(test)] if test else []), *notes]
    for note in notes:
        tell(note)


def inspect(arguments: Namespace) -> None:
    from polyselect.core.models.fit import Fit
    from polyselect.files import disk
    from polyselect.files.store import data_file as datasets
    from polyselect.present.text.equations import equation

    extras = [arguments.json, arguments.at, arguments.solve, arguments.plot, arguments.covariance, arguments.validate]
    if sum(map(bool, (arguments.equation, arguments.output == "-", any(extras)))) > 1:
        raise InputError("--equation and -o - print nothing else, so they take no other output options")
    data, degree = read_data(arguments), arguments.degree
    table = target(arguments.output, arguments.force, ".csv") if arguments.output not in (None, "-") else None
    with progress_shown():
        if degree is None:
            selection = selecting.select(data)
            degree = selection.degree
            tell(" ".join([clarity(selection), *selection.notes]))
        fit = Fit(data, degree)
        if arguments.output == "-":
            return emit(datasets.fit_as_csv(fit))
        if arguments.equation:
            lines = [said(equation(fit, arguments.equation))]
        elif arguments.json:
            lines = [said(fields.as_json(_fit_fields(fit, arguments)))]
        else:
            lines = _fit_lines(fit, arguments)
        if table:
            disk.write(table, datasets.fit_as_csv(fit))
    return show(lines, arguments.ascii)


def _fit_fields(fit: Fit, arguments: Namespace) -> fields.Fields:
    from polyselect.present.text.equations import equation

    validation = None if arguments.validate is None else fit.validate(arguments.validate)
    return {
        **fields.data_fields(fit.data),
        **fields.fit_fields(fit),
        "equation": equation(fit),
        "lack_of_fit": lack_of_fit(fit.data, fit.degree),
        "validation": validation and {"seed": validation.seed, "rss": validation.rss},
        "predictions": [fit.predict(x) for x in arguments.at],
        "solutions": [solution for y in arguments.solve for solution in fit.solve(y)],
    }


def _fit_lines(fit: Fit, arguments: Namespace) -> list[Line]:
    from polyselect.present.text.fit_summary import fit_lines

    parts = [fit_lines(fit)]
    if arguments.covariance:
        parts.append(results.covariance_lines(fit))
    if test := lack_of_fit(fit.data, fit.degree):
        parts.append([said(lack_of_fit_text(test))])
    validation = None if arguments.validate is None else fit.validate(arguments.validate)
    if validation:
        parts.append([results.validation_line(fit, validation)])
    parts += [results.prediction_lines(fit, fit.predict(x)) for x in arguments.at]
    parts += [results.solution_lines(fit, real("y", y), fit.solve(y)) for y in arguments.solve]
    if arguments.plot:
        arguments.ascii |= needs_ascii()
        parts += _plots(fit, validation.seed if validation else None, arguments.ascii)
    return [line for part in parts for line in [[], *part]][1:]


def _plots(fit: Fit, validation: int | None, ascii_only: bool) -> list[list[Line]]:
    from polyselect.lab.state import Lab
    from polyselect.present.plot.raster import captioned
    from polyselect.present.views.charts import fit_chart, residuals_chart

    lab = Lab(fit.data.recipe, fit.data, degree=fit.degree, validation=validation).refitted()
    width = max(30, min(shutil.get_terminal_size().columns, 120)) - 1
    return [captioned(fit_chart(lab), width, 18, ascii_only), captioned(residuals_chart(lab), width, 10, ascii_only)]
