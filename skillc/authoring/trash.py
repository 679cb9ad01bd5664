"""Carrying out a deletion, and taking it back. The caller holds the project's lock.

Beside the copies in the backups lies a receipt, so an undo outlives the process.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import msgspec

from skillc import paths
from skillc.authoring.deleting import Deletion
from skillc.diagnostics import SkillcError, Span, error
from skillc.engine.workspace import Workspace
from skillc.filenames import STATE_FOLDER
from skillc.fs.digests import content_digest
from skillc.fs.disk import Disk
from skillc.fs.overlay import Overlay
from skillc.fs.state import State
from skillc.fs.transaction import Change, Prepared, Transaction, replacement
from skillc.names import is_git_folder

_BACKUPS = f"{STATE_FOLDER}/backups"
_RECEIPT = ".deleted.json"


class Receipt(msgspec.Struct):
    backup: str  # the name of its folder among the backups
    name: str
    package: str
    removed: list[str]
    edited: dict[str, str]  # each file's digest after the deletion
    checkout: int  # a receipt that came with a clone must not choose what is written


def _checkout(root: str) -> int:
    return os.stat(os.path.join(root, _BACKUPS)).st_ino


def delete(deletion: Deletion) -> Receipt:
    root, written = deletion.files.root, deletion.edits.written
    changes = deletion.edits.changes()
    for path in deletion.removed:
        changes.append(msgspec.structs.replace(replacement(root, path, None), is_recursive=True))
    with State(root) as state:
        copies = state.back_up([*deletion.removed, *written])
        backup = paths.relative(copies[0], _BACKUPS).partition("/")[0]
        edited = {path: content_digest(data) for path, data in written.items()}
        package, checkout = deletion.owner.folder, _checkout(root)
        receipt = Receipt(backup, deletion.name, package, deletion.removed, edited, checkout)
        changes.append(Change("write", _receipt_path(backup), msgspec.json.encode(receipt)))
        Transaction(state).commit(changes)
    return receipt


def _receipt_path(backup: str) -> str:
    return f"{_BACKUPS}/{backup}/{_RECEIPT}"


def receipts(root: str) -> list[Receipt]:
    """Of the deletions that were not taken back, the latest first."""
    found = []
    files = Path(root, _BACKUPS).glob(f"*/{_RECEIPT}")
    for file in sorted(files, key=lambda one: one.lstat().st_mtime_ns, reverse=True):
        with suppress(OSError, msgspec.DecodeError):
            receipt = msgspec.json.decode(file.read_bytes(), type=Receipt)
            if (receipt.backup, receipt.checkout) == (file.parent.name, _checkout(root)):
                found.append(receipt)
    return found


def restore(root: str, backup: str) -> Receipt:
    receipt = next((one for one in receipts(root) if one.backup == backup), None)
    if not receipt:
        message = "that deletion was undone already, or its copy is gone"
        raise SkillcError(error("cannot-restore", message))
    _check_nothing_newer(root, receipt)
    changes = [replacement(root, _receipt_path(backup), None)]
    with State(root) as state:
        for path in (*receipt.removed, *receipt.edited):
            copy, staged = os.path.join(root, _BACKUPS, backup, path), state.scratch()
            if os.path.isdir(copy) and not os.path.islink(copy):
                shutil.copytree(copy, staged, symlinks=True)
            else:
                shutil.copy2(copy, staged, follow_symlinks=False)
            expected = replacement(root, path, None).expected if path in receipt.edited else None
            changes.append(Change("write", path, Prepared(staged), expected))
        Transaction(state).commit(changes)
    return receipt


def _check_nothing_newer(root: str, receipt: Receipt) -> None:
    def refusal(path: str, reason: str) -> SkillcError:
        message = f"`{receipt.name}` cannot be restored: {path} {reason}"
        advice = f"take what you need from {_BACKUPS}/{receipt.backup}/"
        return SkillcError(error("cannot-restore", message, Span(path), advice))

    files = Disk(root)
    overlay = Overlay(files)
    for path in (*receipt.removed, *receipt.edited):
        if paths.is_outside(paths.normal("", path)) or any(map(is_git_folder, path.split("/"))):
            raise refusal(path, "is no place for a source")
        if path in receipt.removed and os.path.lexists(files.full(path)):
            raise refusal(path, "is there again")
        overlay.write(path, b"")
    overlay.check_paths()
    for path, digest in receipt.edited.items():
        if files.probe(path).kind != "file" or content_digest(files.read_bytes(path)) != digest:
            raise refusal(path, "has changed since")
    compilation = Workspace(root).compile()
    scope = compilation.scope_at(receipt.package)
    if scope.folder == receipt.package and (other := scope.own.skills.get(receipt.name)):
        source = compilation.scan.sources.get(other.origin.path)
        if not (source and source.boundary):
            raise refusal(other.origin.path, "has that name now")
