"""A repository's own folder: without its credentials for a sandbox, or as a copy to throw away."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from skillc import credentials, git, lazy, paths
from skillc.diagnostics import SkillcError
from skillc.running import tree
from skillc.sandbox.programs import find_program, is_inside, search_path

_STORES = ("objects", "lfs", "refs", "rr-cache")  # large, and without settings
# Any other setting may hold a token: a header, a helper, an alias, or some tool's own key.
_SHOWN_SETTING = lazy.pattern(
    r"core\.(?!sshcommand|askpass|gitproxy).*|user\.(?:name|email)"
    r"|remote\..*\.(?:url|pushurl|fetch|push|tagopt|mirror|promisor|partialclonefilter)"
    r"|(?:author|blame|branch|color|commit|committer|diff|extensions|feature|filter|gitflow|grep"
    r"|i18n|index|init|log|mailmap|merge|pretty|pull|push|sparse|status|submodule|tag|versionsort)"
    r"\..*|lfs\.repositoryformatversion"
)
_INCLUDE = lazy.pattern(r"include(?:if\..*)?\.path")
_URL = lazy.pattern(r"[A-Za-z][\w+.-]{0,20}://\S+")


def listed_by_git(root: str, folder: str, *arguments: str) -> list[str]:
    """The items that git prints, or none if it fails. A `git` in the project is never run."""
    program = find_program("git", search_path())
    if program and not is_inside(os.path.realpath(program), root):
        with suppress(SkillcError):
            return git.names(git.output(folder, *arguments))
    return []


def masked_files(root: str, repositories: list[str]) -> tuple[dict[str, bytes], set[str]]:
    """What to show for each file that may hold a credential, and what git's config includes."""
    named = {tree.git_folder(os.path.join(root, folder, ".git")) for folder in repositories}
    tops = {*tree.worktree_data(root), *(top for top in named if is_inside(top, root))}
    shown: dict[str, bytes] = {}
    included: set[str] = set()
    for full in set(chain(*map(_files, tops))):
        name = os.path.basename(full)
        if credentials.is_credential_name(name) or not os.path.isfile(full):
            shown[full] = b""
        elif "config" in name and "/logs/refs/" not in full:
            shown[full] = _shown_settings(root, full, included)
        elif name in ("HEAD", "FETCH_HEAD") or "/logs/refs/" in full:
            # The log of `git pull URL` has the URL as it was typed.
            with suppress(OSError), open(full, "rb") as file:
                text = paths.decoded(file.read())
                if (clean := _without_logins(text)) != text:
                    shown[full] = paths.encoded(clean)
    for full in included:
        if os.path.isfile(full) and is_inside(full, *tops):
            shown.setdefault(full, b"")
    return shown, included


def _files(top: str) -> Iterator[str]:
    for folder, folders, names in os.walk(top):
        if "HEAD" in names and "objects" in folders:
            folders[:] = [name for name in folders if name not in _STORES]
        for name in names:
            full = os.path.join(folder, name)
            if not os.path.islink(full):
                yield full


def _shown_settings(root: str, full: str, included: set[str]) -> bytes:
    """A config file with only its harmless settings. The files it includes go to `included`."""
    lines = []
    for setting in listed_by_git(root, "/", "config", "--file", full, "--null", "--list"):
        key, has_value, value = setting.partition("\n")
        if _INCLUDE.fullmatch(key):
            included.add(os.path.realpath(os.path.join(os.path.dirname(full), value)))
        if _SHOWN_SETTING.fullmatch(key):
            section, _, rest = key.partition(".")
            subsection, _, name = rest.rpartition(".")
            header = f"{section} {_quoted(_without_logins(subsection))}" if subsection else section
            assignment = f" = {_quoted(_without_logins(value))}" if has_value else ""
            lines.append(f"[{header}]\n\t{name}{assignment}\n")
    return paths.encoded("".join(lines))


def _quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'


def _without_logins(text: str) -> str:
    return _URL.sub(_without_login, text) if "://" in text else text


def _without_login(url: re.Match[str]) -> str:
    if not re.search(r"[@?#]", url[0]):
        return url[0]
    from skillc.lockfile import without_credentials

    return without_credentials(url[0])


def copy_to_discard(source: str, target: str) -> None:
    """Copy a `.git` without its objects, which the copy reads from the original as alternates."""
    borrowed: list[str] = []

    def stores(folder: str, names: list[str]) -> list[str]:
        if "refs" not in names or "HEAD" not in names:
            return []
        found = [name for name in names if name in ("objects", "lfs")]
        borrowed.extend(os.path.relpath(os.path.join(folder, name), source) for name in found)
        return found

    shutil.copytree(source, target, symlinks=True, ignore=stores, copy_function=_copy_file)
    for store in borrowed:
        if os.path.basename(store) == "objects":
            os.makedirs(os.path.join(target, store, "info"))
            with open(os.path.join(target, store, "info", "alternates"), "wb") as file:
                file.write(paths.encoded(os.path.join(source, store)) + b"\n")
        else:
            with suppress(OSError):  # on Windows, links take a privilege
                os.symlink(os.path.join(source, store), os.path.join(target, store), True)


def _copy_file(source: str, target: str) -> None:
    if os.path.isfile(source):  # not the socket of a file monitor
        shutil.copy2(source, target)
