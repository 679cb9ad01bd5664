"""Bringing the copies of the record up to date, once a plan has been carried out."""

import os

from skillc import paths
from skillc.engine.apply.plan import Plan
from skillc.engine.cache.snapshot import seal
from skillc.engine.project.record import (
    BLOCK,
    CLAIMS,
    JOURNAL,
    LOCAL_RECORD,
    SHARED_RECORDS,
    Line,
    Records,
    header,
    parsed,
)
from skillc.fs.disk import Files
from skillc.fs.merge_markers import has_merge_conflict
from skillc.fs.state import State, prune, remove_tree

_MERGE_RULES = b"owned merge=union linguist-generated\n"


def write_records(plan: Plan, files: Files, state: State, records: Records) -> None:
    body = plan.record()
    if records.travels:
        _write_shared(plan, body, files, state, records)
    if records.local.text != (text := header(seal(state.folder)) + body):
        state.replace(os.path.join(state.folder, LOCAL_RECORD), text.encode())
    if records.claims.text:
        # A stash may yet bring back the sources of those that have lapsed.
        state.write_lines(CLAIMS, [one for one in records.lapsed_claims if one in records.vouched])
    remove_tree(os.path.join(state.folder, JOURNAL))


def _write_shared(plan: Plan, body: str, files: Files, state: State, records: Records) -> None:
    old, text = records.shared_path, header() + body
    new = _place_for(body, files, old) if body else ""
    if new:
        if not os.path.lexists(rules := files.full(_merge_rules(new))):
            state.replace(rules, _MERGE_RULES)
        is_current = records.shared.text == text or _says_the_same(plan, body, files, records)
        if new != old or not is_current:
            state.replace(files.full(new), text.encode())
        records.shared_path = new
    if records.shared.text and new != old:
        for path in (_merge_rules(old), old):
            remove_tree(files.full(path))
        prune(files, [old], "")


def _merge_rules(record: str) -> str:
    return f"{paths.parent(record)}/.gitattributes"


def _place_for(body: str, files: Files, present: str) -> str:
    """The record must reach every clone that an output reaches."""
    usual, other = SHARED_RECORDS
    if present == other or not files.repositories.ignored([usual]):
        return present
    # A block carries its own proof. Of the files in one place, any stands for all.
    samples = {tuple(path.split("/")[:2]): path for kind, path, _ in parsed(body) if kind != BLOCK}
    ignored = files.repositories.ignored([other, *samples.values()])
    return usual if other in ignored or ignored.keys() >= set(samples.values()) else other


def _says_the_same(plan: Plan, body: str, files: Files, records: Records) -> bool:
    """A merge or a formatter moves lines and digests. Git's history accounts for those files,
    so the committed record is left as it is until a build really changes one."""
    repository = files.repositories.around("")
    if not repository or not records.shared.text:
        return False
    changed = {change.path for change in plan.changes}

    def essence(lines: list[Line]) -> set[Line]:
        return {(kind * (path in changed), path, source) for kind, path, source in lines}

    if not set(plan.intended) <= set(lines := parsed(records.shared.text)):
        return False
    if essence(lines) != essence(parsed(body)) or has_merge_conflict(records.shared.text.encode()):
        return False
    return repository.tracks(records.shared_path)
