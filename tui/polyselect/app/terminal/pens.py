"""Pens, which hold the style of a cell, and the shortest codes that change the pen or move the cursor."""

import re
from functools import lru_cache
from typing import NamedTuple

_COLOUR = re.compile(r"[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|\d+")


class Pen(NamedTuple):
    attributes: str = ""
    foreground: str = "39"  # empty for a blank, whose foreground cannot be seen
    background: str = "49"

    @classmethod
    def of(cls, codes: str) -> Pen:
        attributes, foreground, background = [], "39", "49"
        for code in _COLOUR.findall(codes):
            number = int(code.partition(";")[0])
            if 30 <= number <= 39 or 90 <= number <= 97:
                foreground = code
            elif 40 <= number <= 49 or number >= 100:
                background = code
            elif number:
                attributes.append(code)
        return cls(";".join(attributes), foreground, background)

    @property
    def for_a_blank(self) -> Pen:
        is_unseen = set(self.attributes.split(";")) <= {"", "1", "2", "3"}  # bold, dim and italic
        return Pen("", "", self.background) if is_unseen else self


@lru_cache(maxsize=2048)
def change_of_pen(held: Pen | None, pen: Pen) -> tuple[str, Pen]:
    """Return the code, and the pen that the terminal then holds. For a blank, it keeps whatever cannot be seen."""
    if not pen.foreground:
        pen = Pen("1" if held and held.attributes == "1" else "", held.foreground if held else "39", pen.background)
    codes = []
    if held and not held.attributes and pen.attributes:
        codes = [pen.attributes]
    elif held is None or held.attributes != pen.attributes:
        held = Pen()
        codes = ["0", pen.attributes] if pen.attributes else ["0"]
    codes += [new for new, old in zip(pen[1:], held[1:], strict=True) if new != old]
    return f"\x1b[{';'.join(codes)}m" if codes else "", pen


@lru_cache(maxsize=4096)
def step(down: int, across: int) -> str:
    """Move the cursor by so many cells. Index and reverse index keep the column, and are short."""
    if down > 0:
        rows = min("\x1bD" * down, f"\x1b[{down}B", key=len)
    else:
        rows = min("\x1bM" * -down, f"\x1b[{-down}A", key=len)
    if across > 0:
        return rows + (f"\x1b[{across}C" if across > 1 else "\x1b[C")
    return rows + min("\b" * -across, f"\x1b[{-across}D", key=len)
