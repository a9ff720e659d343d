"""The fit's coefficients and its equation, to copy or save."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from textual.widget import Widget
from textual.widgets import Static

from polyselect.app.actions.viewing import with_data
from polyselect.app.dialogs.basic import Dialog, Page, ask_for_file, at_once
from polyselect.core.checks import InputError
from polyselect.lab.state import Lab
from polyselect.present.text import fit_summary as results
from polyselect.present.text.equations import ENDINGS, LANGUAGES, equation
from polyselect.present.text.spans import Line, said, sentence

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp

_COVARIANCE_UP_TO = 4  # degree: a larger matrix does not fit across


class Equation(Dialog):
    BINDINGS: ClassVar = at_once(
        [("q,e,enter", "close"), ("right,l,tab", "turn(1)"), ("left,h", "turn(-1)"), ("c", "copy"), ("s", "save")]
    )
    BOX_CLASSES = "page"

    def __init__(self, degree: int, formulas: dict[str, str | InputError], figures: list[Line]) -> None:
        super().__init__(
            f"The fit of degree {degree}", "`tab` Language  `c` Copy  `s` Save  `arrows` Scroll  `esc` Close"
        )
        self._formulas, self._figures, self._language = formulas, figures, "text"
        self._content = Static()

    def body(self) -> Iterable[Widget]:
        self._draw()
        yield Page(self._content)

    def _draw(self, remark: str = "") -> None:
        tabs = [(f" {name} ", "chosen" if key == self._language else "dim") for key, name in LANGUAGES.items()]
        formula = self._formulas[self._language]
        shown = said(formula, "fit") if isinstance(formula, str) else said(sentence(str(formula)), "error")
        self._content.update(self.styled(tabs, said(remark, "better"), shown, [], *self._figures))

    def action_turn(self, step: int) -> None:
        keys = list(LANGUAGES)
        self._language = keys[(keys.index(self._language) + step) % len(keys)]
        self._draw()

    def action_copy(self) -> None:
        if isinstance(formula := self._formulas[self._language], str):
            self.app.copy_to_clipboard(formula)
            self._draw("Sent to the clipboard. If your terminal ignores that, press s to save it.")

    def action_save(self) -> None:
        if isinstance(formula := self._formulas[self._language], str):
            ending = ENDINGS.get(self._language, ".txt")
            ask_for_file(self.lab_app, "Save the equation", f"fit{ending}", [ending], lambda _: formula + "\n")
            self._draw()


def _contents(lab: Lab) -> tuple[int, dict[str, str | InputError], list[Line]]:
    fit = lab.fit()
    formulas: dict[str, str | InputError] = {}
    for language in LANGUAGES:
        try:
            formulas[language] = equation(fit, language)
        except InputError as error:
            formulas[language] = error
    figures = results.coefficient_lines(fit) + ([] if lab.hidden else [[], *results.quality_lines(fit)])
    if fit.degree <= _COVARIANCE_UP_TO:
        return fit.degree, formulas, [*figures, [], *results.covariance_lines(fit)]
    return fit.degree, formulas, [*figures, [], said("For the covariance, press X and export the statistics.", "dim")]


def show_equation(app: LabApp) -> None:
    lab = with_data(app)
    app.work("Working out the coefficients", lambda: _contents(lab), lambda parts: app.open_dialog(Equation(*parts)))
