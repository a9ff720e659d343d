"""Guess the degree: the truth is hidden until the student commits."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from polyselect.app.guides.guide import Guide, recalled
from polyselect.core.checks import InputError
from polyselect.lab.puzzles import random_recipe
from polyselect.lab.state import Lab
from polyselect.present.text.fit_summary import closing_lines
from polyselect.present.text.spans import Line, said

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp

_PLAYERS = {"you": "You", "aic": "AIC", "bic": "BIC"}
_TASK = (
    "The truth is hidden. Try degrees with `+` and `-`, look at the residuals (`2`) or validate (`v`), then press "
    "`enter` to commit to the degree shown."
)


def start_game(app: LabApp) -> None:
    Game(app).deal()


class Game(Guide):
    def __init__(self, app: LabApp) -> None:
        super().__init__(app)
        remembered = recalled()
        self.score = {key: remembered.get(f"game {key}", 0) for key in ("rounds", *_PLAYERS)}
        self._outcome = ""

    def deal(self) -> None:
        self._outcome = ""
        self.set_scene(Lab(random_recipe(np.random.RandomState()), degree=0, hidden=True).refitted())

    def lines(self, width: int) -> list[Line]:
        tally = ", ".join(f"{name} {self.score[key]}" for key, name in _PLAYERS.items())
        return self.banner(
            "Guess the degree", said(f"{tally} of {self.score['rounds']}"), self._outcome or _TASK, width
        )

    def go_on(self) -> bool:
        if self._outcome:
            self.deal()
        else:
            self._reveal()
        return True

    def step(self, step: int) -> None:
        raise InputError("press enter to go on, or q to leave the game")

    def _reveal(self) -> None:
        lab = replace(self.app.lab, hidden=False, view="fit")
        selections = {key: lab.select(key) for key in ("aic", "bic")}
        truth = selections["aic"].true_degree
        answers = {"you": lab.degree_in_use, **{key: selection.degree for key, selection in selections.items()}}
        self.score["rounds"] += 1
        for key, answer in answers.items():
            self.score[key] += answer == truth
        self._outcome = (
            f"{'Right!' if answers['you'] == truth else 'Not this time.'} The true degree was {truth}. You said "
            f"{answers['you']}, AIC {answers['aic']} and BIC {answers['bic']}. Press `enter` for more, `q` to stop."
        )
        self.set_scene(lab)
        self.app.log_panel.add([closing_lines(selections["aic"])[0], *closing_lines(selections["bic"])], lab)
        self.remember({f"game {key}": count for key, count in self.score.items()})
