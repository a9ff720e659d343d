"""Results as the content of a file, for the commands and the app alike."""

from __future__ import annotations

from polyselect.core.simulation.studies import Cell, Study
from polyselect.files.exports import csv_rows
from polyselect.present.json_fields import as_json, study_fields


def study_file(study: Study, ending: str) -> str | bytes:
    if ending == ".json":
        return as_json(study_fields(study))
    names = [name for name in Cell._fields if name != "answers"]
    return csv_rows([names, *([getattr(cell, name) for name in names] for cell in study.cells)])
