"""The lints and the tools' views of a large library, which follow its overview."""

from msgspec import Raw

from skillc.ui.analyst import analysis_by_another_process
from skillc.ui.calls import Nothing, call
from skillc.ui.session import Session


def _answers(session: Session) -> list[bytes]:
    """Holds the answer, once there is one, until the project changes."""
    return []


@call("analysis")
def analysis(session: Session, request: Nothing) -> Raw:
    """A change meanwhile starts it again, rather than have the page wait for two."""
    while not (answers := session.derived(_answers)):
        if answer := _analysed(session):
            answers.append(answer)
    return Raw(answers[0])


def _analysed(session: Session) -> bytes | None:
    root, folder, revision = session.root, session.folder, session.revision
    session.turn.release()  # searches and previews go on meanwhile
    try:
        return analysis_by_another_process(
            root, folder, session.for_user, lambda: session.revision != revision
        )
    finally:
        session.turn.acquire()
