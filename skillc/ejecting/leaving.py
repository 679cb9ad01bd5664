"""The one transaction of an eject, and the copies that outlive skillc's own folder."""

import os
import shutil
import tempfile
import time
from functools import partial

from skillc.filenames import STATE_FOLDER
from skillc.fs.files import Files
from skillc.fs.state import State, remove_tree
from skillc.fs.transaction import Change, Transaction
from skillc.parallel import MANY_FILES, parallel_map


def commit_with_copies(files: Files, changes: list[Change]) -> str:
    """Under the project's lock. Returns the folder that has each old file, at its own path."""
    state = State(files.root)
    copies = _new_folder(files)
    try:
        parallel_map(partial(_copy, files, copies), [one.path for one in changes], MANY_FILES)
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


def _copy(files: Files, copies: str, changed: list[str]) -> list[str]:
    """Returns those that were there."""
    present = [path for path in changed if os.path.lexists(files.full(path))]
    for path in present:
        copy = f"{copies}/{path}"
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        remove_tree(copy)  # a second process may have died at it
        shutil.copy2(files.full(path), copy, follow_symlinks=False)
    return present


def _new_folder(files: Files) -> str:
    """In the git directory, nothing is committed or cleaned away. Only its owner may enter."""
    parent = None
    if repository := files.repositories.around(""):
        printed = os.fsdecode(repository.run("rev-parse", "--git-common-dir")).removesuffix("\n")
        parent = os.path.normpath(os.path.join(files.full(repository.top), printed))
    return tempfile.mkdtemp(prefix=time.strftime("skillc-eject-%Y%m%d-%H%M%S-"), dir=parent)
