"""Styled text without markup: a line is a list of (text, role), so users' text can never be read as formatting."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

Span = tuple[str, str]
Line = list[Span]

# Control characters could drive the terminal; direction overrides could reorder the figures beside a name.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("?", text)


def said(text: str, role: str = "text") -> Line:
    return [(text, role)]


def sentence(text: str) -> str:
    """A message with a capital, unless it starts with a name, a path or a variable."""
    first = text.partition(" ")[0]
    return text[0].upper() + text[1:] if first.isalpha() and first not in ("x", "y", "n", "polyselect") else text


def plain(line: Line) -> str:
    return "".join(text for text, _ in line)


def as_text(lines: Iterable[Line]) -> str:
    return printable("\n".join(plain(line).rstrip() for line in lines))


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def length(line: Line) -> int:
    return width_of(plain(line))


def cut(text: str, width: int) -> str:
    """Shorten to `width` cells, with an ellipsis."""
    if width_of(text) <= width:
        return text
    from rich.cells import set_cell_size

    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def sized(line: Line, width: int, fill: Span = (" ", "text")) -> Line:
    """Pad or shorten to exactly `width` cells."""
    spare = width - length(line)
    if spare >= 0:
        return [*line, (fill[0] * spare, fill[1])] if spare else line
    kept: Line = []
    for text, role in line:
        if width_of(text) >= width:
            return [*kept, (cut(text + "  ", width), role)]
        kept.append((text, role))
        width -= width_of(text)
    return kept


def spread(left: Line, right: Line, width: int, fill: Span = (" ", "text")) -> Line:
    """`left` and `right` at the two ends of a line. If both do not fit, `left` is shortened."""
    return sized([*sized(left, max(0, width - length(right)), fill), *right], width)


def wrapped(line: Line, width: int, indent: int = 0) -> list[Line]:
    if length(line) <= width or width <= indent + 2:
        return [line]
    from rich.cells import chop_cells

    lines: list[Line] = [[]]
    used = 0
    for text, role in line:
        for word in re.findall(r"\S+\s*|\s+", text):
            for piece in chop_cells(word, width - indent) if width_of(word.rstrip()) > width - indent else [word]:
                if used + width_of(piece.rstrip()) > width:
                    lines.append([(" " * indent, role)])
                    used = indent
                lines[-1].append((piece if used + width_of(piece) <= width else piece.rstrip(), role))
                used += width_of(piece)
    return lines


def with_keys(text: str, role: str = "text") -> Line:
    """Our own prose, in which `backticks` mark keys."""
    return [(part, "key" if index % 2 else role) for index, part in enumerate(text.split("`")) if part]


def columns(rows: Sequence[Sequence[Span]], gap: int = 2) -> list[Line]:
    """A table with each column right-aligned."""
    widths = [max(width_of(text) for text, _ in column) for column in zip(*rows, strict=True)]
    return [
        [
            (" " * (width - width_of(text) + gap * bool(index)) + text, role)
            for index, ((text, role), width) in enumerate(zip(row, widths, strict=True))
        ]
        for row in rows
    ]


def heads(*names: str) -> Line:
    return [(name, "dim") for name in names]


def restyled(line: Line, role: str) -> Line:
    return [(plain(line), role)]


def overlaid(line: Line, column: int, draw: Callable[[str], Span]) -> Line:
    """Redraw one cell of a line of narrow characters."""
    for index, (text, role) in enumerate(line):
        if column < len(text):
            return [
                *line[:index],
                (text[:column], role),
                draw(text[column]),
                (text[column + 1 :], role),
                *line[index + 1 :],
            ]
        column -= len(text)
    return line


def labelled(label: str, value: str) -> Line:
    return [(f"{label}: ", "dim"), (value, "text")]
