"""The two reports: an analysis of data sets, and the notebook."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from polyselect import __version__
from polyselect.core.checks import InputError
from polyselect.core.progress import stage
from polyselect.lab.state import Lab
from polyselect.present.reports import html, markdown
from polyselect.present.reports.sections import Section, analysis_section, note_section

FORMATS = ("md", "html")
_CREDIT = f"Made with polyselect {__version__}. Each command reproduces the result above it."


def analysis_report(labs: Sequence[Lab], format: str, ascii_only: bool = False) -> str:
    return _written("Polynomial model selection", [partial(analysis_section, lab) for lab in labs], format, ascii_only)


def notebook_report(
    notes: Sequence[tuple[Lab, str, str]], format: str, ascii_only: bool = False, byline: str = ""
) -> str:
    """Each note is a state, the student's remark, and the question that it answers."""
    if not notes:
        raise InputError("the notebook is empty: press n in the app to add a view to it")
    title = f"Lab notebook: {byline}" if byline else "Lab notebook"
    return _written(title, [partial(note_section, *note) for note in notes], format, ascii_only)


def _written(title: str, sections: Sequence[Callable[[], Section]], format: str, ascii_only: bool) -> str:
    parts = []
    for index, work_out in enumerate(sections):
        with stage(index, len(sections)):
            section = work_out()
            if len(sections) > 1:
                section = section._replace(title=f"{index + 1}. {section.title}")
            parts.append(html.section_text(section) if format == "html" else markdown.section_text(section, ascii_only))
    return html.page(title, _CREDIT, parts) if format == "html" else markdown.page(title, _CREDIT, parts)
