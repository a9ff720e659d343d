"""Delimited text: decoding it, finding the delimiter, and cutting it into rows."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from polyselect.core.checks import InputError, shown
from polyselect.core.numerics.arrays import Floats
from polyselect.core.progress import checkpoint
from polyselect.files.tables.cells import HEAD_ROWS, Row, is_value
from polyselect.files.tables.options import OptionNeeded, Options

DELIMITERS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}  # in order of preference
_CHUNK = 1 << 18  # characters
_MAX_LINE = 1 << 20
_SNIFFED_LINES = 60
_DATE_THEN_TIME = re.compile(r"(?<![^ ])([0-9]+[-/.][0-9]+[-/.][0-9]+ [0-9]+:[0-9:.]+(?: [AP]M)?)(?![^ ])")
_BROKEN_NUMBERS = re.compile(r"[-+0-9.,]+[;\s|]+[-+0-9.,;\s|]*[0-9]")


def decode(raw: bytes, name: str, encoding: str | None) -> str:
    if encoding:
        try:
            return raw.decode(encoding)
        except LookupError:
            raise InputError(f"there is no text encoding named {shown(encoding)}") from None
        except ValueError:
            raise InputError(f"{name} is not {encoding} text") from None
    from charset_normalizer import from_bytes

    best = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if best is None:
        raise OptionNeeded(f"{name} is not UTF-8, UTF-16 or Windows-1252 text: name its encoding with --encoding")
    return str(best)


class TextSheet:
    """`head` holds the first rows; `body` gives them all, as arrays wherever numpy can read them."""

    remark = ""

    def __init__(self, text: str, name: str, options: Options, skip: int) -> None:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self._text, self._name = text.removeprefix("\ufeff").removesuffix("\x1a"), name
        start = self._start_of(skip + 1)
        lines = self._text[start : start + _MAX_LINE].split("\n", HEAD_ROWS)
        if len(lines) > HEAD_ROWS or start + _MAX_LINE < len(self._text):
            lines.pop()  # the rest, or a line cut short
        if any("\0" in line for line in lines):
            raise OptionNeeded(f"{name} holds zero bytes: if it is UTF-16 text, use --encoding utf-16-le")
        self.quoted = any('"' in line for line in lines)
        self.delimiter = _chosen(options.delimiter) if options.delimiter else _sniff(lines)
        self.head = list(self._rows(lines, skip + 1, strict=False))

    def _start_of(self, line: int) -> int:
        offset = 0
        for _ in range(line - 1):
            if not (offset := self._text.find("\n", offset) + 1):
                return len(self._text)
        return offset

    def _rows(self, lines: list[str], first_line: int, strict: bool = True) -> Iterator[Row]:
        reader, line = _reader(lines, self.delimiter, strict), first_line
        try:
            for cells in reader:
                if first_line + reader.line_num > line + 1 and self._swallows_rows(cells):
                    raise csv.Error
                yield line, cells
                line = first_line + reader.line_num
        except csv.Error as error:
            cause = "a cell is too long" if "limit" in str(error) else "a quotation mark is not closed on its line"
            raise InputError(f"{self._name}, line {line}: {cause}") from None

    def _swallows_rows(self, cells: list[str]) -> bool:
        """Whether stray quotation marks, such as ditto marks, have joined lines of data into one cell."""
        inner = (line for cell in cells for line in cell.split("\n")[1:])
        return any(sum(map(is_value, line.split(self.delimiter))) > 1 for line in inner)

    def body(
        self,
        first_line: int,
        columns: list[int],
        width: int,
        decimal: str | None,
        slow: Callable[[Iterator[Row]], Floats],
    ) -> Iterator[Floats]:
        text, start, line = self._text, self._start_of(first_line), first_line
        while start < len(text):
            checkpoint(start / len(text))
            end = text.find("\n", start + _CHUNK) + 1 or len(text)
            open_quote = text.find('"', start, end) >= 0 and text.count('"', start, end) % 2
            if open_quote and (closing := text.find('"', end, end + _CHUNK)) > 0:
                end = text.find("\n", closing) + 1 or len(text)  # a quoted cell spans the cut
            chunk = text[start:end].removesuffix("\n")
            commas = decimal == "comma" and self.delimiter != "," and "." not in chunk
            lines = (chunk.replace(",", ".") if commas else chunk).split("\n")
            values = self._plain_numbers(chunk, lines, columns, width) if commas or decimal == "point" else None
            yield slow(self._rows(chunk.split("\n"), line)) if values is None else values
            start, line = end, line + len(lines)

    def _plain_numbers(self, chunk: str, lines: list[str], columns: list[int], width: int) -> Floats | None:
        """The whole chunk at numpy's speed, or None if any cell needs a closer look."""
        if "#" in chunk or "%" in chunk or "/" in chunk or chunk.isspace() or not chunk:
            return None
        delimiter = None if self.delimiter == " " else self.delimiter
        with suppress(ValueError):
            if delimiter and len(columns) < width:
                values = np.loadtxt(lines, delimiter=delimiter, comments=None, ndmin=2, quotechar='"', usecols=columns)
                if len(values) != len(lines) or chunk.count(delimiter) != len(lines) * (width - 1):
                    return None
            else:
                values = np.loadtxt(lines, delimiter=delimiter, comments=None, ndmin=2, quotechar='"')
                if values.shape[1] != width:
                    return None
                values = values[:, columns]
            return values if np.isfinite(values).all() else None
        return None


def _chosen(delimiter: str) -> str:
    character = DELIMITERS.get(delimiter, "\t" if delimiter == "\\t" else delimiter)
    if len(character) != 1 or character in '"\r\n':
        raise InputError(f"the delimiter must be one character or one of {', '.join(DELIMITERS)}")
    return character


def _reader(lines: list[str], delimiter: str, strict: bool) -> Any:
    if delimiter == " ":
        lines = [_DATE_THEN_TIME.sub(r'"\1"', " ".join(line.split())) for line in lines]
    # A lone quotation mark in a comment must not swallow the lines after it.
    prepared = (line.replace('"', "") if line.startswith("#") else line.rstrip(" ") for line in lines)
    return csv.reader((line + "\n" for line in prepared), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _sniff(lines: list[str]) -> str:
    """The first delimiter, in order of preference, that finds nearly as many rows of numbers as any."""
    sample = [line for line in lines if line.strip()][-_SNIFFED_LINES:]
    present = [mark for mark in DELIMITERS.values() if any(mark in line for line in sample)] or [","]
    if len(present) == 1:
        return present[0]
    scores = {delimiter: _regular_rows(sample, delimiter) for delimiter in dict.fromkeys([*present, " "])}
    return next(delimiter for delimiter, score in scores.items() if score >= 0.6 * max(scores.values()))


def _regular_rows(lines: list[str], delimiter: str) -> int:
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for cells in _reader(lines, delimiter, strict=False):
            others = [cell for cell in cells[:50] if not is_value(cell)]
            if len(cells[:50]) - len(others) > 1 and not any(_BROKEN_NUMBERS.fullmatch(c[:60].strip()) for c in others):
                widths[len(cells)] += 1
    return max(widths.values(), default=0)
