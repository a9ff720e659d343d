"""What a report says about a state of the lab, before it is written as Markdown or HTML."""

from typing import NamedTuple

from polyselect.core.analysis.analysis import Analysis
from polyselect.core.analysis.comparison import compare
from polyselect.core.analysis.criteria import CLASSIC, CRITERIA
from polyselect.core.analysis.data import Data
from polyselect.core.analysis.grouped import Grouped
from polyselect.core.analysis.request import Stage
from polyselect.core.checks import InputError
from polyselect.core.models.noise_models import AUTO, PLAIN_NOISE
from polyselect.lab.sheets import Sheet
from polyselect.lab.state import Lab
from polyselect.present.inspection import details, joined
from polyselect.present.plot.fit_charts import fit_chart, residuals_chart
from polyselect.present.text.answer_text import answer_text, progress_text
from polyselect.present.text.commands import inspect_command
from polyselect.present.text.equations import equation_lines
from polyselect.present.text.methods import groups_methods_text, methods_text
from polyselect.present.text.spans import plain, sentence
from polyselect.present.text.subjects import data_text, subject_text
from polyselect.present.text.verdict import verdict_lines
from polyselect.present.views.fit import trace_printout
from polyselect.present.views.groups import groups_blocks
from polyselect.present.views.registry import view_of
from polyselect.present.views.scores import scores_blocks
from polyselect.present.views.view import Block, Printout, Quote


class Section(NamedTuple):
    title: str
    subject: str
    blocks: list[Block]


def sheet_section(sheet: Sheet) -> Section:
    """A lesson's questions, and the student's answers."""
    blocks: list[Block] = []
    for number, work in enumerate(sheet.questions, 1):
        blocks += [f"Question {number}. {work.asked.replace('`', '')}", Quote(answer_text(work))]
    return Section(sheet.title, progress_text(sheet), blocks)


def note_section(lab: Lab, remark: str, question: str = "") -> Section:
    """The view that the student noted."""
    view = view_of(lab)
    try:
        blocks = view.blocks(lab)
    except InputError as error:
        blocks = [sentence(str(error))]
    words: list[Block] = [question] if question else []
    return Section(view.heading(lab), subject_text(lab), [*words, *([Quote(remark)] if remark else []), *blocks])


def _groups_section(grouped: Grouped, name: str) -> Section:
    samples = grouped.original
    blocks: list[Block] = [samples.labels.note] if samples.labels.note else []
    blocks += [f"Methods. {groups_methods_text(grouped)}", *groups_blocks(grouped)]
    return Section(name or "Data", data_text(Data.of(samples, grouped.request)), blocks)


def analysis_section(analysis: Analysis | Grouped, name: str) -> Section:
    """It goes from the verdict to the scores of every criterion."""
    if isinstance(analysis, Grouped):
        return _groups_section(analysis, name)
    samples, request = analysis.original, analysis.request
    blocks: list[Block] = [samples.labels.note] if samples.labels.note else []
    blocks += map(plain, verdict_lines(analysis))
    if analysis.selection:
        blocks.append(Printout(equation_lines(analysis.fit, every_digit=False), ""))
    blocks.append(f"Methods. {methods_text(analysis)}")
    blocks += [fit_chart(analysis), Printout(joined(details(analysis)), inspect_command(analysis))]
    if analysis.fit.projected:  # no named degree gives it
        blocks.append("The same curve, with every digit:")
        alone = analysis.estimating(**dict.fromkeys(request.given(Stage.ESTIMATES)))  # --equation takes no others
        blocks.append(Printout(equation_lines(analysis.fit), inspect_command(alone, "--equation", "text")))
    elif analysis.fit.posterior:
        assume = PLAIN_NOISE.kind if analysis.fit.assumed == PLAIN_NOISE.kind else request.assume or AUTO
        named = analysis.asking(degree=analysis.degree, assume=assume)
        blocks.append("The same curve, with every digit, and with the degree and the noise taken as certain:")
        blocks.append(Printout(equation_lines(named.fit), inspect_command(named)))
    blocks += [residuals_chart(analysis), trace_printout(analysis.selecting())]
    if not analysis.tolerance:  # the criteria weigh a fit against noise, and a table has none
        drawn = tuple(key for key in CRITERIA if key in (*CLASSIC, analysis.chosen.criterion))
        blocks += scores_blocks(compare(samples, request, drawn), compare(samples, request), analysis.degree)
    return Section(name or "Data", data_text(Data.of(samples, request)), blocks)
