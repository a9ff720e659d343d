"""Results as the content of a file, for the commands and the app alike."""

from __future__ import annotations

from polyselect.core.simulation.studies import Study
from polyselect.files.exports import records_as_csv
from polyselect.present.json_fields import as_json, cell_fields, study_fields


def study_file(study: Study, ending: str) -> str | bytes:
    if ending == ".json":
        return as_json(study_fields(study))
    rows = []
    for cell in study.cells:
        row = cell_fields(cell)
        del row["answers"], row["error_ratio"]
        median, p95, *_ = cell.error_ratio or (None, None)
        rows.append(row | {"error_ratio_median": median, "error_ratio_p95": p95})
    return records_as_csv(rows)
