"""What the header tells in place of the data's name, the most urgent first."""

from __future__ import annotations

from polyselect.app.session import Session
from polyselect.present.text.spans import Line, said, with_keys


def news_of(session: Session) -> Line:
    link = session.classroom
    if session.unsaved_problem:
        return said("NOT SAVED", "error")
    if link is None or not link.notice.open:
        return []
    if link.problem:
        return said("NOT SHARED", "error")
    if link.has_offer:
        return with_keys("`@` new scene", "warning")
    if link.presence.help_since:
        return said("! hand up", "warning")
    return [] if session.lab.name and not session.borrowed else [("@ ", "key"), (link.notice.name, "text")]
