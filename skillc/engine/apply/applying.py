"""The apply stage: a plan and its record, as one transaction."""

from collections.abc import Callable

from skillc.engine.apply.plan import Plan
from skillc.engine.apply.recording import announce, record_changes
from skillc.engine.project import Records, user
from skillc.engine.request import Request
from skillc.formatting import may_be_formatted
from skillc.fs.files import Files
from skillc.fs.state import State
from skillc.fs.text_store import TextStore
from skillc.fs.transaction import Change, Committed, Transaction


def apply(
    plan: Plan,
    files: Files,
    records: Records,
    request: Request,
    state: State,
    meanwhile: Callable[[], None] | None = None,
) -> Committed:
    store = TextStore(state.folder)

    def on_staged(batch: list[tuple[Change, bytes]]) -> None:
        texts = []
        for change, data in batch:
            request.progress("writing")
            if data and change.path in plan.digests and may_be_formatted(change.path):
                texts.append((plan.digests[change.path], data))
        store.add(texts)

    store.add(plan.accepted)
    announce(plan, state, records)
    recording = record_changes(plan, files, state, records)
    emptied = [*plan.dropped, *(one.path for one in recording if one.action == "remove")]
    floor = user.home_folder() if request.user else ""
    committed = Transaction(state, on_staged, meanwhile).commit(
        [*plan.changes, *recording], (), emptied, floor
    )
    if request.user and plan.record():
        user.note_label(files.root, state)
    return committed
