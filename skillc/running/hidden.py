"""What a sandbox keeps back from a process that may read the project."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from skillc import credentials, lazy, paths
from skillc.filenames import STATE_FOLDER
from skillc.running import git_data, tree
from skillc.sandbox.programs import is_inside

_NOT_SEARCHED = frozenset((".git", STATE_FOLDER, "node_modules", "site-packages"))
_ENVIRONMENT_FOLDERS = frozenset(("bin", "include", "lib", "lib64", "share"))
_KEY_ENDINGS = frozenset(
    ("", "pem", "key", "p8", "asc", "gpg", "priv", "pk8", "ovpn", "json", "txt", "bak", "old")
)
_KEY_WORD = lazy.pattern(r"key|secret|cred|priv|account|rsa|ed25519|^id_", re.IGNORECASE)


class HiddenPaths(NamedTuple):
    files: frozenset[str] = frozenset()  # of the project; each is shown as an empty file
    links: frozenset[str] = frozenset()  # that have a credential's name, and lead to nothing shown
    git_files: dict[str, bytes] = {}  # by full path: what is shown in their place


def hidden_in(root: str, scratch: str) -> HiddenPaths:
    files: list[str] = []
    links: list[str] = []
    special: list[str] = []  # a socket or a pipe leads to a process outside the sandbox
    repositories: list[str] = []
    for folder, entries in _folders(root, scratch):
        for entry in entries:
            if entry.name == ".git":
                repositories.append(folder)
            elif entry.is_file(follow_symlinks=False):
                files.append(folder + entry.name)
            elif entry.is_symlink():
                links.append(folder + entry.name)
            elif not entry.is_dir():
                special.append(folder + entry.name)
    tracked = _tracked(root, repositories)
    secret = {*special, *_credentials(root, set(files) - tracked)}
    git_files, included = git_data.masked_files(root, repositories)
    secret.update(filter(None, (_untracked_file(root, full, tracked) for full in included)))
    hidden_links = set()
    for link in links:
        if credentials.is_credential_name(paths.base(link)):
            goal = os.path.realpath(os.path.join(root, link))
            if target := _untracked_file(root, goal, tracked):
                secret.add(target)
            if link not in tracked and (target or not is_inside(goal, root)):
                hidden_links.add(link)
    return HiddenPaths(frozenset(secret), frozenset(hidden_links), git_files)


def credentials_among(root: str, files: Iterable[str]) -> set[str]:
    """The files that hold credentials and that git does not track. A library's are public."""
    found = set(_credentials(root, (path for path in files if not tree.is_guarded(path))))
    if not found:
        return found
    above = [f"{folder}/" for folder in paths.folders_above(found)]
    repositories = [folder for folder in above if os.path.lexists(f"{root}/{folder}.git")]
    return found - _tracked(root, repositories)


def _folders(root: str, scratch: str) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
    """Each folder, as a prefix for paths, with its entries. It is quick, as it calls no `stat`."""
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        try:
            entries = list(os.scandir(os.path.join(root, folder)))
        except (FileNotFoundError, PermissionError):
            continue
        yield folder, entries
        skipped = _NOT_SEARCHED
        if folder and any(entry.name in ("pyvenv.cfg", "conda-meta") for entry in entries):
            skipped |= _ENVIRONMENT_FOLDERS
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            if is_folder and entry.name not in skipped and entry.path != scratch:
                waiting.append(f"{folder}{entry.name}/")


def _tracked(root: str, repositories: list[str]) -> set[str]:
    """By git, at the root and in these folders. Where git cannot say, nothing is tracked."""
    found: set[str] = set()
    for folder in {"", *repositories}:
        names = git_data.listed_by_git(root, os.path.join(root, folder), "ls-files", "-z")
        found.update(folder + name for name in names)
    return found


def _credentials(root: str, files: Iterable[str]) -> Iterator[str]:
    for path in files:
        name = paths.base(path)
        if credentials.is_credential_name(name):
            yield path
        elif _may_be_key(name):
            with suppress(OSError), open(f"{root}/{path}", "rb", buffering=0) as file:
                if credentials.holds_private_key(name, file.read(credentials.HEAD_BYTES)):
                    yield path


def _may_be_key(name: str) -> bool:
    stem, _, ending = name.rpartition(".")
    return not stem or ending.lower() in _KEY_ENDINGS or bool(_KEY_WORD.search(name))


def _untracked_file(root: str, full: str, tracked: set[str]) -> str:
    """The path from the root, if this is a file of the project that git does not track."""
    path = os.path.relpath(full, root)
    is_shown = is_inside(full, root) and not paths.is_within(path, STATE_FOLDER)
    return path if is_shown and os.path.isfile(full) and path not in tracked else ""
