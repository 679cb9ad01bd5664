"""The changes that bring the copies of the record up to date with a plan."""

import os

from skillc import paths
from skillc.engine.apply.plan import Plan
from skillc.engine.project.record import (
    BLOCK,
    CLAIMS,
    JOURNAL,
    LOCAL_RECORD,
    SHARED_RECORDS,
    Line,
    Records,
    paragraph,
    parsed,
    with_header,
)
from skillc.filenames import STATE_FOLDER
from skillc.fs.digests import loosely
from skillc.fs.files import Files
from skillc.fs.merge_markers import has_merge_conflict
from skillc.fs.stat_keys import seal
from skillc.fs.state import State
from skillc.fs.transaction import Change, replacement

_MERGE_RULES = "owned merge=union linguist-generated\n"


def record_changes(plan: Plan, files: Files, state: State, records: Records) -> list[Change]:
    body = plan.record()
    common = plan.everyones or plan
    shared = common.shared_record() if common.unshared or plan.everyones else body
    texts = _shared_texts(common, shared, files, records) if records.travels else {}
    folder = STATE_FOLDER if records.travels else state.folder
    if records.local.text != (text := with_header(body, seal(state.folder))):
        texts[f"{folder}/{LOCAL_RECORD}"] = text
    if records.claims.text:
        # A stash may yet bring back the sources of those that have lapsed.
        lapsed = [line for line in records.lapsed_claims if line in records.vouched]
        texts[f"{folder}/{CLAIMS}"] = _sealed(state, lapsed)
    if records.journal.text or plan.intended:
        texts[f"{folder}/{JOURNAL}"] = ""
    changes = [replacement(files.root, path, text.encode() or None) for path, text in texts.items()]
    for change in changes:
        change.mode = None  # nobody edits a record, so it is not worth waiting for the disk
    return [change for change in changes if change.content or change.expected is not None]


def announce(plan: Plan, state: State, records: Records) -> None:
    """If the build dies and its files cannot be taken back, they are still known as skillc's."""
    if plan.intended:
        earlier = [line for line in records.journal.lines if line in records.vouched]
        text = _sealed(state, [*earlier, *plan.intended])
        state.replace(os.path.join(state.folder, JOURNAL), text.encode())


def claim_change(state: State, records: Records, lines: list[Line]) -> Change:
    """Gives the next build a person's files, for as long as their sources exist."""
    earlier = [line for line in records.claims.lines if line in records.vouched]
    text = _sealed(state, [*earlier, *lines])
    return replacement(state.root, f"{STATE_FOLDER}/{CLAIMS}", text.encode())


def _sealed(state: State, lines: list[Line]) -> str:
    return with_header(f"{paragraph(lines)}\n", seal(state.folder)) if lines else ""


def _shared_texts(plan: Plan, body: str, files: Files, records: Records) -> dict[str, str]:
    """By path. An empty text removes its file."""
    old, text = records.shared_path, with_header(body)
    texts = {}
    new = _place_for(body, files, old) if body else ""
    if new and not os.path.lexists(files.full(_merge_rules(new))):
        texts[_merge_rules(new)] = _MERGE_RULES
    if new == old and (records.shared.text == text or _says_the_same(plan, body, files, records)):
        return texts
    if new:
        texts[new] = text
    if records.shared.text and new != old:
        texts |= {_merge_rules(old): "", old: ""}
    return texts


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
        """Without the digests of the files that this build leaves alone."""
        return {(digest if path in changed else "", path, source) for digest, path, source in lines}

    shared = records.shared
    # The usual edit shows at once, with no parsing.
    if any(
        f"{loosely(digest)}\t{path}\t" not in shared.text and path not in plan.unshared
        for path, digest in plan.digests.items()
    ):
        return False
    if essence(shared.lines) != essence(parsed(body)) or has_merge_conflict(shared.text.encode()):
        return False
    return repository.tracks(records.shared_path)
