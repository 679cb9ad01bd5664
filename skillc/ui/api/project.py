"""The project as a whole."""

from skillc.reporting.page import render_page
from skillc.reporting.page_data import page_data
from skillc.ui.calls import Nothing, call
from skillc.ui.session import Session


def live_page(session: Session) -> bytes:
    with session.turn:
        return render_page(*page_data(session.scope()))


@call("overview")
def overview(session: Session, request: Nothing) -> object:
    return page_data(session.scope())[0]
