"""Writing what the lab shows to files."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from polyselect.app.dialogs.basic import Choice, Picker, ask_for_file
from polyselect.core.simulation.studies import Study
from polyselect.files.csv_export import csv_rows
from polyselect.files.store import data_file as datasets
from polyselect.lab.state import Lab
from polyselect.present import json_fields as fields
from polyselect.present.reports.writing import analysis_report

if TYPE_CHECKING:
    from polyselect.app.lab_app import LabApp

Content = Callable[[str], str | bytes | Iterable[bytes]]  # given the file's ending


def export(app: LabApp) -> None:
    lab = app.lab
    app.main.draw()
    screens = {".txt": app.main.text(), ".svg": app.export_screenshot(simplify=True)}
    log = app.log_panel.text()
    kinds: list[tuple[str, str, str, Content]] = []
    if not lab.empty:
        kinds = [
            ("data", "x and y; a data set file also holds the truth", ".csv .json", partial(_data, lab)),
            ("fit", "fitted values and residuals", ".csv", lambda _: datasets.fit_as_csv(lab.fit())),
            ("statistics", "coefficients, covariance and scores", ".json", partial(_statistics, lab)),
            (
                "analysis",
                "a report on this data",
                ".html .md",
                lambda end: analysis_report([lab], end[1:], app.ascii_only),
            ),
        ]
    if lab.points:
        kinds.insert(
            0 if lab.view == "study" else len(kinds), ("study", "every cell", ".csv .json", partial(_study, lab))
        )
    kinds += [("log", "as text", ".txt", lambda _: log), ("screen", "as it is now", ".txt .svg", screens.__getitem__)]

    def choice(name: str, about: str, endings: str, content: Content) -> Choice:
        ask = partial(ask_for_file, app, f"Export the {name}", name + endings.split()[0], endings.split(), content)
        return Choice(name.title(), f"{endings:<12}{about}", {"enter": ask})

    app.open_dialog(Picker("Export", [choice(*kind) for kind in kinds]))


def _data(lab: Lab, ending: str) -> Iterable[bytes]:
    return datasets.as_csv(lab.raw_data()) if ending == ".csv" else datasets.as_json(lab.raw_data())


def _statistics(lab: Lab, ending: str) -> str:
    return fields.as_json(fields.data_fields(lab.data()) | fields.fit_fields(lab.fit()))


def _study(lab: Lab, ending: str) -> str | bytes:
    study = Study(lab.study_plan()).finish()
    return csv_rows(fields.study_rows(study)) if ending == ".csv" else fields.as_json(fields.study_fields(study))
