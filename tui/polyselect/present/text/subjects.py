"""Saying which data a result is about, and the command that reproduces it."""

from __future__ import annotations

import shlex

from polyselect.core.data.recipe import Recipe
from polyselect.core.data.samples import Data
from polyselect.core.data.truths import points_text
from polyselect.lab.state import Lab
from polyselect.present.text.numbers import exact


def summary(data: Data | Recipe) -> str:
    recipe = data if isinstance(data, Recipe) else data.recipe
    if recipe:
        shape = f"true degree {recipe.truth.degree}" if recipe.points else "no points"
        return f"{shape}, {settings(recipe)}"
    assert isinstance(data, Data)
    weighting = ", with sigma" if data.sigma is not None else "" if data.weights is None else ", weighted"
    noise = f", noise {data.noise:g}" if data.noise and data.sigma is None else ""
    return f"{data.labels.y} against {data.labels.x}, n {data.n:,}{weighting}{noise}"


def settings(recipe: Recipe) -> str:
    even = ", even x" if recipe.spacing == "even" else ""
    return f"noise {recipe.noise:g}, n {recipe.n:,}, seed {recipe.seed}{even}"


def subject_text(lab: Lab) -> str:
    if lab.hidden and lab.recipe:
        return f"a hidden polynomial, noise {lab.recipe.noise:g}, n {lab.n}"
    source = lab.recipe or lab.raw_data()
    return (f"{lab.name}: " if lab.name else "") + summary(source) + (", noise estimated" if lab.estimate_noise else "")


def command(lab: Lab, name: str, *options: str) -> str:
    """The shell command that runs `name` on this lab's data."""
    words = [*options, *["--estimate-noise"] * lab.estimate_noise]
    if lab.samples is None:
        assert lab.recipe is not None
        recipe = lab.recipe
        settings = f"--noise {exact(recipe.noise)} --n {recipe.n} --seed {recipe.seed} --spacing {recipe.spacing}"
        generate = f"polyselect generate --points {shlex.quote(points_text(recipe.points))} {settings} --json"
        return f"{generate} \\\n  | {shlex.join(['polyselect', name, '-', *words])}"
    source, *reading = lab.samples.labels.source or ("DATA",)
    stated = [word for word in reading if word.startswith("--noise=")]
    reading = [word for word in reading if word not in stated]
    if (noise := lab.samples.noise) is None:
        reading += ["--estimate-noise"] * bool(stated and not lab.estimate_noise)
    elif lab.samples.sigma is None and not lab.recipe:
        reading.append(f"--noise={exact(noise)}")
    return shlex.join(["polyselect", name, f"./{source}" if source[:1] == "-" != source else source, *reading, *words])


def study_command(lab: Lab) -> str:
    plan = lab.study_plan()
    options = {
        "points": points_text(plan.points),
        "noise": ",".join(map(exact, plan.noise)),
        "n": ",".join(map(str, plan.n)),
        "criterion": ",".join(plan.criteria),
        "search": plan.rules.search,
        "spacing": plan.spacing,
        "seed": str(plan.seed),
    }
    words = [word for name, value in options.items() for word in (f"--{name}", value)]
    rest = [*words[6:], *["--sweep"] * lab.sweep, *["--estimate-noise"] * lab.estimate_noise]
    return f"polyselect study {shlex.join(words[:6])} \\\n  {shlex.join(rest)}"
