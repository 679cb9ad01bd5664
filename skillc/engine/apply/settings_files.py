"""One change for a settings file, with all of skillc's keys and entries in it."""

from collections.abc import Callable
from functools import reduce
from operator import or_

from skillc.backends import entries, settings
from skillc.backends.entries import BRACES, FILE, OwnedEntry
from skillc.edit import Document
from skillc.engine.apply.plan import Planning
from skillc.engine.apply.settings_entries import EntriesEdit
from skillc.engine.apply.settings_keys import WantedKeys, with_keys
from skillc.engine.apply.shared_file import SharedFile
from skillc.engine.compile.outputs import SettingsEntry
from skillc.engine.project.record import RecordedKey
from skillc.fs.decoding import decode_as_is


def plan_settings(
    planning: Planning,
    path: str,
    keys: WantedKeys | None,
    wanted: list[SettingsEntry],
    on_record: list[OwnedEntry],
    is_spared: Callable[[OwnedEntry], bool],
) -> None:
    """Without `keys`, those on record stay as they are."""
    planning.files.probe(path)
    file = SharedFile(planning, path, is_wanted=bool(wanted or (keys and keys.values)))
    text = decode_as_is(file.data, path)
    edit = EntriesEdit(planning, path, text, wanted, on_record)
    recorded = planning.records.keys_in(path)
    made_root = edit.made_root or (BRACES if edit.document.lacks_root() else "")
    if not file.status or any(key.made_file for key in recorded):
        made_root = FILE
    elif keys and any(_brought_braces(key, keys) for key in recorded):
        made_root = BRACES
    if keys:
        text, recorded = with_keys(text, path, keys, recorded, made_root == FILE)
        if recorded and made_root == BRACES and recorded[0].how == str(keys.depth):
            recorded[0] = recorded[0]._replace(how=settings.COMMENTS)
    text = edit.run(text, is_spared)
    lines = edit.lines(made_root)
    planning.plan.lines += [*(key.line(path) for key in recorded), *lines]
    if lines:
        file.private = reduce(or_, (entry.private for entry in wanted), 0)
    if text.encode() != file.data:
        left = entries.without_root(Document(text, path), made_root)
        differing = edit.changed[0] if edit.changed or not keys else keys.setting.key
        new = None if left is None else left.encode()
        change = file.change(new, f"`{differing}` differs", edit.needs_backup)
        if planning.request.diff and (planning.request.user or planning.files.ignored([path])):
            heading = f"{path} may hold secrets, so only skillc's entries are shown:"
            change.summary = "\n".join([heading, *(edit.summary or [change.reason]), ""])
    file.keep_private()


def _brought_braces(key: RecordedKey, keys: WantedKeys) -> bool:
    return key.how in (settings.COMMENTS, str(keys.depth + 1))
