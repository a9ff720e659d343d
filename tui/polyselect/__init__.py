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
    from polyselect.core.checks import InputError as InputError
    from polyselect.core.comparison import compare as compare
    from polyselect.core.data import Data as Data
    from polyselect.core.fitting import fit as fit
    from polyselect.core.generation import generate as generate
    from polyselect.core.resampling import repeats as repeats
    from polyselect.core.selection import select as select
    from polyselect.core.studies import study as study
    from polyselect.core.winning_odds import odds as odds
    from polyselect.files.datasets import save as save
    from polyselect.files.sources import load as load
    from polyselect.present.descriptions import describe as describe
    from polyselect.present.equations import equation as equation
    from polyselect.present.reports import report as report

# Names load on first use: the commands choose the BLAS thread count before numpy is imported.
_HOMES = {
    "Data": "core.data",
    "InputError": "core.checks",
    "compare": "core.comparison",
    "describe": "present.descriptions",
    "equation": "present.equations",
    "fit": "core.fitting",
    "generate": "core.generation",
    "load": "files.sources",
    "odds": "core.winning_odds",
    "repeats": "core.resampling",
    "report": "present.reports",
    "save": "files.datasets",
    "select": "core.selection",
    "study": "core.studies",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'polyselect' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"polyselect.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
