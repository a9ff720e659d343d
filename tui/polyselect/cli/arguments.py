"""The commands and their options. Values stay text here: the core checks them, the same way for every interface."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from typing import NoReturn

from polyselect import __version__
from polyselect.core.checks import InputError, shown

_DATA = "a table (CSV, TSV, text, xlsx), a data set file, - for standard input, a saved name, cars, pressure or uspop"
_READING = {
    "x": ("COLUMN", "the column of x, by name or number (default: the first of numbers or dates)"),
    "y": ("COLUMN", "the column of y (default: the next of numbers)"),
    "noise": ("SD", "the known standard deviation of y"),
    "sigma": ("COLUMN", "a known standard deviation for each row"),
    "weights": ("COLUMN|1/x|1/x2", "relative weights"),
    "sheet": ("NAME", "the sheet of a workbook"),
    "skip": ("N", "ignore the first N lines"),
    "encoding": ("NAME", "the text encoding, if not UTF-8, UTF-16 or Windows-1252"),
    "delimiter": ("MARK", "comma, semicolon, tab, space, pipe or one character"),
    "decimal": ("point|comma", "how to read a number such as 1,234"),
    "dates": ("dmy|mdy|ymd|none", "how to read a date such as 01/02/2024"),
}


class _Parser(ArgumentParser):
    def __init__(self, prog: str, description: str, epilog: str | None = None) -> None:
        super().__init__(prog, None, description, epilog, [], RawDescriptionHelpFormatter, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")

    def option(self, name: str, metavar: str, help: str, default: object = None, required: bool = False) -> None:
        help += "" if default is None else f" (default: {default})"
        self.add_argument(f"--{name}", metavar=metavar, help=help, default=default, required=required)

    def flag(self, name: str, help: str) -> None:
        self.add_argument(f"--{name}", action="store_true", help=help)

    def data(self, count: str | None = None) -> None:
        self.add_argument("data", metavar="DATA", nargs=count, help=_DATA)
        self.reading()

    def reading(self) -> None:
        group = self.add_argument_group("reading DATA")
        for name, (metavar, help) in _READING.items():
            group.add_argument(f"--{name}", metavar=metavar, help=help)
        group.add_argument("--estimate-noise", action="store_true", help="estimate the noise even where it is known")

    def output(self, metavar: str, help: str, required: bool = False) -> None:
        self.add_argument("-o", "--output", metavar=metavar, help=help, required=required)
        self.force()

    def force(self) -> None:
        self.add_argument("-f", "--force", action="store_true", help="replace or delete without asking")

    def json(self) -> None:
        self.flag("json", "print JSON at full precision")

    def ascii(self) -> None:
        self.flag("ascii", "draw with ASCII only")

    def truth(self) -> None:
        self.option(
            "points", '"X,Y ..."', 'the points of the true polynomial, such as "0,0.2 0.3,0 1,1"', required=True
        )
        self.option("seed", "S", "chooses the random draws", 1)
        self.option("spacing", "random|even", "of x in [0, 1]", "random")

    def search(self, default: str | None) -> None:
        usual = "" if default else " (default: first-worse for generated data, all for measured)"
        self.option("search", "first-worse|all", f"stop at the first WORSE, or try all degrees{usual}", default)

    def max_degree(self) -> None:
        self.option("max-degree", "D", "the highest degree to try (default: 20, or fewer if n is small)")


def _app(parser: _Parser) -> None:
    parser.data("?")
    parser.ascii()
    parser.option("lesson", "FILE", "start a lesson: a TOML file, or the number of a built-in one")
    parser.add_argument("--version", action="version", version=f"polyselect {__version__}")


def _generate(parser: _Parser) -> None:
    parser.truth()
    parser.option("noise", "SD", "the standard deviation of the noise", 0.1)
    parser.option("n", "N", "how many samples", 35)
    parser.output("FILE", "write FILE.json (a data set) or FILE.csv; the default is CSV on standard output")
    parser.option("save", "NAME", "keep it as a named data set")
    parser.flag("json", "print the data set file instead of CSV")


def _select(parser: _Parser) -> None:
    parser.data()
    parser.option(
        "criterion", "aic|bic|aicc|loo|f", "default: AIC for generated data; BIC, AICc or F by n for measured"
    )
    parser.search(None)
    parser.max_degree()
    parser.flag("compare", "show all criteria side by side")
    parser.json()


def _inspect(parser: _Parser) -> None:
    parser.data()
    parser.option("degree", "D", "the degree to fit (default: the one that select recommends)")
    parser.option("validate", "SEED", "score the fit on new data; 0 is the original")
    parser.add_argument("--at", metavar="X", action="append", default=[], help="y at X, with intervals; repeatable")
    parser.add_argument("--solve", metavar="Y", action="append", default=[], help="x for Y; repeatable")
    parser.flag("plot", "draw the fit and its residuals")
    parser.flag("covariance", "add the covariance of the coefficients")
    parser.option("equation", "LANGUAGE", "print only the formula: text, python, r, matlab, spreadsheet or latex")
    parser.output("FILE.csv", "write the fitted values and residuals; - prints only them")
    parser.json()
    parser.ascii()


def _odds(parser: _Parser) -> None:
    parser.data()
    parser.search("first-worse")
    parser.json()


def _repeats(parser: _Parser) -> None:
    parser.data()
    parser.max_degree()
    parser.option("repeats", "N", "how many fresh data sets (default: 200, or fewer if n is large)")
    parser.json()


def _study(parser: _Parser) -> None:
    parser.truth()
    parser.option("noise", "SD,...", "noise levels", "0.01,0.1,1")
    parser.option("n", "N,...", "sample sizes", "10,35,100")
    parser.option("criterion", "NAME,...", "any of aic, bic, aicc, loo, f", "aic,bic")
    parser.search("first-worse")
    parser.max_degree()
    parser.option("repeats", "N", "experiments in each cell", 10_000)
    parser.flag("estimate-noise", "select without knowing the noise")
    parser.add_argument(
        "--sweep", metavar="SCALE,...", nargs="?", const=True, default=False,
        help="also scale the highest-degree part (default scales: 0,0.03,0.1,0.3,1)",
    )  # fmt: skip
    parser.output("FILE", "write FILE.csv or FILE.json")
    parser.json()


def _data(parser: _Parser) -> None:
    parser.add_argument("action", choices=("list", "copy", "rename", "delete"), nargs="?", default="list")
    parser.add_argument(
        "names", metavar="NAME", nargs="*", help="copy and rename take OLD NEW; copy takes any DATA as OLD"
    )
    parser.reading()
    parser.force()


def _report(parser: _Parser) -> None:
    parser.data("*")
    parser.output("FILE", "FILE.md or FILE.html", required=True)
    parser.ascii()


def _assign(parser: _Parser) -> None:
    parser.add_argument("roster", metavar="ROSTER", help="a text file with one name a line")
    parser.output("FOLDER", "where the students' files go", required=True)
    parser.option("key", "FILE.csv", "the answer key, readable by you alone; outside FOLDER", required=True)
    parser.option("degrees", "LOW-HIGH", "the range of true degrees", "1-5")
    parser.option("noise", "SD", "the noise; each curve is about 1 tall", 0.05)
    parser.option("n", "N", "samples for each student", 50)
    parser.option("seed", "S", "any text, to make the same files again (default: unguessable, kept in the key)")
    parser.option("encoding", "NAME", "of the roster")


_COMMANDS: dict[str, tuple[str, Callable[[_Parser], None], str]] = {
    "generate": ("simulate", _generate, "make noisy data from the polynomial through some points"),
    "select": ("analyse", _select, "choose the degree that the data supports"),
    "inspect": ("analyse", _inspect, "one fit: statistics, coefficients, intervals, equation, plot"),
    "odds": ("simulate", _odds, "the chance that AIC and BIC find the true degree"),
    "repeats": ("simulate", _repeats, "bias, variance and noise by degree"),
    "study": ("simulate", _study, "how often each criterion is right, by noise, n and shape"),
    "data": ("manage", _data, "list, copy, rename or delete saved data sets"),
    "report": ("teach", _report, "write your notebook, or an analysis of DATA, as Markdown or HTML"),
    "assign": ("teach", _assign, "make one data set for each student, and an answer key"),
}


def parse(words: Sequence[str]) -> Namespace:
    if words and words[0] in _COMMANDS:
        name, *words = words
        module, build, summary = _COMMANDS[name]
        parser, run = _Parser(f"polyselect {name}", f"{summary[0].upper()}{summary[1:]}."), (module, name)
    else:
        listing = "".join(f"\n  {name:<10}{summary}" for name, (_, _, summary) in _COMMANDS.items())
        about = "A terminal lab for polynomial model selection. With no command, it opens the app."
        parser = _Parser("polyselect", f"{about}\n\ncommands (each has --help):{listing}")
        build, run = _app, ("launch", "launch")
        if len(words) > 1 and not (words[0].startswith("-") or words[1].startswith("-")):
            parser.error(f"there is no command {shown(words[0])}: the commands are {', '.join(_COMMANDS)}")
    build(parser)
    parser.set_defaults(run=run)
    return parser.parse_args(_with_negative_values(words))


def _with_negative_values(words: Sequence[str]) -> list[str]:
    """argparse would take -1e-3 after --at for an option."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[a-z-]+", joined[-1]) and re.match(r"-\.?[0-9]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
