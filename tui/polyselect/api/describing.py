"""Results as text."""

from __future__ import annotations

from polyselect.api.fitting import Fit
from polyselect.core.checks import one_of
from polyselect.core.data.samples import Data
from polyselect.core.selection.choosing import Selection
from polyselect.core.selection.comparison import Comparison
from polyselect.core.simulation.learning import LearningCurve
from polyselect.core.simulation.odds import Odds
from polyselect.core.simulation.repeats import Repeats
from polyselect.core.simulation.studies import Study
from polyselect.lab.state import Lab
from polyselect.present.reports.documents import FORMATS, analysis_report
from polyselect.present.text.fit_summary import fit_lines
from polyselect.present.text.score_table import comparison_lines
from polyselect.present.text.simulations import learning_lines, odds_lines, repeats_lines
from polyselect.present.text.spans import as_text, said
from polyselect.present.text.study_tables import study_lines


def describe(result: Selection | Fit | Comparison | Odds | LearningCurve | Repeats | Study) -> str:
    """The result as readable text."""
    if isinstance(result, Fit):
        verdict = [said(text) for text in (result.clarity, *result.notes) if text]
        return as_text([*fit_lines(result), [], *verdict] if verdict else fit_lines(result))
    if isinstance(result, Comparison):
        return as_text(comparison_lines(result))
    if isinstance(result, Odds):
        return as_text(odds_lines(result))
    if isinstance(result, LearningCurve):
        return as_text(learning_lines(result))
    if isinstance(result, Repeats):
        return as_text(repeats_lines(result))
    return as_text(study_lines(result)) if isinstance(result, Study) else str(result)


def report(*data: Data, format: str = "md") -> str:
    """An analysis of each data set, as Markdown ("md") or HTML ("html")."""
    labs = [Lab.of(one, one.labels.source[0] if one.labels.source else "") for one in data]
    return analysis_report(labs, one_of("format", format, FORMATS))
