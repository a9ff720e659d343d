"""The three general dialogs: a question, a confirmation and a list."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple, cast

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static
from textual.worker import WorkerError

from polyselect.core.checks import InputError
from polyselect.files import disk
from polyselect.present.text.spans import Line, cut, printable, said, sentence, width_of, with_keys

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp


def at_once(bindings: Iterable[BindingType]) -> list[BindingType]:
    """As priority bindings, which act before the next key is read, so typing ahead keeps its order."""
    return [replace(binding, priority=True) for binding in Binding.make_bindings(bindings)]


class Dialog(ModalScreen[None]):
    """A titled box with its keys in the bottom border. Text goes in as `Text`, never as markup."""

    BINDINGS: ClassVar = at_once([("escape,ctrl+c", "close")])
    BOX_CLASSES = ""

    def __init__(self, title: str, hints: str) -> None:
        super().__init__()
        self._heading, self._hints = title, hints

    @property
    def lab_app(self) -> LabApp:
        return cast("LabApp", self.app)

    def styled(self, *lines: Line) -> Text:
        styles = self.lab_app.palette
        return Text("\n").join(
            Text.assemble(*((printable(text), styles[role]) for text, role in line)) for line in lines
        )

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        box = Vertical(*self.body(), id="box", classes=self.BOX_CLASSES)
        box.border_title = self.styled(said(self._heading, "title"))
        box.border_subtitle = self.styled(with_keys(self._hints))
        yield box

    def on_mount(self) -> None:
        self.focus_next()

    def action_close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()

    def close_then(self, action: Callable[[], object]) -> None:
        self.action_close()
        with self.lab_app.responding():
            action()


class Page(VerticalScroll):
    BINDINGS: ClassVar = at_once([("down,j", "scroll_down"), ("up,k", "scroll_up"), ("space", "page_down")])


class _Entry(Input):
    BINDINGS: ClassVar = at_once(Input.BINDINGS)


class Question(Dialog):
    """`read` turns the answer into what to do next. If it raises InputError, the message shows and the text stays."""

    BINDINGS: ClassVar = at_once([("enter", "answer")])

    def __init__(
        self, title: str, about: str, read: Callable[[str], Callable[[], object]], value: str = "", append: bool = False
    ):
        super().__init__(title, "`enter` OK  `esc` Cancel")
        self._about, self._read = about, read
        self._entry = _Entry(value, placeholder="type here", max_length=4000, select_on_focus=not append)
        self._entry.cursor_blink = False
        self._below = Static()
        self._below.display = False

    def body(self) -> Iterable[Widget]:
        if self._about:
            yield Static(self.styled(said(self._about, "dim")))
        yield from (self._entry, self._below)

    def on_input_changed(self, event: Input.Changed) -> None:
        """An answer too long for its line is also shown whole."""
        self._show_below(event.value * (width_of(event.value) >= min(100, self.app.size.width) - 4), "text")

    def _show_below(self, text: str, role: str) -> None:
        if text or self._below.display:
            self._below.update(self.styled(said(text, role)))
            self._below.display = bool(text)

    def action_answer(self) -> None:
        try:
            action = self._read(self._entry.value.strip())
        except InputError as error:
            self.call_after_refresh(
                self._show_below, sentence(str(error)), "error"
            )  # after any change still on its way
        else:
            self.close_then(action)


class Confirmation(Dialog):
    BINDINGS: ClassVar = at_once([("y,Y", "agree"), ("n,N,q", "close")])

    def __init__(self, question: str, action: Callable[[], object]) -> None:
        super().__init__("Are you sure?", "`y` Yes  `n` No")
        self._question, self._action = question, action

    def body(self) -> Iterable[Widget]:
        yield Static(self.styled([], said(self._question), []))

    def action_agree(self) -> None:
        self.close_then(self._action)


class Choice(NamedTuple):
    name: str
    about: str
    actions: dict[str, Callable[[], object]]  # by key, "enter" among them


class _Options(OptionList):
    BINDINGS: ClassVar = at_once([*OptionList.BINDINGS, ("j", "cursor_down"), ("k", "cursor_up")])


class Picker(Dialog):
    BINDINGS: ClassVar = at_once(
        [("q", "close"), *((key, f"act('{key}')") for key in ("enter", *"cerwxJK")), ("slash", "act('/')")]
    )

    def __init__(self, title: str, choices: Sequence[Choice], hints: str = "`enter` Choose", at: int = 0) -> None:
        super().__init__(title, f"{hints}  `esc` Close")
        self._choices, self._at = choices, at

    def body(self) -> Iterable[Widget]:
        names = [cut(printable(choice.name).replace("\n", " "), 44) for choice in self._choices]
        width = max((width_of(name) for name, c in zip(names, self._choices, strict=True) if c.about), default=0) + 2
        rows = (
            name + " " * (width - width_of(name)) + printable(c.about)
            for name, c in zip(names, self._choices, strict=True)
        )
        self._options = _Options(*map(Text, rows))
        self._options.highlighted = max(0, min(self._at, len(names) - 1))
        yield self._options

    def action_act(self, key: str) -> None:
        if action := self._choices[self._options.highlighted or 0].actions.get(key):
            self.close_then(action)

    def on_option_list_option_selected(self) -> None:
        if self.app.screen is self:
            self.action_act("enter")


def after_asking(app: LabApp, taken: bool, what: object, action: Callable[[], object]) -> Callable[[], object]:
    """`action`, behind a confirmation if it would replace something."""
    return (lambda: app.open_dialog(Confirmation(f"{what} exists. Replace it?", action))) if taken else action


def ask_for_file(
    app: LabApp,
    title: str,
    suggestion: str,
    endings: Sequence[str],
    content: Callable[[str], str | bytes | Iterable[bytes]],
    deed: str = "",
) -> None:
    """Write `content(ending)`, worked out in the background, to a file that the user names."""

    def read(name: str) -> Callable[[], object]:
        path = Path(os.path.abspath(disk.as_path(name.replace("\0", ""))))
        ending = disk.with_ending(path, *(ending.lower() for ending in endings))
        if not os.path.isdir(path.parent):
            raise InputError(f"there is no folder {path.parent}")

        def written(_: None) -> None:
            app.say(f"wrote {path}", "better")
            app.did(deed)

        return after_asking(
            app,
            os.path.lexists(path),
            path,
            lambda: app.write("Writing", lambda: disk.write(path, content(ending)), written),
        )

    app.open_dialog(Question(title, f"A file name ending in {' or '.join(endings)}", read, suggestion))


class _Palette(CommandPalette):
    BINDINGS: ClassVar = at_once([("escape,ctrl+c", "escape"), ("enter", "choose")])

    async def action_choose(self) -> None:
        """Wait for the search first, or an Enter typed ahead would run whatever was listed before."""
        await asyncio.sleep(0.02)
        with suppress(WorkerError, asyncio.TimeoutError):
            await asyncio.wait_for(self.workers.wait_for_complete(), 1)
        await self.query_one(Input).action_submit()


def show_palette(app: LabApp) -> None:
    app.open_dialog(_Palette(placeholder="Search the commands"))
