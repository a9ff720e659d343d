"""Screens kept as text, so that a change shows in a diff. POLYSELECT_SNAPSHOTS=update writes them afresh."""

import os
from pathlib import Path
from string import ascii_letters

from rich.cells import cell_len

FOLDER = Path(__file__).with_name("data") / "snapshots"


def _look(character, style):
    """What can be seen of a cell's style: of a blank, only its background."""
    paper = style.bgcolor.get_truecolor().hex if style and style.bgcolor else "none"
    if character == " " and not (style and (style.reverse or style.underline)):
        return f"on {paper}"
    ink = style.color.get_truecolor().hex if style and style.color else "none"
    attributes = [name for name in ("bold", "reverse", "underline") if getattr(style, name, False)]
    return " ".join([*attributes, ink, "on", paper])


def as_text(strips):
    """The characters, then a letter for the style of each cell, then what the letters stand for."""
    letters, rows = {}, []
    for strip in strips:
        row = ""
        for segment in strip:
            for character in segment.text:
                look = _look(character, segment.style)
                row += letters.setdefault(look, (" " + ascii_letters)[len(letters)]) * cell_len(character)
        rows.append(row)
    key = [f"{letter}: {look}" for look, letter in letters.items()]
    return "\n".join(line.rstrip() for line in [*(strip.text for strip in strips), "", *rows, "", *key]) + "\n"


def stored(name, current):
    path = FOLDER / f"{name}.txt"
    if os.environ.get("POLYSELECT_SNAPSHOTS") == "update":
        FOLDER.mkdir(exist_ok=True)
        path.write_text(current, "utf-8")
    return path.read_text("utf-8")
