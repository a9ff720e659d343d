"""The differ reduces Textual's output, which repaints whole lines, to the cells that changed."""

import re
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from rich.cells import split_graphemes

from polyselect.app.terminal.pens import Pen, change_of_pen, step
from polyselect.core.numerics.arrays import Ints
from polyselect.present.text.ascii import to_ascii
from polyselect.present.text.spans import Line

CLEAR = "\x1b[2J"  # write this to have everything drawn again

_TOKEN = re.compile(
    r"\x1b\[([0-9;]*)([Hm])([^\x1b\n]*)|([^\x1b\n]+)|(\n)|(\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(?:\a|\x1b\\))"
)
_MAYBE_WIDE = re.compile("[^ -~®-˿Ͱ-҂‐-‧←-⋿─-◼⠀-⣿]")
_FORGETS = (CLEAR, "\x1b[?1049h")
_HOLD, _SHOW = "\x1b[?2026h", "\x1b[?2026l"  # around a frame, for a terminal that can show it at once
_TOP = 2  # rows
_FLICKERS = 300  # characters
# A row is two strings with a character for each cell: what the cell holds, and the number of its pen. A grapheme that
# is wide, or of several characters, is held as a number too, in a plane that Unicode leaves for private use.
_UNKNOWN, _SECOND_HALF, _FIRST_GRAPHEME = "\0", "\1", 0x100000
_HAS_GRAPHEMES = re.compile("[\U00100000-\U0010ffff]")
_NO_ROW = "", ""

type Cell = tuple[int, int]  # a row and a column
type Run = tuple[int, int, str]  # a column, a row, and the text from there


class Lines(NamedTuple):
    """Whole lines of the screen, which need no parsing."""

    by_row: dict[int, Line]
    codes_of: Callable[[str], str]  # a role's style, as the numbers of an SGR sequence
    cursor: tuple[int, int]  # column and row


class Differ:
    """Pass Textual's output to `feed`, then call `take` for what the terminal needs."""

    def __init__(self, ascii_only: bool = False) -> None:
        self._ascii_only = ascii_only
        self._wanted: dict[int, tuple[str, str]] = {}
        self._shown: dict[int, tuple[str, str]] = {}
        self._changed: set[int] = set()
        self._pens: list[Pen] = [Pen()]
        self._blank_pens = [0]  # for each pen, the number of the one that draws its blanks
        self._pen_for_codes: dict[str, str] = {}
        self._pen_for_role: dict[str, str] = {}
        self._codes_of: object = None  # which gave those pens
        self._graphemes: list[str] = []
        self._size = (0, 0)
        self._row = self._column = 0  # where Textual is writing,
        self._writing = self._pen_of("")  # and with which pen
        self._held: Pen | None = None  # what the terminal has
        self._can_hold = False
        self._output: list[str] = []

    def resize(self, columns: int, rows: int) -> None:
        if (columns, rows) != self._size:
            self._size = columns, rows
            self._forget()

    def feed(self, text: str) -> None:
        texts: list[str] = []
        pens: list[str] = []
        for codes, command, following, run, newline, other in _TOKEN.findall(text):
            if command == "m":
                self._writing = self._pen_for_codes.get(codes) or self._pen_of(codes)
            elif not run:
                self._put(texts, pens)
                texts, pens = [], []
                if command:
                    row, _, column = codes.partition(";")
                    self._row, self._column = int(row or 1) - 1, int(column or 1) - 1
                elif newline:
                    self._row, self._column = self._row + 1, 0
                else:
                    self._pass_on(other)
            if run := run or following:
                texts.append(run)
                pens.append(self._writing * len(run))
        self._put(texts, pens)

    def feed_lines(self, lines: Lines) -> None:
        if lines.codes_of != self._codes_of:
            self._codes_of, self._pen_for_role = lines.codes_of, {}
        known = self._pen_for_role
        for row, line in lines.by_row.items():
            self._row, self._column = row, 0
            pens = [
                (known.get(role) or known.setdefault(role, self._pen_of(lines.codes_of(role)))) * len(text)
                for text, role in line
            ]
            self._put([text for text, _ in line], pens)
        self._column, self._row = lines.cursor

    def take(self, only_the_top: bool = False) -> str:
        """Return the output for what has changed. `only_the_top` draws just the form, which shows that keys arrive."""
        later = {row for row in self._changed if only_the_top and row >= _TOP}
        self._changed -= later
        self._draw()
        self._changed = later
        output, self._output = "".join(self._output), []
        return f"{_HOLD}{output}{_SHOW}" if self._can_hold and len(output) > _FLICKERS else output

    def _pen_of(self, codes: str) -> str:
        pen = Pen.of(codes)
        for one in (pen.for_a_blank, pen):
            if one not in self._pens[1:]:
                self._pens.append(one)
                self._blank_pens.append(self._pens.index(pen.for_a_blank, 1))
        self._pen_for_codes[codes] = chr(self._pens.index(pen, 1))
        return self._pen_for_codes[codes]

    def _forget(self) -> None:
        self._shown.clear()
        self._changed.update(self._wanted)
        self._held = None

    def _pass_on(self, sequence: str) -> None:
        if sequence in (_HOLD, _SHOW):  # passed on, they would keep frames from merging
            self._can_hold = True
            return
        if sequence in _FORGETS:
            self._output.append("\x1b[m" + sequence)
            self._forget()
            return
        self._draw()
        if sequence == "\x1b[?1049l":
            self._output.append("\x1b[m")
            self._forget()
            self._changed.clear()  # until the alternate screen is back
        self._output.append(sequence)

    def _put(self, texts: list[str], pen_runs: list[str]) -> None:
        if not texts:
            return
        text, pens = "".join(texts), "".join(pen_runs)
        if _MAYBE_WIDE.search(text):
            spans = [(text[start:end], pens[start], width) for start, end, width in split_graphemes(text)[0] if width]
            text = "".join(self._cells_of(grapheme, width) for grapheme, _, width in spans)
            pens = "".join(pen * width for _, pen, width in spans)
        elif self._ascii_only:
            text = to_ascii(text)
        start, end = self._column, self._column + len(text)
        old_text, old_pens = self._wanted.get(self._row, _NO_ROW)
        self._wanted[self._row] = (
            old_text[:start].ljust(start, _UNKNOWN) + text + old_text[end:],
            old_pens[:start].ljust(start, _UNKNOWN) + pens + old_pens[end:],
        )
        self._column = end
        self._changed.add(self._row)

    def _cells_of(self, grapheme: str, width: int) -> str:
        if self._ascii_only:
            return to_ascii(grapheme).ljust(width, "?")[:width]
        if len(grapheme) == width == 1 and ord(grapheme) < _FIRST_GRAPHEME:
            return grapheme
        if grapheme not in self._graphemes and len(self._graphemes) < 0xFFFF:
            self._graphemes.append(grapheme)
        cell = chr(_FIRST_GRAPHEME + self._graphemes.index(grapheme)) if grapheme in self._graphemes else "?"
        return cell + _SECOND_HALF * (width - 1)

    def _draw(self) -> None:
        columns, rows = self._size
        narrow: dict[int, tuple[str, str]] = {}  # rows, as they were shown until now
        written = len(self._output)
        for number in sorted(self._changed):
            wanted, shown = self._wanted[number], self._shown.get(number, _NO_ROW)
            if number < rows and wanted != shown:
                self._shown[number] = wanted
                if _HAS_GRAPHEMES.search(wanted[0] + shown[0]):
                    self._draw_whole(number, wanted[0][:columns], wanted[1][:columns])
                else:
                    narrow[number] = shown
        self._changed.clear()
        if narrow:
            self._draw_changes(narrow)
        if len(self._output) > written and (self._row or self._column):  # input methods open at the cursor
            self._output.append(f"\x1b[{self._row + 1};{self._column + 1}H")

    def _as_arrays(self, rows: list[tuple[str, str]]) -> tuple[str, Ints, Ints]:
        """Join the rows, with an unknown cell after each so that no run goes on into the next."""
        columns = self._size[0]
        text = "".join([row[part][:columns].ljust(columns + 1, _UNKNOWN) for part in (0, 1) for row in rows])
        codes, numbers = np.frombuffer(text.encode("utf-32-le", "replace"), np.int32).reshape(2, -1)
        return text, codes, np.where(codes == ord(" "), np.array(self._blank_pens).take(numbers), numbers)

    def _draw_changes(self, before: dict[int, tuple[str, str]]) -> None:
        """Draw the changed cells one pen at a time, since changing the pen costs more bytes than moving does."""
        numbers, width = list(before), self._size[0] + 1
        text, *both = self._as_arrays([*(self._wanted[number] for number in numbers), *before.values()])
        (codes, old_codes), (pens, old_pens) = (array.reshape(2, -1) for array in both)
        needed = np.zeros(len(codes) + 1, np.int32)  # each changed cell's pen, after a 0
        np.multiply(pens, (codes != old_codes) | (pens != old_pens), out=needed[1:])
        edges = (needed[1:] != needed[:-1]).nonzero()[0]
        spans = zip(edges.tolist(), edges[1:].tolist(), needed[1:][edges].tolist(), strict=False)
        by_pen: dict[int, list[Run]] = {}
        for start, end, pen in self._joined([span for span in spans if span[2]], text, pens):
            by_pen.setdefault(pen, []).append((start % width, numbers[start // width], text[start:end]))
        cursor = None
        for pen, runs in self._in_turns(by_pen):
            self._take_pen(pen)
            output, cursor = self._placed(_in_strands(runs), pen, cursor)
            self._output.append(output)

    def _in_turns(self, by_pen: dict[int, list[Run]]) -> list[tuple[int, list[Run]]]:
        """Order the pens so that each changes little, from the one that is held. Blanks go with any that can."""
        for pen in sorted(by_pen, key=lambda pen: -len(by_pen[pen])):
            if (blank := self._blank_pens[pen]) != pen and blank in by_pen:
                by_pen[pen] += by_pen.pop(blank)
        turns = sorted(by_pen.items(), key=lambda turn: self._pens[turn[0]][::-1])
        first = next((at for at, (pen, _) in enumerate(turns) if self._pens[pen] == self._held), 0)
        return turns[first:] + turns[:first]

    def _joined(self, spans: list[tuple[int, int, int]], text: str, pens: Ints) -> list[tuple[int, int, int]]:
        """Let blanks join a neighbour that has their background, even across a short gap of more such blanks."""
        joined, blank_of = spans[:1], self._blank_pens
        for start, end, pen in spans[1:]:
            first, last, before = joined[-1]
            blank = blank_of[pen]
            can_join = start - last < 4 and blank == blank_of[before] and (pen == before or blank in (pen, before))
            if can_join and all(text[at] == " " and pens[at] == blank for at in range(last, start)):
                joined[-1] = first, end, before if pen == blank else pen
            else:
                joined.append((start, end, pen))
        return joined

    def _placed(self, runs: list[Run], pen: int, cursor: Cell | None) -> tuple[str, Cell | None]:
        """Return the output for these runs, and where it leaves the cursor. At the right edge that is unsure."""
        parts: list[str] = []
        for column, row, text in runs:
            if cursor and 0 < column - cursor[1] < 4 and self._are_blank(row, cursor[1], column, pen):
                column, text = cursor[1], " " * (column - cursor[1]) + text  # which is shorter than skipping them
            move = step(row - cursor[0], column - cursor[1]) if cursor else ""
            if not cursor or len(move) > 6:
                outright = f"\x1b[{row + 1};{column + 1}H"
                move = move if cursor and len(move) < len(outright) else outright
            parts += move, text
            cursor = (row, column + len(text)) if column + len(text) < self._size[0] else None
        return "".join(parts), cursor

    def _are_blank(self, row: int, start: int, end: int, pen: int) -> bool:
        """Tell whether these cells are to hold what this pen draws for a blank."""
        (text, pens), blank_of = self._wanted[row], self._blank_pens
        return not text[start:end].strip(" ") and all(blank_of[ord(own)] == blank_of[pen] for own in pens[start:end])

    def _draw_whole(self, number: int, text: str, pens: str) -> None:
        """Draw a whole row. Terminals disagree about wide characters, so positions among them cannot be trusted."""
        self._output.append(f"\x1b[{number + 1};1H")
        for pen, cells in groupby(zip(pens, text, strict=True), itemgetter(0)):
            self._take_pen(ord(pen))
            self._output += (self._text_of(cell) for _, cell in cells)

    def _text_of(self, cell: str) -> str:
        if ord(cell) >= _FIRST_GRAPHEME:
            return self._graphemes[ord(cell) - _FIRST_GRAPHEME]
        return {_UNKNOWN: "\x1b[C", _SECOND_HALF: ""}.get(cell, cell)

    def _take_pen(self, number: int) -> None:
        code, self._held = change_of_pen(self._held, self._pens[number])
        self._output.append(code)


def _in_strands(runs: list[Run]) -> list[Run]:
    """Order runs so that moves are short: from left to right along a line of text or a curve, and then the next."""
    strands: list[list[Run]] = []
    ends: dict[int, list[Run]] = {}  # the latest strand to reach each row
    for run in sorted(runs):
        row = run[1]
        strand = ends.pop(row, None) or ends.pop(row + 1, None) or ends.pop(row - 1, None)
        if strand is None:
            strands.append(strand := [])
        strand.append(run)
        ends[row] = strand
    return [run for strand in strands for run in strand]
