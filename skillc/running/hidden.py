"""What a sandbox keeps back from a process that may read the project."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from skillc import credentials, lazy, paths
from skillc.engine.root import STATE_FOLDER
from skillc.running import git_data, tree
from skillc.sandbox.programs import is_inside

_NOT_SEARCHED = frozenset((".git", STATE_FOLDER, "node_modules", "site-packages"))
_OF_AN_ENVIRONMENT = frozenset(("bin", "include", "lib", "lib64", "share"))
_KEY_ENDINGS = frozenset(
    ("", "pem", "key", "p8", "asc", "gpg", "priv", "pk8", "ovpn", "json", "txt", "bak", "old")
)
_KEY_WORD = lazy.pattern(r"key|secret|cred|priv|account|rsa|ed25519|^id_", re.IGNORECASE)


class Hidden(NamedTuple):
    files: frozenset[str] = frozenset()  # of the project; each is shown as an empty file
    links: frozenset[str] = frozenset()  # that have a credential's name, and lead to nothing shown
    git_files: dict[str, bytes] = {}  # by full path: what is shown in their place


def hidden_in(root: str, scratch: str) -> Hidden:
    files: list[str] = []
    links: list[str] = []
    channels: list[str] = []  # a socket or a pipe leads to a process outside the sandbox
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
                channels.append(folder + entry.name)
    tracked = _tracked(root, {"", *repositories})
    secret = {*channels, *_credentials(root, set(files) - tracked)}
    git_files, included = git_data.stand_ins(root, repositories)
    secret.update(filter(None, (_untracked_file(root, full, tracked) for full in included)))
    blind_links = set()
    for link in links:
        if credentials.is_credential_name(paths.base(link)):
            goal = os.path.realpath(os.path.join(root, link))
            if target := _untracked_file(root, goal, tracked):
                secret.add(target)
            if link not in tracked and (target or not is_inside(goal, root)):
                blind_links.add(link)
    return Hidden(frozenset(secret), frozenset(blind_links), git_files)


def credentials_among(root: str, files: Iterable[str]) -> set[str]:
    """Those that git does not track. A library's files are published, and so no secret."""
    found = set(_credentials(root, (path for path in files if not tree.is_guarded(path))))
    if not found:
        return found
    above = [f"{folder}/" for folder in paths.folders_above(found)]
    repositories = [folder for folder in above if os.path.lexists(f"{root}/{folder}.git")]
    return found - _tracked(root, {"", *repositories})


def _folders(root: str, scratch: str) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
    """Each ends in `/`, but for the root. No file's status is asked for, which keeps it quick."""
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        try:
            entries = list(os.scandir(os.path.join(root, folder)))
        except (FileNotFoundError, PermissionError):
            continue
        yield folder, entries
        for entry in entries:
            if entry.is_dir(follow_symlinks=False) and entry.path != scratch:
                is_installed = entry.name in _OF_AN_ENVIRONMENT and _is_environment(entries)
                if entry.name not in _NOT_SEARCHED and not (folder and is_installed):
                    waiting.append(f"{folder}{entry.name}/")


def _is_environment(entries: list[os.DirEntry[str]]) -> bool:
    return any(entry.name in ("pyvenv.cfg", "conda-meta") for entry in entries)


def _tracked(root: str, folders: Iterable[str]) -> set[str]:
    """Where git cannot say, nothing counts as tracked."""
    found: set[str] = set()
    for folder in folders:
        names = git_data.listed_by_git(root, os.path.join(root, folder), "ls-files", "-z")
        found.update([folder + name for name in names] if folder else names)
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
    """Its path in the project, if it is one."""
    path = os.path.relpath(full, root)
    is_shown = is_inside(full, root) and not paths.is_within(path, STATE_FOLDER)
    return path if is_shown and os.path.isfile(full) and path not in tracked else ""
