"""Write the shell commands that reproduce a result. Their options come from the request."""

import shlex
from collections.abc import Mapping

from polyselect.core.analysis.analysis import Analysis
from polyselect.core.analysis.criteria import default_search
from polyselect.core.analysis.grouped import Grouped
from polyselect.core.analysis.request import OF_DATA, Stage
from polyselect.core.data.generation import is_as_generated
from polyselect.core.data.recipe import Recipe
from polyselect.core.data.samples import Samples
from polyselect.core.simulation.studies import SWEEP, Plan
from polyselect.present.text.numbers import exact


def inspect_command(analysis: Analysis, *extra: str) -> str:
    request, generated = analysis.request, bool(analysis.samples.recipe)
    options = request.given(*OF_DATA, Stage.FIT, Stage.ESTIMATES)
    if analysis.selection:
        usual = {
            "criterion": request.changed(criterion=None).criterion_for(generated),
            "search": default_search(generated),
        }
        options |= {name: value for name, value in request.given(Stage.CHOICE).items() if value != usual.get(name)}
    elif not analysis.tolerance:  # a criterion has set it aside, and is not repeated beside a degree
        options.pop("tolerance", None)
    return command(analysis.original, options, "inspect", *extra)


def groups_command(grouped: Grouped, name: str = "inspect") -> str:
    stages = [*OF_DATA, Stage.CHOICE] if grouped.selections else [*OF_DATA]
    if name != "select":
        stages += [Stage.FIT, Stage.ESTIMATES]
    return command(grouped.original, grouped.request.given(*stages), name)


def select_command(analysis: Analysis, *extra: str) -> str:
    selection, options = analysis.chosen, analysis.request.given(*OF_DATA, Stage.CHOICE)
    options |= {"criterion": selection.criterion, "search": selection.search}
    return command(analysis.original, options, "select", *extra)


def command(samples: Samples, options: Mapping[str, object], name: str, *extra: str) -> str:
    """Return the command `name` for these samples. Generated ones that are in no file are generated again."""
    source, *reading = samples.labels.source or ("DATA",)
    if samples.whole_source and options.keys() & {"exclude", "move"}:  # read by itself, a group is numbered afresh
        source, *reading = samples.whole_source
    words = [*_reading(samples, reading, options), *_as_words(options), *extra]
    recipe = samples.recipe
    if source in ("DATA", "-") and recipe and recipe.truth.options and is_as_generated(samples):
        settings = {**recipe.truth.options, "noise": recipe.noise, "n": recipe.n, **_drawing(recipe)}
        generate = shlex.join(["polyselect", "generate", *_as_words(settings), "--json"])
        return f"{generate} \\\n  | {shlex.join(['polyselect', name, '-', *words])}"
    if source.startswith("-") and source != "-":
        source = f"./{source}"
    return shlex.join(["polyselect", name, source, *words])


def _reading(samples: Samples, words: list[str], options: Mapping[str, object]) -> list[str]:
    """Return the words that read the samples, with their noise as it is now."""
    noise_was_stated = any(word.startswith("--noise=") for word in words)
    overridden = [f"--no-{name.replace('_', '-')}" for name in options]
    words = [word for word in words if not word.startswith("--noise=") and word not in overridden]
    if samples.noise is None:
        if noise_was_stated and "estimate_noise" not in options:
            words = [*(word for word in words if word != "--no-estimate-noise"), "--estimate-noise"]
    elif samples.sigma is None and not (samples.recipe and samples.recipe.noise == samples.noise):
        words.append(f"--noise={exact(samples.noise)}")
    return words


def _as_words(options: Mapping[str, object]) -> list[str]:
    words = []
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if value is True:
            words.append(option)
        elif value is not False and value is not None:
            values = value if isinstance(value, tuple) else (value,)
            for one in values:
                words += [option, exact(one) if isinstance(one, float) else str(one)]
    return words


def _drawing(source: Recipe | Plan) -> dict[str, object]:
    kind = None if source.noise_kind == Recipe.noise_kind else source.noise_kind
    return {"seed": source.seed, "spacing": source.spacing, "noise_kind": kind}


def study_command(plan: Plan) -> str:
    grid = {**plan.truth.options, "noise": ",".join(map(exact, plan.noise)), "n": ",".join(map(str, plan.n))}
    rules = {"criterion": ",".join(plan.criteria), "search": plan.rules.search, **_drawing(plan)}
    rules |= {"sweep": plan.scales == SWEEP, "estimate_noise": plan.rules.estimate_noise}
    return f"polyselect study {shlex.join(_as_words(grid))} \\\n  {shlex.join(_as_words(rules))}"
