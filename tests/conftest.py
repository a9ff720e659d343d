import gc
import json
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests run side by side
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command that they start would compile the package again

from contextlib import asynccontextmanager

import pytest

from polyselect.app import announcer
from polyselect.app.lab_app import LabApp
from polyselect.app.modes import run
from polyselect.cli.main import main
from tests.app.user import User


def pytest_collection_finish():
    """Spare the collector from going through all that has been imported, again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_xdist_auto_num_workers():
    return os.process_cpu_count() + 2  # the tests on a terminal mostly wait


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has its own data folder and working folder."""
    monkeypatch.setenv("POLYSELECT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("POLYSELECT_CLASSES", str(tmp_path))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("LANG", "C.UTF-8")
    for name in ("NO_COLOR", "POLYSELECT_LESSONS", "LC_ALL", "LC_CTYPE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


class Commands:
    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, *words):
        status = main([str(word) for word in words])
        self.out, self.err = self._capsys.readouterr()
        return status

    def text(self, *words):
        assert self.run(*words) == 0, self.err
        return self.out

    def json(self, *words):
        return json.loads(self.text(*words, "--json"), parse_constant=pytest.fail)

    def refusal(self, *words):
        assert self.run(*words) == 2
        assert self.out == ""
        return self.err.splitlines()[-1]


@pytest.fixture
def cli(capsys):
    return Commands(capsys)


@pytest.fixture
def launch(monkeypatch):
    monkeypatch.setattr(run, "PAUSE", 60)  # a run moves only when a test says so
    monkeypatch.setattr(announcer, "STILL", 60)

    @asynccontextmanager
    async def launched(size=(80, 24), **start):
        async with LabApp(**start).run_test(size=size) as pilot:
            user = User(pilot)
            await user.settle()
            yield user

    return launched
