"""A styled line is a list of (text, role) pairs, not markup, so users' text can never be read as formatting."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import zip_longest

lazy from rich.cells import cell_len
lazy from rich.console import Console
lazy from rich.text import Text

from polyselect.core.checks import printable

Span = tuple[str, str]
Line = list[Span]


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def line_of(text: str, role: str = "text") -> Line:
    return [(text, role)]


def sentence(text: str) -> str:
    """Capitalise a message, unless it starts with a name, a path or a variable."""
    first = text.partition(" ")[0]
    return (
        text[0].upper() + text[1:]
        if first.isalpha() and first.isascii() and first not in ("x", "y", "n", "polyselect")
        else text
    )


def plain(line: Line) -> str:
    return "".join([text for text, _ in line])


def as_text(lines: Iterable[Line]) -> str:
    return printable("\n".join(plain(line).rstrip() for line in lines))


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return cell_len(text)


def length(line: Line) -> int:
    return width_of(plain(line))


def _as_rich(line: Line) -> Text:
    """Convert a line to rich's `Text`, with the roles as its styles."""
    return Text.assemble(*line, end="")


def _from_rich(text: Text) -> Line:
    return [(text.plain[start:end], str(role)) for start, end, role in text.spans]


def cut(text: str, width: int) -> str:
    """Shorten to `width` cells, with an ellipsis."""
    return text if width_of(text) <= width else plain(sized(line_of(text), width))


def sized(line: Line, width: int, fill: Span = (" ", "text")) -> Line:
    """Pad or shorten to exactly `width` cells."""
    spare = width - length(line)
    if spare >= 0:
        return [*line, (fill[0] * spare, fill[1])] if spare else line
    text = _as_rich(line)
    text.truncate(max(0, width), overflow="ellipsis" if width > 0 else "crop")
    return _from_rich(text)


def abreast(blocks: Iterable[list[Line]], width: int) -> list[Line]:
    """Set blocks of lines side by side, each `width` cells wide."""
    return [[span for line in row for span in sized(line, width)] for row in zip_longest(*blocks, fillvalue=[])]


def spread(left: Line, right: Line, width: int, fill: Span = (" ", "text")) -> Line:
    """Put `left` and `right` at the two ends of a line. If both do not fit, `left` is shortened."""
    return sized([*sized(left, max(0, width - length(right)), fill), *right], width)


def wrapped(line: Line, width: int, indent: int = 0) -> list[Line]:
    """Break a line between words, and indent the lines after the first."""
    if length(line) <= width or width <= indent + 2:
        return [line]
    text = _as_rich(line)
    first = text.wrap(_console(), width)[0]
    rest = text[len(text) - len(text.plain[len(first) :].lstrip()) :]
    later = rest.wrap(_console(), width - indent) if rest else ()
    return [_from_rich(first), *([(" " * indent, "text"), *_from_rich(row)] for row in later)]


@cache
def _console() -> Console:
    return Console()


def with_keys(text: str, role: str = "text") -> Line:
    """Style the keys that `backticks` mark. Use it for our own prose only, never for users' text."""
    return [(part, "key" if index % 2 else role) for index, part in enumerate(text.split("`")) if part]


def columns(rows: Sequence[Sequence[Span]], gap: int = 2) -> list[Line]:
    """Lay out a table with each column right-aligned."""
    first, *others = (max(width_of(text) for text, _ in column) for column in zip(*rows, strict=True))
    widths = [first, *(width + gap for width in others)]
    return [
        [(" " * (width - width_of(text)) + text, role) for (text, role), width in zip(row, widths, strict=True)]
        for row in rows
    ]


def heads(*names: str) -> Line:
    return [(name, "dim") for name in names]


def restyled(line: Line, role: str) -> Line:
    return [(plain(line), role)]


def indented(line: Line, cells: int = 1) -> Line:
    return [(" " * cells, "text"), *line]


def labelled(label: str, value: str) -> Line:
    return [(f"{label}: ", "dim"), (value, "text")]


def on_shade(role: str, shade: str) -> str:
    """Return the name of the style that puts a plot's shade behind `role`."""
    return f"{role} on {shade}" if shade else role


def shade_as_ink(shade: str) -> str:
    return f"{shade or 'paper'}-shade"


def without_truth(line: Line) -> Line:
    return [(text, role) for text, role in line if role != "truth"]


def rule(left: Line, right: Line, width: int, role: str, ends: str = "──") -> Line:
    """Draw a horizontal line with text set into it."""

    def spaced(line: Line) -> Line:
        return [(" ", role), *line, (" ", role)] if line else []

    if length(left) + length(right) + 6 > width and left:
        right = []
    return [(ends[0], role), *spread(spaced(left), spaced(right), width - 2, ("─", role)), (ends[1], role)]
