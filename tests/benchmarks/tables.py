"""From a file of a million rows to a degree, beside the script that a skilled pandas user would write."""

import os
import statistics
import sys

from tests.benchmarks.features import measured
from tests.benchmarks.measuring import ms, row
from tests.terminal import APP

MAKE = """
import numpy as np, pandas as pd
generator, n = np.random.default_rng(), 10**6
x = 100 * generator.random(n)
table = pd.DataFrame({{"x": x, "y": 1 + x / 10 + generator.standard_normal(n)}}).round(5)
minutes = pd.date_range("2020-01-01", periods=n, freq="min")
{}.to_csv("table.txt", index=False, {})
"""
READ = """
import numpy as np, pandas as pd
table = pd.read_csv("table.txt", usecols=["x", "y"], {}).dropna()
"""
SELECT = """
x, y = table.x.to_numpy().astype(float), table.y.to_numpy()
basis = np.polynomial.chebyshev.chebvander(2 * (x - x.min()) / np.ptp(x) - 1, 20)
rss = np.cumsum(np.linalg.qr(np.column_stack([basis, y]), mode="r")[:0:-1, -1] ** 2)[::-1]
print(np.argmin(len(x) * np.log(rss) + np.log(len(x)) * np.arange(21)))
"""
US_DATES = "date_format='%m/%d/%Y %H:%M'"
# The table, how it is written, and how pandas is told to read it.
FILES = {
    "Plain": ("table", "", ""),
    "2% NA": ("table.mask(generator.random((n, 2)) < 0.01)", "na_rep='NA'", ""),
    "Decimal commas": ("table", "sep=';', decimal=','", "sep=';', decimal=','"),
    "Quoted text": ("table.assign(site='North, upper')", "quoting=2", ""),
    "ISO times": ("table.assign(x=minutes)", "", "parse_dates=['x']"),
    "US times": ("table.assign(x=minutes)", US_DATES, f"parse_dates=['x'], {US_DATES}"),
    "50 columns": ("table.assign(**{f'c{i}': table.y for i in range(48)})", "", ""),
}


def run(folder):
    os.chdir(folder)
    row("File", "`select --criterion bic`", "`pandas.read_csv` alone", "That and one QR", heading=True)
    for name, (table, writing, reading) in FILES.items():
        measured([sys.executable, "-c", MAKE.format(table, writing)])
        scripts = ([sys.executable, "-c", READ.format(reading) + rest] for rest in ("", SELECT))
        commands = [*APP, "select", "table.txt", "--criterion", "bic"], *scripts
        rounds = [[measured(command)[:2] for command in commands] for _ in range(3)]
        medians = (map(statistics.median, zip(*runs, strict=True)) for runs in zip(*rounds, strict=True))
        row(name, *(f"{ms(seconds)}, {memory:.0f} MB" for seconds, memory in medians))
