"""The manual's examples are run, and must print what it shows. "..." stands for anything."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import polyselect as ps
from polyselect.app.lab_app import LabApp
from polyselect.files.lesson_files import read_lesson
from polyselect.present.views.registry import VIEWS
from tests.references import DATA, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.name)


@pages_with("console")
def test_commands(page):
    shutil.copy(DATA / "classic.csv", ".")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for example in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        command, _, shown = example.partition("\n")
        run = subprocess.run(command, shell=True, capture_output=True, text=True, env=env)
        assert run.returncode == 0, run.stderr
        assert doctest.OutputChecker().check_output(shown, run.stdout, doctest.ELLIPSIS), f"{command}\n{run.stdout}"


@pages_with("pycon")
def test_python(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0


def test_the_sample_files():
    Path("set.json").write_text(*blocks(ROOT / "docs" / "files.md", "json"))
    assert ps.load("set.json").y == pytest.approx(ps.generate("0,0 1,1", n=3, spacing="even").y, abs=5e-4)
    Path("lesson.toml").write_text(*blocks(ROOT / "docs" / "teaching.md", "toml"))
    assert len(read_lesson(Path("lesson.toml"), VIEWS).steps) == 3


def test_every_key_and_public_name_is_documented():
    keys = {command.shown_key for command in LabApp().commands if command.title} - {""}
    assert keys <= set(re.findall("`([^`]+)`", (ROOT / "docs" / "keys.md").read_text("utf-8")))
    assert {*ps.__all__, "PolynomialRegressor"} == set(
        re.findall(r"\bps\.(\w+)", (ROOT / "docs" / "python.md").read_text("utf-8"))
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
