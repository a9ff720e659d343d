"""Explaining the numbers on the screen."""

from __future__ import annotations

from polyselect.app.dialogs.help import Explanations
from polyselect.app.session import Session
from polyselect.present.explanations import explanations


async def explain(session: Session) -> None:
    lab = session.lab.require_data()
    entries = await session.tasks.compute("Explaining", lambda: explanations(lab))
    session.did("help")
    await session.tasks.ask(Explanations("The numbers on the screen", entries))
