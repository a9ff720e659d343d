"""The inspector's readings for a state of the lab, and their explanations."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from polyselect.core.advice.advice import REALLY_LIKELY
from polyselect.core.analysis.criteria import CLASSIC, CRITERIA
from polyselect.core.models.fit import Fit
from polyselect.core.models.noise_models import AUTO, SAMPLES
from polyselect.core.models.prediction_error import expected_error
from polyselect.core.models.validation import Validation
from polyselect.lab import cached
from polyselect.lab.questions import digits_to_tell, neighbours_of
from polyselect.lab.state import Lab
from polyselect.present.text.fit_summary import inspector_lines, statistic, validation_line
from polyselect.present.text.glossary import glossary
from polyselect.present.text.numbers import four_digits, percent
from polyselect.present.text.simulations import odds_text
from polyselect.present.text.spans import Line
from polyselect.present.text.verdict import alike_text
from polyselect.present.views.registry import view_of
from polyselect.present.views.view import Room

_SPOILERS = 2  # the inspector's last lines, which hold AIC and BIC
_OVERFIT = 3  # test error over training error, from which it is shown as a failure


class Reading(NamedTuple):
    label: str  # also its entry in the glossary
    text: str
    need: int  # when room is short, the least needed go first
    role: str = "title"


class Readings(NamedTuple):
    values: tuple[Reading, ...]
    inspector: Callable[[], list[Line]]  # the lines for the log, which most keys do not need
    validation: list[Line]
    assumed: str = ""  # the kind of noise
    of_the_view: bool = False  # some are, so they do not outlast it


NO_READINGS = Readings((), list, [])


def readings_of(lab: Lab) -> Readings:
    """In a lesson, the numbers that it has not taught are left out, and so are the log's lines that hold them."""
    if lab.empty:
        return NO_READINGS
    readings = _of_the_fit(lab)
    if lab.taught is None:
        return readings
    values = list(readings.values)
    if "Test error" in lab.taught and lab.recipe and lab.request.validate is None and not lab.hidden:
        values.append(Reading("Test error", four_digits(expected_error(lab.fit())), 9, "fresh"))
    return Readings(tuple(one for one in values if one.label in lab.taught), list, [], readings.assumed)


def with_those_of_the_view(readings: Readings, lab: Lab) -> Readings:
    """A view that is opened by a key adds its numbers to the fit's. Any other has only its own."""
    view = view_of(lab)
    own = {} if lab.empty else view.readings(lab)
    if not own:
        return readings
    values = [Reading(label, text, 9) for label, text in own.items() if lab.taught is None or label in lab.taught]
    others = [one for one in readings.values if one.label not in own and view.has_key]
    return readings._replace(values=(*values, *others), of_the_view=True)


def _of_the_fit(lab: Lab) -> Readings:
    analysis = lab.analysis()
    fit, validation = analysis.fit, lab.validation(analysis)
    values = _of_the_choice(lab, fit)
    of_samples = []
    if not (lab.recipe or lab.hidden):
        of_samples = [
            Reading("R²", _shown(lab, fit, "r_squared"), 3 if fit.scores_of == SAMPLES else 8),
            Reading("Residual SD", _shown(lab, fit, "residual_sd"), 2),
        ]
    if fit.scores_of != SAMPLES:  # what follows this label is of the changed rows
        values += [*of_samples, Reading("│", f"{fit.scores_of}:", 9, "warning")]
        of_samples = []
    values.append(Reading("RSS", _shown(lab, fit, "rss"), 5 if validation else 8))
    validation_lines = []
    if validation:
        # Rows that are held out are taken to be independent, so their errors go before any label.
        at = 0 if fit.model.noise_model.correlation else len(values)
        values[at:at] = _of_the_validation(validation)
        validation_lines = [validation_line(validation, fit.model)]
    if lab.hidden:
        return Readings(tuple(values), lambda: inspector_lines(fit)[:-_SPOILERS], validation_lines, fit.assumed)
    values += [Reading("AIC", _shown(lab, fit, "aic"), 7), Reading("BIC", _shown(lab, fit, "bic"), 7)]
    values += [Reading("Log-likelihood", _shown(lab, fit, "log_likelihood"), 1), *of_samples, *_outlook(lab)]
    return Readings(tuple(values), partial(inspector_lines, fit), validation_lines, fit.assumed)


def _of_the_choice(lab: Lab, fit: Fit) -> list[Reading]:
    if fit.ridge is not None:
        chosen = [Reading("λ", f"{fit.ridge:g}", 9)] if lab.request.ridge == AUTO else []
        return [*chosen, Reading("Effective", four_digits(fit.effective_parameters), 9)]
    if lab.advised and (advice := lab.select().advice):
        top = len(lab.select().scores) - 1
        if fit.posterior and advice.chance(fit.degree) < REALLY_LIKELY:
            alike = advice.risks(top).alike(fit.degree)
            return [Reading("Same curve", alike_text(alike), 9)] if len(alike) > 1 else []
        return [Reading("Chance", percent(advice.chance(fit.degree)), 9)]
    return []


def _of_the_validation(validation: Validation) -> list[Reading]:
    training = validation.fit.rss / validation.fit.n
    if validation.rss is None:
        test = Reading("Test error", "too large", 9, "worse")
    else:
        error = validation.rss / validation.samples.n
        test = Reading("Test error", four_digits(error), 9, "worse" if error > _OVERFIT * training else "fresh")
    return [Reading("Training error", four_digits(training), 9), test]


def _outlook(lab: Lab) -> list[Reading]:
    """The odds hold only for the samples as they are drawn and a plain fit. Otherwise the answer is what to watch."""
    request = lab.request
    is_changed = (
        lab.edited or request.through or request.max_degree is not None or request.assume not in (None, "plain")
    )
    if request.move or (lab.recipe and is_changed):
        chosen = [lab.select(key) for key in (CLASSIC if lab.criterion_in_use in CLASSIC else [lab.criterion_in_use])]
        return [Reading("Answer", "  ".join(f"{one.rule.name} {one.degree}" for one in chosen), 9)]
    if lab.original().true_degree is None or request.ridge is not None:
        return []
    odds = cached.odds_of(lab)
    return [Reading("Odds", odds_text(odds, "" if odds.method == "exact" else "~"), 6)]


def _shown(lab: Lab, fit: Fit, name: str) -> str:
    value = getattr(fit, name)
    if value is None:
        return statistic(fit, name, with_reason=False)
    if lab.precise and (digits := digits_to_tell(value, neighbours_of(lab, value, attrgetter(name)))) > 4:
        return f"{value:#.{digits}g}".removesuffix(".")
    return four_digits(value)


def explanations(lab: Lab, room: Room) -> list[tuple[str, str]]:
    """Headings and texts: the picture, the view's own terms, the inspector's readings, and then the form's."""
    meanings, fit = glossary(), lab.fit()
    *_, picture = view_of(lab).pictures(lab, room)
    entries = [("The picture", picture.describe()), *((term, meanings[term]) for term in view_of(lab).terms)]
    for reading in with_those_of_the_view(readings_of(lab), lab).values:
        text = " ".join(filter(None, [meanings[reading.label], _arithmetic(reading.label, fit)]))
        entries.append((f"{reading.label} {reading.text}", text))
    form = ("Noise", "n", "Seed", "Degree") if lab.recipe else ("Degree", "Assume", "Bands")
    return entries + [(term, meanings[term]) for term in (*form, lab.search_in_use)]


def _arithmetic(label: str, fit: Fit) -> str:
    criterion = CRITERIA.get(label.lower())
    if not (criterion and criterion.penalty) or fit.log_likelihood is None:
        return ""
    price, count = criterion.penalty(fit.n), fit.parameters
    score = price * count - 2 * fit.log_likelihood
    sum_ = f"Here it is {price:.4g} × {count:.4g} parameters − 2 × log-likelihood {four_digits(fit.log_likelihood)}."
    if score >= 0:
        return f"{sum_} Only differences between degrees matter."
    return (
        f"{sum_} It is negative because small noise makes a density above 1, whose logarithm is positive. The sign "
        "means nothing: only differences between degrees matter."
    )
