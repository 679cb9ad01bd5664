"""What `git:` may name, and where git is sent for it."""

import os
import re

from skillc import paths
from skillc.config import LibrarySource
from skillc.diagnostics import SkillcError, error
from skillc.lockfile import library_key, without_credentials
from skillc.names import NAME_LIMIT, is_reserved_on_windows, slug
from skillc.text import is_printable

_GITHUB = re.compile(r"[A-Za-z0-9][\w-]*/(?!\.\.?$)[\w.-]+")
_REMOTE = re.compile(r"[^/\\]{2,}:")  # one letter is a drive
# These hand the address to a program, or to a file descriptor.
_HELPER = re.compile(r"[^/\[]*::|(?:ext|fd):", re.IGNORECASE)
_LIKE_AN_OPTION = re.compile(r"(?:[\w+.-]+://)?(?:[^/@]*@)?\[?-")
_REF = re.compile(r"(?![-+])[^\x00-\x20\x7f~^:?*\[\\]*")
_GITLAB_PAGE = re.compile(r"(https?://[^?#]+?)/-/(tree|blob)/([^?#]+).*")  # its groups nest
_PAGE = re.compile(r"(https?://[^/]+/[^/]+/[^/]+)/(tree|blob|src/(?:branch|tag|commit))/([^?#]+).*")


def browser_page(url: str) -> re.Match[str] | None:
    """The groups are the repository, the kind of page, and the ref with the path."""
    if url.endswith(".git"):
        return None
    return _GITLAB_PAGE.fullmatch(url) or _PAGE.fullmatch(url)


def check(library: LibrarySource) -> None:
    url = library.git
    shown, path, _ = library_key(library)
    if not url.strip() or not is_printable(f"{url}{library.ref}{path}"):
        problem = "a library needs an address, and it, its ref and its path must be printable"
    elif _HELPER.match(url):
        problem = f"the transport `{url.partition(':')[0]}::` would run a program"
    elif _LIKE_AN_OPTION.match(url):
        problem = f"{shown} would be read as an option, not as an address"
    elif not _REF.fullmatch(library.ref):
        problem = f"`{library.ref}` is not the name of a branch, tag or commit"
    elif paths.is_outside(path):
        problem = f"the path `{library.path}` leads out of the repository"
    else:
        return _check_new_names(library.renames)
    advice = "give a git URL, `owner/repo` or a folder; then a plain ref, and a path inside it"
    raise SkillcError(error("bad-library", problem, None, advice))


def _check_new_names(renames: dict[str, str]) -> None:
    for old, new in renames.items():
        if not new or new != slug(new) or is_reserved_on_windows(new):
            message = f"`{new}` is no valid name for `{old}`"
            advice = f"a name has up to {NAME_LIMIT} lowercase letters, digits and single hyphens"
            raise SkillcError(error("bad-name", message, None, advice))
        if list(renames.values()).count(new) > 1:
            message = f"`as` gives the name `{new}` to two skills"
            raise SkillcError(error("duplicate-name", message, None, "choose another for one"))


def is_folder(url: str) -> bool:
    return not (_REMOTE.match(url) or _GITHUB.fullmatch(url))


def as_configured(typed: str, directory: str, root: str) -> str:
    """Rewrites a folder that is relative to `directory` as relative to the project's root."""
    full = os.path.join(os.path.realpath(directory), typed)
    is_here = any(os.path.lexists(os.path.join(full, sign)) for sign in (".git", "HEAD"))
    if not typed or os.path.isabs(typed) or typed[0] in "~-" or not (is_here or is_folder(typed)):
        return typed
    relative = os.path.relpath(full, root).replace(os.sep, "/")
    return relative if paths.is_outside(relative) or relative == "." else f"./{relative}"


def located(url: str, root: str) -> str:
    if _GITHUB.fullmatch(url):
        return f"https://github.com/{url.removesuffix('.git')}.git"
    if is_folder(url):
        return os.path.normpath(os.path.join(root, os.path.expanduser(url)))
    return url


def beside(origin: str, relative: str) -> str:
    """As git finds a submodule: `../skills` from `host:team/app.git` is `host:team/skills`."""
    found = re.fullmatch(r"([\w+.-]+://[^/]*|[^/\\]{2,}:|)(.*)", origin, re.DOTALL)
    assert found
    folder = found[2].replace("\\", "/").rstrip("/").removesuffix("/.git")
    return found[1] + paths.normal(folder, relative)


def is_same(one: str, other: str, root: str) -> bool:
    return _canonical(one, root) == _canonical(other, root)


def _canonical(url: str, root: str) -> str:
    return re.sub(r"/*(?:\.git)?/*$", "", located(without_credentials(url), root))
