"""Choosing a degree."""

from __future__ import annotations

from dataclasses import replace

from polyselect.app.dialogs.picker import Choice, Picker
from polyselect.app.modes.run import Run, same_question
from polyselect.app.session import Session
from polyselect.core.models.misfit import lack_of_fit
from polyselect.core.selection.choosing import Selection
from polyselect.core.selection.registry import AIC, CRITERIA
from polyselect.lab import cached
from polyselect.lab.state import HOME_VIEW, Lab
from polyselect.present.text.findings import notes
from polyselect.present.text.spans import Line, said
from polyselect.present.text.verdict import clarity, lack_of_fit_text, verdict_lines
from polyselect.present.views.registry import view_of


async def select(session: Session, criterion: str) -> None:
    lab = session.lab.require_data()
    lab = replace(lab, criterion=criterion, view=lab.view if view_of(lab).only_the_fit else HOME_VIEW)
    selection, remarks = await session.tasks.compute("Selecting", lambda: _selected(lab))
    if same_question(session.lab, lab):
        session.change(replace(session.lab, criterion=lab.criterion, view=lab.view))
        Run(session, selection, remarks)


def _selected(lab: Lab) -> tuple[Selection, list[Line]]:
    selection = lab.select()
    remarks = [] if lab.recipe else [said(clarity(selection))]
    if not lab.recipe and (test := lack_of_fit(lab.data(), selection.degree)):
        remarks.append(said(lack_of_fit_text(test)))
    return selection, remarks + [said(note, "warning") for note in notes(selection)]


async def summarise(session: Session) -> None:
    """Every criterion's answer at once."""
    lab = session.lab.require_data()
    comparison = await session.tasks.compute("Comparing the criteria", lambda: cached.comparison_of(lab))
    session.log.add(verdict_lines(comparison) + [said(note, "warning") for note in notes(comparison.recommended)], lab)


async def choose_criterion(session: Session) -> None:
    choices = [Choice(criterion.name, criterion.brief, key) for key, criterion in CRITERIA.items()]
    choices.append(Choice("All", "each one's answer, and how clear it is", ""))
    at = list(CRITERIA).index(session.lab.criterion or AIC.key)
    if not (picked := await session.tasks.ask(Picker("Select by", choices, at=at))):
        return
    if not picked.value:
        await summarise(session)
    elif view_of(session.lab).compares_criteria:
        session.change(replace(session.lab, criterion=picked.value))
    else:
        await select(session, picked.value)
