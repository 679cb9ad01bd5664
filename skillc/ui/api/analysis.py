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
    answers, folder = session.derived(_answers), session.folder
    if not answers:
        session.turn.release()  # searches and previews go on meanwhile
        try:
            answers.append(analysis_by_another_process(session.root, folder, session.for_user))
        finally:
            session.turn.acquire()
    return Raw(answers[0])
