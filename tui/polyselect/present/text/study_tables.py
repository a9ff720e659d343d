"""A study as lines of text."""

from __future__ import annotations

from collections.abc import Sequence

from polyselect.core.selection.registry import CRITERIA
from polyselect.core.simulation.studies import Cell, Study
from polyselect.present.text.numbers import NONE, exact, percent
from polyselect.present.text.spans import Line, said

STUDY_KEY = "% too low / RIGHT / too high"
HEAT_LEVELS = 5


def heat_map(
    study: Study, criterion: str, noise: float | None = None, chosen: tuple[int, int] | None = None, pad: int = 0
) -> list[Line]:
    """Rows are n. Columns are noise levels, or at one `noise` the scales of a sweep."""
    plan = study.plan
    cells = {(c.n, c.noise, c.scale): c for c in study.cells if c.criterion == criterion}
    keys = [(level, plan.scales[0]) for level in plan.noise] if noise is None else [(noise, s) for s in plan.scales]
    labels = [exact(level) if noise is None else f"×{scale:g}" for level, scale in keys]
    width = max(*map(len, labels), 8 + 2 * pad)
    margin = max(6, *(len(str(n)) + 3 for n in plan.n))
    heading = [(f" {label.center(width)}", "dim") for label in labels]
    lines = [[(CRITERIA[criterion].name.ljust(margin), "title"), *heading]]
    for row, n in enumerate(plan.n):
        line = said(f"n {n}".ljust(margin), "dim")
        for column, (level, scale) in enumerate(keys):
            line += [("│", "border"), *_heat_cell(cells.get((n, level, scale)), width, chosen == (column, row))]
        lines.append(line)
    return lines


def _heat_cell(cell: Cell | None, width: int, chosen: bool) -> Line:
    if cell is None:
        return said("…".center(width), "dim")
    if cell.under is None or cell.correct is None or cell.over is None:
        return said(NONE.center(width), "cursor" if chosen else "dim")
    role = "cursor" if chosen else f"heat{min(HEAT_LEVELS - 1, int(cell.correct * HEAT_LEVELS))}"
    under, right, over = (f"{100 * share:.0f}" for share in (cell.under, cell.correct, cell.over))
    if width < 8:  # room for the share that is right, and no more
        return said(right.center(width), role)
    if "100" in (under, over):  # three digits would run into the next number
        return said(("all low" if under == "100" else "all high").center(width), role)
    start = under.rjust((width - 8) // 2 + 2) + " "
    middle = right.rjust(2)
    end = f" {over}".rjust(2 if right == "100" else 3)
    return [
        (start, role),
        (middle, role if chosen else f"{role}-strong"),
        (end.ljust(width - len(start + middle)), role),
    ]


def answers_heading(cell: Cell, swept: bool) -> Line:
    scale = f"×{cell.scale:g}, " if swept else ""
    return said(f"Degrees answered at {scale}noise {cell.noise:g}, n {cell.n}", "dim")


def _right(cell: Cell) -> str:
    return NONE if cell.margin is None else f"{cell.correct:.1%} +/-{100 * cell.margin:.1f}"


def answers_line(cell: Cell) -> Line:
    """The distribution of the answers, with the true degree in brackets."""
    line = said(f"{CRITERIA[cell.criterion].name} ", "title")
    for degree, share in enumerate([*cell.answers, *[0.0] * (cell.true_degree or 0)]):
        if degree == cell.true_degree:
            line.append((f" [true {degree}: {_right(cell)}]", "better"))
        elif share >= 0.005:
            line += [(f" {degree}:", "dim"), (percent(share), "text")]
    return line


def answer_bars(cells: Sequence[Cell], width: int, rows: int) -> list[Line]:
    """The same distributions as bars, side by side."""
    each = width // len(cells)
    truth = cells[0].true_degree
    first = max(0, (truth or 0) - rows // 2)
    lines: list[Line] = [[] for _ in range(rows + 1)]
    for cell in cells:
        head = f"{CRITERIA[cell.criterion].name}: right {_right(cell)}"
        lines[0].append((head.ljust(each), "title"))
        for line, degree in zip(lines[1:], range(first, first + rows), strict=True):
            share = cell.answers[degree] if degree < len(cell.answers) else 0.0
            role = "better" if degree == truth else "text"
            bar = "█" * round(share * (each - 20))
            line += [(f"{'true' if degree == truth else 'degree':>6} {degree:<2}", "dim")]
            line += [(f"{percent(share):>5} {bar}".ljust(each - 9), role)]
    return lines


def detection_text(study: Study, noise: float, n: int) -> str:
    found = {CRITERIA[key].name: study.detectable_from(noise, n, key) for key in study.plan.criteria}
    scales = ", ".join(f"{name} {'never' if at is None else f'×{at:g}'}" for name, at in found.items())
    return f"Found in 80% at n {n} from: {scales}"


def study_lines(study: Study) -> list[Line]:
    plan = study.plan
    margin = 100 * max(cell.margin or 0.0 for cell in study.cells)
    swept = plan.scales != (1.0,)
    noise = "estimated" if plan.rules.estimate_noise else "known"
    lines = [
        said(f"True degree {study.true_degree}, search {plan.rules.search}, {plan.spacing} x, noise {noise}", "title"),
        said(f"{STUDY_KEY}, of {plan.repeats:,} experiments (+/-{margin:.1f} at most)"),
    ]
    for level in plan.noise if swept else [None]:
        across = (
            f"Across: scale of the top part (degree {study.true_degree}), at noise {level:g}"
            if swept
            else "Across: noise"
        )
        lines += [[], said(across, "dim")]
        for criterion in plan.criteria:
            lines += heat_map(study, criterion, level, pad=1)
        if level is not None:
            lines += [said(detection_text(study, level, n)) for n in plan.n]
    return lines
