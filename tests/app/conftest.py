import asyncio
from contextlib import asynccontextmanager

import pytest
from textual import events
from textual.keys import _character_to_key

from polyselect.app import announcer
from polyselect.app.actions import selecting
from polyselect.app.lab_app import LabApp, Start


class User:
    """Drives the app through Textual's Pilot, and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lab(self):
        return self.app.lab

    @property
    def log(self):
        return self.app.log_panel.text()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def send(self, key):
        character = key if len(key) == 1 else " " if key == "space" else None
        self.app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, character))

    async def press(self, keys):
        """Key names or characters, separated by spaces. Waits for the work that each one starts."""
        for key in keys.split():
            self.send(key)
            await self.settle()

    async def type(self, text):
        for character in text:
            self.send("space" if character == " " else character)
        await self.press("enter")

    async def settle(self):
        await self.pilot.pause(0)
        await self.until(lambda: not self.app.busy_lane and self.app.main.painter.progress is None)
        await self.pilot.pause(0)

    async def until(self, condition):
        for _ in range(6000):
            if condition():
                return
            await asyncio.sleep(0.005)
        pytest.fail(f"it never happened:\n{self.screen}")

    async def sees(self, text):
        await self.until(lambda: text in self.screen)


@pytest.fixture
def launch(monkeypatch):
    monkeypatch.setattr(selecting, "PAUSE", 60)  # a run moves only when a test says so
    monkeypatch.setattr(announcer, "STILL", 60)

    @asynccontextmanager
    async def launched(size=(80, 24), **start):
        async with LabApp(Start(**start)).run_test(size=size) as pilot:
            user = User(pilot)
            await user.settle()
            yield user

    return launched
