"""Any result of the Python interface as the text that the commands print."""

from __future__ import annotations

from polyselect.core.comparison import Comparison
from polyselect.core.fitting import Fit
from polyselect.core.resampling import Repeats
from polyselect.core.selection import Selection
from polyselect.core.studies import Study
from polyselect.core.winning_odds import Odds
from polyselect.present.comparisons import comparison_lines
from polyselect.present.equations import equation_lines
from polyselect.present.results import coefficient_lines, inspector_lines, quality_lines
from polyselect.present.simulations import odds_line, repeats_lines, study_lines
from polyselect.present.spans import Line, as_text


def fit_lines(fit: Fit) -> list[Line]:
    return [*inspector_lines(fit), [], *quality_lines(fit), [], *coefficient_lines(fit), [], *equation_lines(fit)]


def describe(result: Selection | Fit | Comparison | Odds | Repeats | Study) -> str:
    """The result as readable text."""
    if isinstance(result, Fit):
        return as_text(fit_lines(result))
    if isinstance(result, Comparison):
        return as_text(comparison_lines(result))
    if isinstance(result, Odds):
        return as_text([odds_line(result)])
    if isinstance(result, Repeats):
        return as_text(repeats_lines(result))
    return as_text(study_lines(result)) if isinstance(result, Study) else str(result)
