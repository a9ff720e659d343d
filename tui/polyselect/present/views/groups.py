"""The Groups view draws all the groups together. The one that the arrows pick is what the other views show."""

from functools import lru_cache, partial

from polyselect.core.analysis.grouped import Grouped
from polyselect.core.checks import InputError
from polyselect.lab.state import GROUPS_VIEW, Lab
from polyselect.present.inspection import joined, of_groups
from polyselect.present.plot.group_charts import groups_chart
from polyselect.present.text.commands import groups_command
from polyselect.present.text.groups import group_table
from polyselect.present.text.spans import Line, cut, indented, length, line_of, restyled
from polyselect.present.views.view import DEGREE_HINT, Block, Hint, Part, Picture, Printout, Room, View, read_out

_WIDEST_TERM = 24  # cells


class GroupsView(View):
    key, title, about = GROUPS_VIEW, "Groups", "a fit for each group, and a table of them"
    on_the_header = has_key = False
    follows_a_run = True

    def is_offered(self, lab: Lab) -> bool:
        return lab.is_split

    def parts(self, lab: Lab) -> dict[str, Part]:
        return {"groups": _chart, "table": _table}

    def blocks(self, lab: Lab) -> list[Block]:
        return groups_blocks(_grouped(lab))

    def hints(self, lab: Lab) -> tuple[Hint, ...]:
        return Hint("arrows", "Group"), DEGREE_HINT, Hint("1", "This one"), Hint("X", "Export")

    def moved(self, lab: Lab, across: int, down: int) -> Lab:
        _grouped(lab)
        return lab.at_a_fitted_group(across + down)


def groups_blocks(grouped: Grouped) -> list[Block]:
    return [groups_chart(grouped), Printout(joined(of_groups(grouped)), groups_command(grouped))]


def _grouped(lab: Lab) -> Grouped:
    if not lab.is_split:
        raise InputError("this data is not split into groups: % splits it, or b in the preview of its table")
    return lab.grouped()


def _chart(lab: Lab, room: Room) -> Picture:
    grouped = _grouped(lab)
    place = lab.group % len(grouped.groups)
    name = grouped.groups[place].name
    return room.picture(groups_chart(grouped, name), f"{cut(name, 16)}, {place + 1}/{len(grouped.groups)}")


def _table(lab: Lab, room: Room) -> Picture:
    about, (heading, *rows) = _widest_table(_grouped(lab), room.width - 1)
    place = lab.group % len(rows)
    first = max(0, min(place - (room.height - 1) // 2, len(rows) - room.height + 1))
    shown = [
        restyled(row, "chosen") if at == place else row
        for at, row in enumerate(rows[first : first + room.height - 1], first)
    ]
    remark = rows[place][-1][0] if rows[place][-1][1] == "warning" else ""  # which the screen's edge may cut off
    title = f"this one: {remark}" if remark else about
    describe = partial(read_out, title, [heading, rows[place]])
    return Picture(line_of(title), [indented(line) for line in (heading, *shown)], describe=describe)


@lru_cache(maxsize=1)
def _widest_table(grouped: Grouped, width: int) -> tuple[str, list[Line]]:
    """Return a title and a table. To fit, it gives up the standard errors, and then the highest terms."""
    table = group_table(grouped)
    if length(table[0]) <= width:
        return "coefficients ± standard errors", table
    table = group_table(grouped, with_errors=False)
    terms = len(table[0]) - 4
    while terms > 1 and (excess := length(table[0]) - width) > 0:
        terms = max(1, terms - 1 - excess // _WIDEST_TERM)
        table = group_table(grouped, with_errors=False, most_terms=terms)
    return "coefficients: e gives this group's standard errors, and X exports all", table
