"""What a lesson tells a student about their prediction, and about a step that is not yet done."""

import math
from collections.abc import Set

from polyselect.core.analysis.criteria import CRITERIA
from polyselect.lab.lesson import FACTS, Between, LessonStep
from polyselect.lab.questions import Key, Question
from polyselect.lab.state import Lab
from polyselect.present.text.numbers import short
from polyselect.present.text.spans import Line, line_of, sentence, with_keys
from polyselect.present.views.registry import VIEWS, key_of_view

_DEEDS = {
    "place": "place a point with `space`",
    "move": "grab a point with `g`, and move it",
    "delete": "delete a point with `x`",
    "undo": "undo a change with `u`",
    "reseed": "draw new samples with `r`",
    "validate": "test the fit with `v`",
    "help": "open the help with `?`",
    "note": "take a note with `n`",
    "report": "write the report, from `N`",
    "load-cell": "load a cell with `space`",
    "assume": "assume another noise with `M`",
    "move-sample": "grab a sample with `G`, and move it",
    "drop-sample": "leave a sample out with `D`",
    "split": "deal the folds again with `space`",
    "predict": "predict a y with `y`",
}
_RESULTS = ("aic_odds", "bic_degree", "true_degree")
# What each fact is called, and how it is changed.
_FACTS = {
    "degree": ("the degree", "type the number, or press `+` or `-`"),
    "noise": ("the noise", "type the number"),
    "n": ("n", "type the number"),
    "seed": ("the seed", "`r` changes it"),
    "ridge": ("λ", "type the number"),
    "search": ("the search", "`s` changes it"),
    "assume": ("the assumed noise", "`M` changes it"),
    "validation": ("the test seed", "`v` changes it"),
    "sweep": ("the sweep", "`w` changes it"),
    "fold": ("the fold", "the arrows change it"),
    "sample": ("the sample on show", "the arrows change it"),
    "hand_rss": ("your RSS", "the arrows move the curve"),
    "aic_odds": ("AIC's odds", ""),
    "bic_degree": ("BIC's answer", ""),
    "true_degree": ("the true degree", ""),
    "points": ("the number of points", "`space` adds one, and `x` deletes one"),
}


def still_to_do(step: LessonStep, lab: Lab, deeds: Set[str]) -> str:
    """Name the first thing that keeps the step from being done."""
    if lab.empty:
        return "There are no samples: `<` starts the step again."
    unmet = sorted(step.unmet(lab), key=lambda name: name == "picture")  # last, as it can give the rest away
    results = [name for name in unmet if name in _RESULTS]  # these follow from the deeds, and can give an answer away
    tasks = [_about_fact(name, step.facts[name], lab) for name in unmet if name not in results]
    if "undo" in step.deeds - deeds:  # which is then the way to the facts
        tasks = []
    for deed in sorted(step.deeds - deeds):
        if deed in CRITERIA:
            key = CRITERIA[deed].shortcut
            tasks.append(f"Run {CRITERIA[deed].name} with " + (f"`{key}`" if key else "`m`, then `enter`"))
        else:
            tasks.append(sentence(_DEEDS.get(deed, f"look at {deed}, with `+` or `-`")))
    tasks += [_about_fact(name, step.facts[name], lab) for name in results]
    return f"Not yet. {next(iter(tasks), 'Wait a moment')}. `<` starts the step again, and `>` skips it."


def _about_fact(name: str, wanted: object, lab: Lab) -> str:
    if name in ("view", "picture"):
        view = VIEWS[str(wanted) if name == "view" else lab.view]
        key = key_of_view(view) or ("space" if view.key == lab.view else "<")
        return f"Press `{key}` for " + (f"the {view.title} view" if name == "view" else f'the picture "{wanted}"')
    label, how = _FACTS.get(name, (f"the {name}", ""))
    return f"{sentence(label)} is {_value(FACTS[name](lab))}, and must be {_value(wanted)}" + (
        f": {how}" if how else ""
    )


def _value(value: object) -> str:
    if isinstance(value, Between):
        if value.low == -math.inf:
            return f"at most {value.high:g}"
        return f"at least {value.low:g}" if value.high == math.inf else f"from {value.low:g} to {value.high:g}"
    if value is None or isinstance(value, bool):
        return "on" if value else "off"
    return short(value, 4) if isinstance(value, float) else str(value)


def prediction_line(question: Question, key: Key | None, answer: str) -> Line:
    said = f'"{answer}"' if question.choices else answer
    if key is None:
        return line_of(f"You predicted {said}.", "dim")
    if key.accepts(answer):
        return line_of(f"You predicted {said}, rightly.", "better")
    return line_of(f"You predicted {said}, wrongly. ", "warning") + with_keys(
        question.explanation_of(answer), "warning"
    )
