import ast
import os
import subprocess
import sys

import pytest

from tests.references import ROOT

PACKAGE = ROOT / "tui" / "polyselect"
MAY_IMPORT = {
    "core": {"core"},
    "files": {"files", "lab", "core"},
    "present": {"present", "lab", "core"},
    "app": {"app", "present", "files", "lab", "api", "core"},
    "cli": {"cli", "app", "present", "files", "lab", "api", "core"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from [node.module] if isinstance(node, ast.ImportFrom) else (alias.name for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    names = {name for path in (PACKAGE / layer).rglob("*.py") for name in imports(path)}
    assert {name.split(".")[1] for name in names if name.startswith("polyselect.")} <= MAY_IMPORT[layer]
    assert layer == "app" or not any(name.startswith("textual") for name in names)


def test_one_module_imports_plotext():
    assert [path.name for path in PACKAGE.rglob("*.py") if "plotext" in imports(path)] == ["raster.py"]


def run(code, **settings):
    env = {name: value for name, value in os.environ.items() if "THREADS" not in name} | settings
    return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, check=True).stdout


def test_the_library_loads_nothing_heavy_and_leaves_blas_alone():
    code = """
import os, sys, polyselect as ps
[getattr(ps, name) for name in ps.__all__]
ps.select(ps.load("uspop"))
print({"textual", "plotext", "scipy", "python_calamine"} & set(sys.modules), [k for k in os.environ if "THREADS" in k])
"""
    assert run(code) == "set() []\n"


def test_the_commands_use_one_blas_thread_unless_told_otherwise():
    code = """
import os, sys
from polyselect.cli.main import main
assert "numpy" not in sys.modules
main(["data", "list"])
print(os.environ.get("OPENBLAS_NUM_THREADS"))
"""
    assert (run(code), run(code, OMP_NUM_THREADS="2")) == ("1\n", "None\n")
