"""The build, as its stages. Each is a function from the values before it to new ones."""

import os
from collections.abc import Callable
from copy import copy

from skillc.engine.apply import History, apply, plan_build, plan_clean
from skillc.engine.cache.memo import Memo, Saved
from skillc.engine.compile import (
    Compilation,
    assemble,
    check,
    equip,
    place,
    render,
    resolve,
    supply,
)
from skillc.engine.outcome import Outcome
from skillc.engine.project import Project, Records, user
from skillc.engine.project.record import CLAIMS, LOCAL_RECORD
from skillc.engine.request import Request
from skillc.engine.scan import scan
from skillc.filenames import PERSONAL_FILE
from skillc.fs.files import Files
from skillc.fs.state import State


def compile_project(
    files: Files, request: Request, records: Records, memo: Memo | None = None
) -> Compilation:
    """Errors in skills end up in its diagnostics. Those that leave nothing to go on are raised."""
    memo = memo or Memo(files.log, Saved(), set())
    project = Project(files, request.personal, request.as_it_lies)
    sources = scan(project, request, records, memo)
    resolved = resolve(project, sources, request, records, memo)
    placed = place(resolved, records, memo)
    rendered = assemble(render(placed, memo), memo)
    instructions = supply(rendered, memo)
    equipment = equip(rendered)
    findings = check(rendered, memo)
    return Compilation(rendered, instructions, equipment, findings, records, memo)


def build(
    files: Files,
    request: Request,
    records: Records,
    memo: Memo,
    known_right: Callable[[Compilation], dict[str, int]],
) -> Outcome:
    outcome = Outcome(files, request, records)
    with outcome.catching(), history_of(files, records) as history:
        state = state_of(records)
        outcome.compilation = compilation = compile_project(files, request, records, memo)
        outcome.told = compilation
        if personal := _personal(compilation):
            from skillc.engine.apply.personal import Blend

            blend = Blend(compilation, personal)
            outcome.told, plan = blend.told, blend.plan(history, known_right(compilation))
        else:
            plan = plan_build(compilation, history, known_right(compilation))
        outcome.plan = plan
        if outcome.accept() and request.writes:
            with state:
                outcome.committed = apply(plan, files, records, request, state, outcome.told.advise)
    return outcome


def _personal(shared: Compilation) -> Compilation | None:
    """The project with one person's choices, if there are any."""
    files, request = shared.files, copy(shared.request)
    if not files.probe(PERSONAL_FILE).kind or request.personal:
        return None
    if request.check and files.repositories.tracks(PERSONAL_FILE):
        return None  # it came with the clone, and must not decide a check
    request.personal = True
    memo = Memo(files.log, shared.memo.saved, set())
    return compile_project(files, request, shared.records, memo)


def clean(files: Files, request: Request, records: Records) -> Outcome:
    outcome = Outcome(files, request, records)
    with outcome.catching(), history_of(files, records) as history:
        state = state_of(records)
        outcome.plan = plan = plan_clean(Project(files), records, request, history)
        has_traces = plan.changes or records.by_path or os.path.isdir(state.folder)
        if outcome.accept() and request.writes and has_traces:
            with state:
                outcome.committed = apply(plan, files, records, request, state)
            if not plan.record():
                state.clear("cache", LOCAL_RECORD, CLAIMS, user.ROOT_NOTE)
    return outcome


def history_of(files: Files, records: Records) -> History:
    return History(files, records, compile_project)


def state_of(records: Records) -> State:
    return State(records.root, None if records.travels else records.state)
