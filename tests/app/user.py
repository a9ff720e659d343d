import asyncio

import pytest
from textual import events
from textual.keys import _character_to_key


class User:
    """Drives the app through Textual's Pilot, and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app, self.session = pilot, pilot.app, pilot.app.session

    @property
    def lab(self):
        return self.session.lab

    @property
    def log(self):
        return self.session.log.text()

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
        await self.until(self._at_rest)
        await self.pilot.pause(0)

    def _at_rest(self):
        keys, painting = self.app.type_ahead, self.app.main.painter.current
        painted = self.app.main.too_small or (painting and painting.finished)
        return painted and keys.caught_up and not (keys.waiting or self.session.tasks.jobs)

    async def until(self, condition):
        for _ in range(5_000):
            if condition():
                return
            await asyncio.sleep(0.002)
        pytest.fail(f"it never happened:\n{self.screen}")

    async def sees(self, text):
        await self.until(lambda: text in self.screen)
