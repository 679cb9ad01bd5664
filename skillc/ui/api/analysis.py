"""What takes seconds in a large library, and so is asked for after the page has opened."""

from skillc.reporting.page_data import linted_findings, tool_views
from skillc.ui.calls import Nothing, call
from skillc.ui.session import Session


def _findings(session: Session) -> object:
    return linted_findings(session.scope())


def _tools(session: Session) -> object:
    return tool_views(session.scope())


@call("findings")
def findings(session: Session, request: Nothing) -> object:
    return session.derived(_findings)


@call("tool_views")
def tools(session: Session, request: Nothing) -> object:
    return session.derived(_tools)
