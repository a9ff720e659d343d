"""The menu of what is done before fitting: logarithms, a range of x, rows left out and a fixed point."""

from dataclasses import replace
from typing import Any

from polyselect.app.actions.selection_runs import judge, tell_verdict
from polyselect.app.dialogs.picker import Choice, Picker
from polyselect.app.dialogs.question import Question
from polyselect.app.session import Session
from polyselect.core.advice.findings import Finding, Kind
from polyselect.core.analysis.data import Data
from polyselect.core.checks import InputError
from polyselect.core.data.preparation import LOGARITHMS, with_rows_added
from polyselect.lab.state import Lab


def _prepared(lab: Lab, **changes: Any) -> Lab:
    """Return the lab with these changes to its request. Raise InputError if the samples rule them out."""
    changed = replace(lab.asking(**changes), saved=False)
    if changed.is_split:
        changed = changed.at_a_fitted_group()
    changed.model()
    if "log" in changes:
        changed = replace(changed, pin=None)  # it was drawn on the other scale
    return changed if changes.keys() == {"exclude"} else changed.refitted()


async def _apply(session: Session, done: str, **changes: Any) -> None:
    lab = session.lab
    changed = await session.tasks.compute("Preparing", lambda: _prepared(lab, **changes))
    if session.lab.subject == lab.subject:
        session.edit(changed)
        session.say(f"{done}: u undoes it")
        await judge(session)


async def follow_the_verdict(session: Session) -> None:
    """Take the step that the verdict suggests. If it suggests none, offer them all."""
    lab = session.lab.require_data()
    findings = await session.tasks.compute("Selecting", lambda: lab.selecting().findings)
    found = {finding.kind: finding for finding in findings}
    if (finding := found.get(Kind.GROUPS)) and "column" in finding.facts:
        await switch_groups(session)
    elif finding := found.get(Kind.CLIPPED):
        await _leave_out(session, finding, "left out the rows at the limit")
    elif finding := found.get(Kind.LOGARITHM):
        await _apply(session, f"now fitting {LOGARITHMS[finding.facts['axes']]}", log=finding.facts["axes"])
    elif Kind.UNSUITED in found:
        await _ask_range(session)
    elif (finding := found.get(Kind.OUTLIERS)) and finding.rows:
        await _leave_out(session, finding, "left the outliers out")
    elif Kind.LACK_OF_FIT in found:
        await _ask_range(session)
    else:
        await prepare(session, "The verdict asks for none of these")


async def _leave_out(session: Session, finding: Finding, news: str) -> None:
    lab = session.lab
    await _apply(session, news, exclude=with_rows_added(lab.request.exclude, lab.model().samples, finding.rows))


async def prepare(session: Session, title: str = "Before fitting") -> None:
    now = session.lab.require_data().request
    choices = [Choice(f"Logarithm of {axis}", "on" if axis in now.log else "off", axis) for axis in "xy"]
    choices.append(Choice("Range of x", now.x_range or "all", "range"))
    choices.append(Choice("Leave rows out", now.exclude or "none; D leaves out the sample at the cursor", "rows"))
    choices.append(Choice("Pass through a point", now.through or "none", "through"))
    if session.lab.samples and (groups := session.lab.samples.groups):
        choices.append(Choice(f"A fit for each {groups.column}", "on" if groups.apart else "off", "groups"))
    if not (picked := await session.tasks.ask(Picker(title, choices))):
        return
    if picked.value == "range":
        await _ask_range(session)
    elif picked.value == "groups":
        await switch_groups(session)
    elif picked.value == "through":
        await ask_point(session)
    elif picked.value == "rows":
        await _ask(session, "Leave rows out", "Such as 3,17,20-25. Empty keeps them all", "exclude")
    else:
        log = "".join(sorted({*now.log} ^ {picked.value}))
        await _apply(session, f"now fitting {LOGARITHMS.get(log, 'x and y themselves')}", log=log)


async def switch_groups(session: Session) -> None:
    lab = session.lab
    if not lab.samples or not lab.samples.groups:
        raise InputError("this data has no column of groups: open its table with O, and press b on one")
    samples = lab.samples.with_groups_apart(not lab.is_split)
    data = Data.of(samples, lab.request.changed(degree=None, ridge=None))
    changed = await session.tasks.compute("Selecting", lambda: Lab.of(data, lab.name, saved=False))
    if session.lab.subject == lab.subject:
        session.edit(changed)
        await tell_verdict(session)


async def ask_point(session: Session) -> None:
    session.lab.require_data()
    await _ask(session, "Pass through", "X,Y, such as 0,0 for the origin. Empty leaves the curve free", "through")


async def _ask_range(session: Session) -> None:
    await _ask(session, "Range of x", "LOW:HIGH, and either can be left out. Empty keeps all", "x_range")


async def _ask(session: Session, title: str, about: str, field: str) -> None:
    def read(text: str) -> str:
        _prepared(session.lab, **{field: text})
        return text

    text = await session.tasks.ask(Question(title, about, read, getattr(session.lab.request, field), append=True))
    if text is not None:
        await _apply(session, f"{title.lower()}: {text or 'none'}", **{field: text})
