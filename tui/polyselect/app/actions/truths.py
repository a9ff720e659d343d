"""Choosing a truth other than points, and the kind of noise."""

from __future__ import annotations

from polyselect.app.dialogs.picker import Choice, Picker
from polyselect.app.dialogs.question import Question
from polyselect.app.session import Session
from polyselect.core.data.formulas import CLASSICS, Formula
from polyselect.core.data.recipe import Recipe
from polyselect.core.data.truths import Truth


async def choose_truth(session: Session) -> None:
    recipe = session.lab.require_recipe("choosing a truth")
    choices: list[Choice[Truth | None]] = [Choice("A formula", "press enter, then type one such as x^2", None)]
    choices += [Choice(name.title(), text, Formula(text)) for name, text in CLASSICS.items()]
    choices.append(Choice("Points", "the polynomial through those that you place", Recipe.truth))
    if not (picked := await session.tasks.ask(Picker("The truth", choices))):
        return
    now = "" if session.lab.secret else recipe.truth.options.get("truth", "")
    question = Question("The truth", "A formula in x, from 0 to 1", Formula, now)
    if truth := picked.value or await session.tasks.ask(question):
        session.edit(session.lab.with_recipe(truth=truth).refitted())


def choose_noise(session: Session) -> None:
    session.lab.require_recipe("drawing noise")
    session.focus("noise_kind")
