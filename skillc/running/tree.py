"""Looking at a tree of files. No link is ever followed."""

import os
import stat
from collections.abc import Container, Iterator
from contextlib import suppress
from hashlib import file_digest
from shutil import copyfile

from skillc import paths
from skillc.filenames import STATE_FOLDER
from skillc.fs.stat_keys import key_of, status_at
from skillc.names import folded

FOLDER_KEY = 0  # what is in a folder has keys of its own
MISSING, FOLDER, SPECIAL = "", "folder", "special"
_GUARDED = frozenset((".git", STATE_FOLDER))
_POINTER_BYTES = 4096


def is_guarded(path: str) -> bool:
    return not _GUARDED.isdisjoint(folded(path).split("/"))


def key(status: os.stat_result) -> int:
    return FOLDER_KEY if stat.S_ISDIR(status.st_mode) else key_of(status)


def walk(top: str, closed: Container[str] = ()) -> Iterator[tuple[str, os.stat_result]]:
    """Parents first. `.git`, `.skillc` and the closed paths are given, but not entered."""
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        with suppress(FileNotFoundError, PermissionError), os.scandir(f"{top}/{folder}") as entries:
            for entry in entries:
                path = folder + entry.name
                try:
                    status = status_at(entry.path)  # on Windows, `entry.stat` lacks the inode
                except FileNotFoundError:
                    continue
                yield path, status
                if stat.S_ISDIR(status.st_mode) and not (path in closed or is_guarded(entry.name)):
                    waiting.append(f"{path}/")


class Tree:
    """A folder's files, by relative path. A path that leads through a link counts as missing."""

    def __init__(self, top: str) -> None:
        self.top = top

    def full(self, path: str) -> str:
        return os.path.join(self.top, *path.split("/"))

    def reaches(self, path: str) -> bool:
        parent = os.path.dirname(self.full(path))
        return os.path.isdir(parent) and os.path.realpath(parent) == parent

    def key(self, path: str) -> int | None:
        with suppress(FileNotFoundError):
            return key(status_at(self.full(path))) if self.reaches(path) else None
        return None

    def describe(self, path: str) -> str:
        return describe(self.full(path)) if self.reaches(path) else MISSING


def describe(full: str) -> str:
    """A path's kind, mode and content in one string, to compare with another's."""
    try:
        mode = os.lstat(full).st_mode
    except FileNotFoundError:
        return MISSING
    if stat.S_ISLNK(mode):
        return f"link {os.readlink(full)}"
    if not stat.S_ISREG(mode):
        return FOLDER if stat.S_ISDIR(mode) else SPECIAL
    with open(full, "rb") as file:
        return f"file {mode & 0o777:o} {file_digest(file, 'sha256').hexdigest()}"


def action_between(before: str, after: str) -> str:
    """For two states of a path, as `describe` gives them."""
    if after == MISSING:
        return "remove"
    return "add" if before == MISSING else "change"


def are_only_folders(before: str, after: str) -> bool:
    """Whether each state is a folder, or nothing."""
    return {before, after} <= {FOLDER, MISSING}


def copy(source: str, target: str) -> None:
    """A file, a link, or a folder without its contents. Set-user-ID bits and the like are lost."""
    status = os.lstat(source)
    if stat.S_ISDIR(status.st_mode):
        os.mkdir(target, 0o700)
        set_mode(target, status.st_mode | 0o700)
        return
    copyfile(source, target, follow_symlinks=False)
    if not stat.S_ISLNK(status.st_mode):
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
        os.chmod(target, status.st_mode & 0o777)


def mode_of(full: str) -> int:
    return os.lstat(full).st_mode & 0o777


def set_mode(folder: str, mode: int) -> None:
    """A set-group-ID bit stays, as the folder got it from its parent."""
    os.chmod(folder, os.lstat(folder).st_mode & 0o7000 | mode & 0o777)


def make_empty(full: str) -> None:
    open(full, "xb").close()


def git_folder(dot_git: str) -> str:
    """Where a `.git` keeps its data, be it a folder, a link, or a file that names one."""
    named = _pointer(dot_git).removeprefix("gitdir: ")
    return os.path.realpath(os.path.join(os.path.dirname(dot_git), named or ".git"))


def worktree_data(root: str) -> list[str]:
    """The repository that a project is a linked worktree of, if it points back at the project."""
    dot_git = os.path.join(root, ".git")
    own = git_folder(dot_git)
    back = _pointer(os.path.join(own, "gitdir"))
    is_ours = back and os.path.normpath(os.path.join(own, back)) == dot_git
    repository, worktrees = os.path.split(os.path.dirname(own))
    is_outside = os.path.commonpath([own, root]) != root
    return [repository] if is_ours and is_outside and worktrees == "worktrees" else []


def _pointer(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        return paths.decoded(file.readline(_POINTER_BYTES).replace(b"\0", b"")).strip()
