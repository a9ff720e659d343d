"""Load data sets from Python."""

import os
from collections.abc import Mapping
from typing import Any

from polyselect.api.calls import public
from polyselect.core.analysis.data import Data
from polyselect.core.analysis.request import OF_DATA, check_names, names_in
from polyselect.core.checks import InputError
from polyselect.files.data_frames import read_frame
from polyselect.files.sources import read_source
from polyselect.files.tables.options import REPEATABLE, Options


@public
def load(source: Any, **options: Any) -> Data:
    """Read a file, a saved data set, an example, or a pandas or polars table. The options are those of the commands.

    >>> ps.load("pressure", log="y", x_range=(100, 300), exclude=[7])
    <Data: 10 samples of pressure against temperature>
    """
    check_names(options, [*Options._fields, *names_in(*OF_DATA)])
    asked = {name: options.pop(name) for name in names_in(*OF_DATA) if name in options}
    if isinstance(options.get("missing"), list | tuple | set):
        options["missing"] = "|".join(map(str, options["missing"]))
    if isinstance(options.get("where"), Mapping):
        options["where"] = [f"{column}={value}" for column, value in options["where"].items()]
    for name in Options._fields:
        value = options.get(name)
        if name in REPEATABLE and isinstance(value, list | tuple) and all(isinstance(one, str) for one in value):
            options[name] = tuple(value)
        elif hasattr(value, "__len__") and not isinstance(value, str):
            raise InputError(f"{name} names a column here: for values of your own, use ps.Data(x, y)")
    return _read(source, Options(**options)).asking(asked)


def _read(source: Any, options: Options) -> Data:
    if isinstance(source, str | os.PathLike):
        return read_source(os.fspath(source), options)
    if (
        isinstance(source, dict)
        or hasattr(source, "get_columns")
        or (hasattr(source, "columns") and hasattr(source, "items"))
    ):
        return Data.of(read_frame(source, options))
    fix = "it is loaded already" if isinstance(source, Data) else "for arrays, use ps.Data(x, y)"
    raise InputError(f"ps.load takes a file's name or a pandas or polars table, not a {type(source).__name__}: {fix}")
