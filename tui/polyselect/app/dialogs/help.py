"""Help: the keys, and each statistic in plain words."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from textual.widget import Widget
from textual.widgets import Static

from polyselect.app.dialogs.basic import Dialog, Page, at_once
from polyselect.app.guides.game import start_game
from polyselect.app.guides.lessons import choose_lesson
from polyselect.app.keys import COMMANDS
from polyselect.core.selection.criteria import CRITERIA, SEARCHES
from polyselect.present.text.spans import Line, said, with_keys, wrapped

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp

_INTRO = (
    "Points define a true polynomial, and the data is noisy samples of it. Fit any degree, then see whether AIC and "
    "BIC can find the true one. Your work is saved as you go. New here? Press `L` for guided lessons. What each "
    "number means is explained after the keys."
)
_MOVING = {
    "arrows": "Move the cursor (also h j k l; H J K L go farther)",
    "mouse": "Click to place, drag to move, right-click to delete",
    "enter": "Finish: leave a field, skip ahead, drop a point",
    "esc": "Back out: stop a run, cancel, put a point back",
}
_TERMS = {
    "Noise": "How far the data scatters about the truth: a standard deviation.",
    "Seed": "Picks the random draws. The same seed gives the same data.",
    "Penalties": "The sum of the squared vertical misses (RSS). A higher degree can only lower it, so alone it cannot "
    "choose a degree.",
    "Log-lik.": "The log-likelihood: how probable the data is if the fit were the truth. Higher is better.",
    **{criterion.name: criterion.meaning for criterion in CRITERIA.values()},
    "Verdicts": "Degree 0 is the BASELINE. A later degree is BETTER if its score is below the best so far, and "
    "otherwise WORSE.",
    **{name: f"This search {meaning}." for name, meaning in SEARCHES.items()},
    "LOOK AHEAD": "first-worse stopped early, and a later degree is decisively better.",
    "Validate": "Scores the same fit on new data from the same truth. Seed 0 is the original data.",
    "old, new": "The penalties on the original data and on the validation data. A big jump means overfitting.",
    "Odds": "The chance that AIC and BIC answer the true degree, over fresh noise at these x values.",
    "Weight": "A degree's share of the support (wt in Scores). Similar weights mean a narrow win.",
    "Letters": "In the Scores plot, A, B, C, L and F mark the answers of AIC, BIC, AICc, LOO and the F-test.",
    "Study": "Simulates selection on new x and new noise each time, so it can differ from the odds at your x values.",
    "Sweep": "Scales the top part of the truth, which no lower degree can imitate, and shows from which scale 80% "
    "of the answers reach the true degree.",
    "Bias²": "How far the average fit is from the truth. High when the degree is too low.",
    "Variance": "How much the fit changes from one data set to the next. High when the degree is too high.",
    "R²": "The share of the variation in y that the fit accounts for.",
    "Resid. SD": "The noise as estimated from what the fit leaves.",
    "Bands": "With 95% confidence, the true curve is inside the confidence band, and a new measurement inside the "
    "prediction band.",
    "Lack of fit": "Where x values repeat: a small p means that the curve misses by more than the repeats scatter.",
    "undefined": "The number does not exist or cannot be computed reliably. The log gives the reason.",
}
_LABEL = 13


def help_lines(width: int) -> list[Line]:
    def entry(label: str, text: str) -> list[Line]:
        return wrapped([(label.ljust(_LABEL), "key"), (text, "text")], width, _LABEL)

    lines = [*wrapped(with_keys(_INTRO), width), [], said("Getting around", "title")]
    lines += [line for item in _MOVING.items() for line in entry(*item)]
    for group, commands in COMMANDS.items():
        lines += [[], said(group, "title")]
        lines += [line for c in commands for line in entry(c.keys.partition(" ")[0] or "(palette)", c.title)]
    return [
        *lines,
        [],
        said("What the numbers mean", "title"),
        *(line for item in _TERMS.items() for line in entry(*item)),
    ]


class Help(Dialog):
    BINDINGS: ClassVar = at_once([("q,question_mark,enter", "close"), ("L,l", "lessons"), ("G,g", "game")])
    BOX_CLASSES = "page"

    def body(self) -> Iterable[Widget]:
        yield Page(Static(self.styled(*help_lines(min(100, self.app.size.width) - 6))))

    def action_lessons(self) -> None:
        self.close_then(lambda: choose_lesson(self.lab_app))

    def action_game(self) -> None:
        self.close_then(lambda: start_game(self.lab_app))


def show_help(app: LabApp) -> None:
    app.open_dialog(Help("Help", "`arrows` Scroll  `L` Lessons  `G` Guess the degree  `esc` Close"))
    app.did("help")
