"""The one transaction of an eject, and the copies that outlive skillc's own folder."""

import os
import shutil
import tempfile
import time

from skillc.filenames import STATE_FOLDER
from skillc.fs.files import Files
from skillc.fs.state import State, remove_tree
from skillc.fs.transaction import Change, Transaction


def commit_with_copies(files: Files, changes: list[Change]) -> str:
    """Under the project's lock. Returns the folder that has each old file, at its own path."""
    state = State(files.root)
    copies = _new_folder(files)
    try:
        for change in changes:
            original = files.full(change.path)
            if os.path.lexists(original):
                copy = f"{copies}/{change.path}"
                os.makedirs(os.path.dirname(copy), exist_ok=True)
                shutil.copy2(original, copy, follow_symlinks=False)
        removed = [change.path for change in changes if change.action == "remove"]
        with state:
            Transaction(state).commit(changes, emptied=removed)
    except Exception:
        remove_tree(copies)
        raise
    # The transaction's journal lies in this folder, so it can only go afterwards.
    remove_tree(os.path.join(state.folder, "cache"))
    shutil.move(state.folder, os.path.join(copies, STATE_FOLDER))
    return copies


def _new_folder(files: Files) -> str:
    """In the git directory, nothing is committed or cleaned away. Only its owner may enter."""
    parent = None
    if repository := files.repositories.around(""):
        printed = os.fsdecode(repository.run("rev-parse", "--git-common-dir")).removesuffix("\n")
        parent = os.path.normpath(os.path.join(files.full(repository.top), printed))
    return tempfile.mkdtemp(prefix=time.strftime("skillc-eject-%Y%m%d-%H%M%S-"), dir=parent)
