"""The degrees that a careful person could choose from the samples alone."""

from __future__ import annotations

from polyselect.core.data.samples import Data
from polyselect.core.selection.choosing import select

_NEAR_TIE = 2.0  # on the scale of BIC


def supported_degrees(data: Data) -> set[int]:
    """The answers of AIC, BIC and the advice, and the degrees that nearly tie with BIC's. The truth is right too."""
    aic, bic, advice = (select(data, criterion, "all") for criterion in ("aic", "bic", "risk"))
    degrees = {aic.degree, bic.degree, advice.degree}
    degrees |= {degree for degree, score in enumerate(bic.scores) if score < bic.scores[bic.degree] + _NEAR_TIE}
    for criterion in ("aic", "bic"):
        stopped_early = select(data, criterion, "first-worse")
        if not stopped_early.look_ahead:
            degrees.add(stopped_early.degree)
    return degrees if data.true_degree is None else degrees | {data.true_degree}
