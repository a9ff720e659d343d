"""Reports as Markdown that reads well in a pager, or as one self-contained HTML file."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from polyselect import __version__
from polyselect.core.checks import InputError, one_of
from polyselect.core.data.samples import Data
from polyselect.core.progress import stage
from polyselect.lab.state import Lab
from polyselect.present.plot.chart import Chart
from polyselect.present.plot.svg import svg
from polyselect.present.reports.sections import Block, Printout, Section, analysis_section, note_section
from polyselect.present.text.ascii import to_ascii
from polyselect.present.text.spans import Line, as_text, printable, said

_COLUMNS = 78
_CREDIT = f"Made with polyselect {__version__}. Each command reproduces the result above it."


def report(*data: Data, format: str = "md") -> str:
    """An analysis of each data set, as Markdown ("md") or HTML ("html")."""
    labs = [Lab.of(one, one.labels.source[0] if one.labels.source else "") for one in data]
    return analysis_report(labs, one_of("format", format, ("md", "html")))


def analysis_report(labs: Sequence[Lab], format: str, ascii_only: bool = False) -> str:
    return _written("Polynomial model selection", map(analysis_section, labs), len(labs), format, ascii_only)


def notebook_report(
    notes: Sequence[tuple[Lab, str, str]], format: str, ascii_only: bool = False, byline: str = ""
) -> str:
    """Each note is a state, the student's remark, and the question that it answers."""
    if not notes:
        raise InputError("the notebook is empty: press n in the app to add a view to it")
    title = ": ".join(filter(None, ["Lab notebook", byline]))
    return _written(title, (note_section(*note) for note in notes), len(notes), format, ascii_only)


def _written(title: str, sections: Iterable[Section], count: int, format: str, ascii_only: bool) -> str:
    parts, pending = [], iter(sections)
    for index in range(count):
        with stage(index, count):
            section = next(pending)
            section = section._replace(title=f"{index + 1}. {section.title}") if count > 1 else section
            parts.append(_html_section(section) if format == "html" else _markdown_section(section, ascii_only))
    if format == "md":
        return "\n\n".join([f"# {_inert(title)}", _CREDIT, *parts]) + "\n"
    title = escape(printable(title))
    style = Path(__file__).with_name("report.css").read_text("utf-8")
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>\n<p class="dim">{_CREDIT}</p>\n'
        f"{''.join(parts)}</html>\n"
    )


def _inert(text: str) -> str:
    """Users' text with nothing left for Markdown to act on. An underscore inside a word is harmless."""
    return re.sub(r"[\\`*\[\]<>&|~#$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(printable(text).split()))


def _paragraph(text: str, indent: str = "") -> str:
    lines = textwrap.wrap(_inert(text), _COLUMNS - len(indent), break_long_words=False, break_on_hyphens=False)
    return "\n".join(indent + re.sub(r"^([-+=])|^(\d+)(?=[.)](\s|$))", _escaped_start, line) for line in lines)


def _escaped_start(match: re.Match[str]) -> str:
    return f"\\{match[1]}" if match[1] else f"{match[2]}\\"


def _fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _markdown_section(section: Section, ascii_only: bool) -> str:
    def fenced(lines: list[Line]) -> str:
        return _fenced(to_ascii(as_text(lines)) if ascii_only else as_text(lines))

    def block_text(block: Block) -> str:
        if isinstance(block, Chart):
            from polyselect.present.plot.raster import captioned

            return fenced(captioned(block, _COLUMNS, 17, ascii_only))
        if isinstance(block, Printout):
            return fenced(block.lines) + f"\n\n{_fenced(printable(block.command), 'sh')}" * bool(block.command)
        return _paragraph(block)

    parts = [
        f"## {_inert(section.title)}",
        _paragraph(section.subject),
        _paragraph(section.question),
        _paragraph(section.remark, "> "),
    ]
    return "\n\n".join(filter(None, [*parts, *map(block_text, section.blocks)]))


def _html_line(line: Line) -> str:
    return "".join(f'<span class="{role}">{escape(printable(text))}</span>' for text, role in line)


def _html_block(block: Block) -> str:
    if isinstance(block, Chart):
        return svg(block)
    if isinstance(block, Printout):
        figures = "\n".join(map(_html_line, block.lines))
        command = f'<pre class="command">{escape(printable(block.command))}</pre>' if block.command else ""
        return f"<pre>{figures}</pre>{command}"
    return f"<p>{_html_line(said(block))}</p>"


def _html_section(section: Section) -> str:
    remark = f"<blockquote>{_html_line(said(section.remark))}</blockquote>" if section.remark else ""
    question = _html_block(section.question) if section.question else ""
    heading = f"<h2>{_html_line(said(section.title))}</h2><p>{_html_line(said(section.subject, 'dim'))}</p>"
    return "\n".join(["<section>", heading + question + remark, *map(_html_block, section.blocks), "</section>\n"])
