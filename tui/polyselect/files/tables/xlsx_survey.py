"""A look inside a workbook before calamine reads it, for two things that calamine does not report.

One is size: a small file can unpack to gigabytes or name one far cell, and running out of memory there cannot be
caught. The other is cells such as #DIV/0!, which calamine gives as empty.
"""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from xml.etree import ElementTree

from polyselect.core.checks import InputError
from polyselect.core.progress import checkpoint

MAX_UNPACKED = 300_000_000  # bytes
MAX_CELLS = 12_000_000  # in the rectangle that a sheet's cells span, which is allocated whole
_MAX_INDEX = 1_000_000  # bytes of the parts that list the sheets

_COLUMN = re.compile(rb"""r(?<=\sr)\s*=\s*["']([A-Za-z]+)[0-9]""")
_ROW = re.compile(rb"""r(?<=\sr)\s*=\s*["'][A-Za-z]*([0-9]{4,})["']""")
_ERROR = re.compile(rb'<c r="([A-Z]+)([0-9]{1,8})"[^<>]* t="e"[^<>]*>(?:<f[^<>]*>(?:[^<]*</f>)?)?<v>([^<]*)</v>')

Errors = dict[int, dict[int, str]]  # by row and column, both from 1


def survey(raw: bytes, name: str) -> dict[str, Errors]:
    """Refuse an oversized workbook; return the error cells of each sheet."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"{name} unpacks to over {MAX_UNPACKED // 10**6} MB, the limit: save the sheet as CSV")
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{name} is not an xlsx workbook: save the table as xlsx or CSV")
        return {title: _scan(archive, path, name) for title, path in _sheet_paths(archive).items()}


def _sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    def elements(path: str, pattern: str) -> list[dict[str, str]]:
        with archive.open(path) as part:
            found = ElementTree.fromstring(part.read(_MAX_INDEX)).iterfind(pattern)
        return [{key.rpartition("}")[2]: value for key, value in element.items()} for element in found]

    targets = {link["Id"]: link["Target"] for link in elements("xl/_rels/workbook.xml.rels", "{*}Relationship")}
    sheets = elements("xl/workbook.xml", "{*}sheets/{*}sheet")
    return {sheet["name"]: posixpath.normpath(posixpath.join("/xl", targets[sheet["id"]]))[1:] for sheet in sheets}


def _scan(archive: zipfile.ZipFile, path: str, name: str) -> Errors:
    errors: Errors = {}
    rows, columns, tail = 999, 1, b""
    with archive.open(path) as stream:
        while part := stream.read(1 << 18):
            checkpoint(stream.tell() / archive.getinfo(path).file_size)
            text, tail = tail + part, part[-9000:]  # a formula has at most 8,192 characters
            rows = max([rows, *(int(digits[:12]) for digits in set(_ROW.findall(text)))])
            columns = max([columns, *map(_column_number, set(_COLUMN.findall(text)))])
            if rows * columns > MAX_CELLS:
                raise InputError(
                    f"{name} has a sheet that spans over {MAX_CELLS:,} cells, the limit: "
                    "delete its stray cells, or save it as CSV"
                )
            for letters, row, code in _ERROR.findall(text) if b' t="e"' in text else ():
                errors.setdefault(int(row), {})[_column_number(letters)] = code.decode(errors="replace")
    return errors


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:8].upper())))
