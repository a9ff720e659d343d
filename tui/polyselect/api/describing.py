"""Any result of the Python interface as the text that the commands print."""

from __future__ import annotations

from polyselect.core.models.fit import Fit
from polyselect.core.selection.choosing import Selection
from polyselect.core.selection.comparison import Comparison
from polyselect.core.simulation.odds import Odds
from polyselect.core.simulation.repeats import Repeats
from polyselect.core.simulation.studies import Study
from polyselect.present.text.fit_summary import fit_lines
from polyselect.present.text.score_table import comparison_lines
from polyselect.present.text.simulations import odds_line, repeats_lines, study_lines
from polyselect.present.text.spans import as_text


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
