"""What a report says about a state of the lab, before it is written as Markdown or HTML."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from polyselect.core.checks import InputError
from polyselect.core.selection.comparison import clarity
from polyselect.core.simulation.studies import Study
from polyselect.lab import cached as analyses
from polyselect.lab.state import Lab
from polyselect.present.plot.chart import Chart
from polyselect.present.text import fit_summary as results
from polyselect.present.text import simulations
from polyselect.present.text.fit_summary import fit_lines
from polyselect.present.text.score_table import comparison_lines
from polyselect.present.text.spans import Line
from polyselect.present.text.subjects import command, study_command, subject_text
from polyselect.present.views import charts


class Printout(NamedTuple):
    lines: list[Line]
    command: str  # prints them again; empty if none does


Block = Chart | Printout | str


class Section(NamedTuple):
    title: str
    subject: str
    remark: str
    blocks: list[Block]
    question: str = ""


def note_title(lab: Lab) -> str:
    if lab.view in ("scores", "study"):
        return "Sweep" if lab.view == "study" and lab.sweep else lab.view.title()
    return f"{lab.view.title()} at degree {lab.degree_in_use}"


def note_section(lab: Lab, remark: str, question: str = "") -> Section:
    """The view that the student noted."""
    builders = {"fit": _fit, "residuals": _residuals, "scores": _scores, "repeats": _repeats, "study": _study}
    blocks: list[Block]
    try:
        blocks = builders[lab.view](lab)
    except InputError as error:
        blocks = [str(error)]
    return Section(note_title(lab), subject_text(lab), remark, blocks, question)


def analysis_section(lab: Lab) -> Section:
    """A data set from end to end, at the degree that selection recommends."""
    selection = lab.select()
    lab = replace(lab, degree=selection.degree)
    blocks: list[Block] = [
        *filter(None, [lab.raw_data().labels.note]),
        " ".join([clarity(selection), *selection.notes]),
    ]
    blocks += [charts.fit_chart(lab), Printout(fit_lines(lab.fit()), _inspect(lab)), charts.residuals_chart(lab)]
    return Section(
        lab.name or "Data", subject_text(lab), "", [*blocks, _trace(lab, selection.criterion), *_scores(lab)]
    )


def _inspect(lab: Lab, *options: str) -> str:
    return command(lab, "inspect", "--degree", str(lab.degree_in_use), *options)


def _trace(lab: Lab, criterion: str) -> Printout:
    selection = lab.select(criterion)
    lines = results.step_lines(selection) + results.closing_lines(selection)
    return Printout(lines, command(lab, "select", "--criterion", criterion, "--search", selection.search))


def _fit(lab: Lab) -> list[Block]:
    fit = lab.fit()
    lines, options = results.inspector_lines(fit) if lab.recipe else fit_lines(fit), ["--plot"]
    if validation := charts.validation_of(lab, fit):
        lines.append(results.validation_line(fit, validation))
        options += ["--validate", str(validation.seed)]
    blocks: list[Block] = [charts.fit_chart(lab), Printout(lines, _inspect(lab, *options))]
    if lab.recipe:
        odds = simulations.odds_line(analyses.odds_of(lab))
        blocks.append(Printout([odds], command(lab, "odds", "--search", lab.search_in_use)))
    criteria = ["aic", "bic"] if lab.recipe else []
    return blocks + [_trace(lab, key) for key in dict.fromkeys([*criteria, lab.criterion_in_use()])]


def _residuals(lab: Lab) -> list[Block]:
    lines = results.inspector_lines(lab.fit())
    return [charts.residuals_chart(lab), Printout(lines, _inspect(lab, "--plot"))]


def _scores(lab: Lab) -> list[Block]:
    comparison = analyses.comparison_of(lab)
    options = "--compare", "--criterion", comparison.recommended.criterion, "--search", lab.search_in_use
    scores = charts.scores_chart(comparison, ("aic", "bic", "loo"))
    errors = charts.errors_chart(lab.data(), min(int(scores.window.right), lab.data().max_degree))
    return [scores, errors, Printout(comparison_lines(comparison), command(lab, "select", *options))]


def _repeats(lab: Lab) -> list[Block]:
    repeats = analyses.repeats_of(lab)
    chart = charts.repeats_chart(lab, repeats, lab.degree_in_use, 20)
    again = command(replace(lab, estimate_noise=False), "repeats", "--max-degree", str(analyses.repeats_top(lab)))
    return [chart, Printout(simulations.repeats_lines(repeats), again)]


def _study(lab: Lab) -> list[Block]:
    analyses.require_truth(lab, "A study draws")
    study, chosen = Study(lab.study_plan()).finish(), lab.study_cell()
    cells = [cell for cell in study.cells if (cell.noise, cell.n, cell.scale) == chosen]
    answers = [simulations.answers_heading(cells[0], lab.sweep), *map(simulations.answers_line, cells)]
    return [Printout(simulations.study_lines(study), study_command(lab)), Printout(answers, "")]
