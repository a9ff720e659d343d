"""Polynomial model selection.

>>> import polyselect as ps
>>> data = ps.generate([(0, 0.2), (0.3, 0), (1, 1)], noise=0.1, n=35, seed=1)
>>> ps.select(data, criterion="bic").degree
2
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from polyselect.api.describing import describe as describe
    from polyselect.core.checks import InputError as InputError
    from polyselect.core.data.generation import generate as generate
    from polyselect.core.data.samples import Data as Data
    from polyselect.core.models.fit import fit as fit
    from polyselect.core.selection.choosing import select as select
    from polyselect.core.selection.comparison import compare as compare
    from polyselect.core.simulation.odds import odds as odds
    from polyselect.core.simulation.repeats import repeats as repeats
    from polyselect.core.simulation.studies import study as study
    from polyselect.files.sources import load as load
    from polyselect.files.store.data_file import save as save
    from polyselect.present.reports.writing import report as report
    from polyselect.present.text.equations import equation as equation

# Names load on first use: the commands choose the BLAS thread count before numpy is imported.
_HOMES = {
    "Data": "core.data.samples",
    "InputError": "core.checks",
    "compare": "core.selection.comparison",
    "describe": "api.describing",
    "equation": "present.text.equations",
    "fit": "core.models.fit",
    "generate": "core.data.generation",
    "load": "files.sources",
    "odds": "core.simulation.odds",
    "repeats": "core.simulation.repeats",
    "report": "present.reports.writing",
    "save": "files.store.data_file",
    "select": "core.selection.choosing",
    "study": "core.simulation.studies",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'polyselect' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"polyselect.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
