"""Choosing a degree."""

from __future__ import annotations

from polyselect.core.data.samples import Data
from polyselect.core.data.splitting import Splitting
from polyselect.core.selection import choosing, comparison
from polyselect.present.text import trace, verdict
from polyselect.present.text.findings import Told, told
from polyselect.present.text.spans import as_text


class Selection(choosing.Selection):
    """The answer (`degree`) and how it was reached. Printing it gives the trace."""

    def __str__(self) -> str:
        return as_text(trace.trace_lines(self))

    @property
    def notes(self) -> tuple[str, ...]:
        return verdict.notes(self)

    @property
    def findings(self) -> tuple[Told, ...]:
        return told(self.found, self.data)

    @property
    def clarity(self) -> str:
        return verdict.clarity(self)


class Comparison(comparison.Comparison):
    """Each criterion's selection. `degree` is the recommended one's."""

    @property
    def clarity(self) -> str:
        return verdict.clarity(self.recommended)


def select(
    data: Data,
    criterion: str | None = None,
    search: str | None = None,
    max_degree: int | None = None,
    *,
    assume: str | None = None,
    folds: int = Splitting.folds,
    seed: int = Splitting.seed,
) -> Selection:
    """Choose a degree: for measured data by the advice, and for generated data as the classic lab does."""
    return Selection(
        **vars(choosing.select(data.assuming(assume).split(Splitting(folds, seed)), criterion, search, max_degree))
    )


def compare(
    data: Data,
    criterion: str | None = None,
    search: str | None = None,
    max_degree: int | None = None,
    *,
    assume: str | None = None,
    folds: int = Splitting.folds,
    seed: int = Splitting.seed,
) -> Comparison:
    """Select by every criterion. The recommended degree is the answer of `criterion`, or of the default one."""
    found = comparison.compare(data.assuming(assume).split(Splitting(folds, seed)), criterion, search, max_degree)
    selections: dict[str, choosing.Selection] = {key: Selection(**vars(one)) for key, one in found.selections.items()}
    return Comparison(selections[found.recommended.criterion], selections, found.lack_of_fit)
