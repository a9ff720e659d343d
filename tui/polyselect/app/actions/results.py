"""Using the fit: its equation, predictions and weights."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from polyselect.app.actions.selecting import judge
from polyselect.app.actions.writing import write_file
from polyselect.app.dialogs.equation import Equation, Formulas
from polyselect.app.dialogs.picker import Choice, Picker
from polyselect.app.dialogs.question import Question
from polyselect.app.session import Session
from polyselect.core.checks import InputError, real
from polyselect.core.data.samples import Data
from polyselect.core.models.fit import Fit
from polyselect.files.tables.dates import x_value
from polyselect.lab.state import HOME_VIEW, Lab
from polyselect.present.text.equations import ENDINGS, LANGUAGES, equation
from polyselect.present.text.fit_summary import coefficient_lines, covariance_lines, quality_lines
from polyselect.present.text.predictions import prediction_lines, solution_lines
from polyselect.present.text.spans import Line, said

_COVARIANCE_UP_TO = 4  # degree: a larger matrix does not fit across
_WEIGHTS = {
    None: "the noise is the same everywhere",
    "1/x": "the noise variance is proportional to x",
    "1/x2": "the noise variance is proportional to x squared",
}


async def show_equation(session: Session) -> None:
    lab = session.lab.require_data()
    formulas = await session.tasks.compute("Working out the coefficients", lambda: _formulas(lab))
    language = "text"
    while wanted := await session.tasks.ask(Equation(formulas, language)):
        language, ending = wanted, ENDINGS.get(wanted, ".txt")
        await _save_equation(session, f"{formulas.by_language[language]}\n", ending)


async def _save_equation(session: Session, text: str, ending: str) -> None:
    await write_file(session, "Save the equation", "fit", [ending], lambda _: text)


def _formulas(lab: Lab) -> Formulas:
    fit = lab.fit()
    by_language: dict[str, str | InputError] = {}
    for language in LANGUAGES:
        try:
            by_language[language] = equation(fit, language)
        except InputError as error:
            by_language[language] = error
    figures = coefficient_lines(fit)
    if not lab.hidden:
        figures += [[], *quality_lines(fit)]
    if fit.degree <= _COVARIANCE_UP_TO:
        figures += [[], *covariance_lines(fit)]
    else:
        figures += [[], said("For the covariance, press X and export the statistics.", "dim")]
    return Formulas(fit.degree, by_language, figures)


async def predict(session: Session) -> None:
    clock = session.lab.samples.labels.clock if session.lab.samples else ""
    about = f"The {'date' if clock else 'x'} at which to predict y"
    await _ask_the_fit(
        session, "Predict", about, partial(x_value, clock=clock), lambda fit, x: prediction_lines(fit, fit.predict(x))
    )


async def solve(session: Session) -> None:
    about = "The measured y for which to find x"
    await _ask_the_fit(session, "Solve", about, partial(real, "y"), lambda fit, y: solution_lines(fit, y, fit.solve(y)))


async def _ask_the_fit(
    session: Session, title: str, about: str, read: Callable[[str], float], answer: Callable[[Fit, float], list[Line]]
) -> None:
    lab = session.lab.require_data()
    value = await session.tasks.ask(Question(title, f"{about}, by the fit of degree {lab.degree_in_use}", read))
    if value is not None:
        lines = await session.tasks.compute(title, lambda: answer(lab.fit(), value))
        session.change(replace(session.lab, view=HOME_VIEW))
        session.announcer.forget()
        session.log.add(lines, lab)
        session.did("predict")


async def choose_weights(session: Session) -> None:
    lab = session.lab
    if lab.recipe:
        raise InputError("generated data has the same noise everywhere, so it needs no weights")
    choices = [Choice(rule or "none", about, rule) for rule, about in _WEIGHTS.items()]
    if picked := await session.tasks.ask(Picker("Weights (for a column, open the file with O)", choices)):
        session.edit(replace(lab, samples=_weighted(lab.raw_data(), picked.value), saved=False))
        await judge(session)


def _weighted(data: Data, rule: str | None) -> Data:
    source = [word for word in data.labels.source if not word.startswith(("--weights=", "--sigma="))]
    if rule and source:
        source.append(f"--weights={rule}")
    noise = data.noise if data.sigma is None else None
    return Data(
        data.x,
        data.y,
        noise=noise,
        weights=rule,
        labels=data.labels._replace(source=tuple(source)),
        numbers=data.numbers,
    )
