"""bubblewrap's arguments. A sandbox starts empty, and shows only what is mounted in it."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from glob import glob
from tempfile import mkdtemp

from skillc.sandbox.programs import is_inside

SYSTEM_FOLDERS = ("/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/nix/store")
CERTIFICATES = ("/etc/ssl/certs", "/etc/ca-certificates", "/etc/pki/ca-trust", "/etc/pki/tls/certs")
_ISOLATION = ("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent")
_INSTALLATION_SIGNS = ("pyvenv.cfg", "conda-meta", "include/node", "lib/python3*/os.py")
_INSTALLATION_PARTS = ("bin", "lib", "lib64", "libexec", "ssl", "pyvenv.cfg")


def arguments(readable: Iterable[str], options: list[str], folder: str) -> list[str]:
    """For a sandbox without a network. `options` come after the system's mounts, and win."""
    system = read_only(dict.fromkeys([*SYSTEM_FOLDERS, "/etc/ld.so.cache", *readable]))
    devices = ["--proc", "/proc", "--dev", "/dev"]
    return [*_ISOLATION, *system, *devices, *options, "--chdir", folder, "--"]


def read_only(paths: Iterable[str]) -> list[str]:
    mounts = []
    for path in paths:
        mounts += ["--ro-bind-try", path, path]
    return mounts


def file_mounts(contents: dict[str, bytes], scratch: str) -> list[str]:
    """Show these bytes at each path. They are kept in a new folder, which no sandbox can write."""
    folder = mkdtemp(dir=scratch)
    mounts = []
    for number, (path, content) in enumerate(contents.items()):
        with open(f"{folder}/{number}", "wb") as file:
            file.write(content)
        mounts += ["--ro-bind", file.name, path]
    return mounts


def program_mounts(
    programs: Iterable[str], is_shown: Callable[[str], bool], installations: bool
) -> dict[str, list[str]]:
    """By mount point: the programs, the links that lead to them, and what they need to start.

    That is the `lib` folders of each one's prefix or, with `installations`, the Python, Node or
    conda installation that it is part of. It is never a whole prefix, which could be a home folder.
    """
    mounts: dict[str, list[str]] = {}
    waiting = list(programs)
    while waiting:
        path = waiting.pop()
        if path in mounts or not os.path.exists(path):
            continue
        if os.path.islink(path):
            folder = os.path.realpath(os.path.dirname(path))
            target = os.path.normpath(os.path.join(folder, os.readlink(path)))
            mounts[path] = ["--symlink", target, path]
        else:
            target = os.path.realpath(path)
            mounts[path] = read_only([path])
        waiting.append(target)
        if is_shown(path):
            continue
        prefix, folder = os.path.split(os.path.dirname(path))
        parts: Iterable[str] = () if installations else ("lib", "lib64")
        if installations and folder == "bin" and _is_installation(prefix):
            parts = _INSTALLATION_PARTS
            waiting += _interpreters(prefix)
        for part in parts:
            if os.path.exists(full := os.path.join(prefix, part)):
                mounts[full] = read_only([full])
    needed: dict[str, list[str]] = {}
    for path in sorted(mounts):  # a folder comes before what is in it
        if not is_shown(path) and not is_inside(path, *needed):
            needed[path] = mounts[path]
    return needed


def _is_installation(prefix: str) -> bool:
    return any(glob(sign, root_dir=prefix) for sign in _INSTALLATION_SIGNS)


def _interpreters(prefix: str) -> list[str]:
    """A virtual environment that was made with copies has no link to its base Python."""
    found = [f"{prefix}/bin/python", f"{prefix}/bin/node"]
    with suppress(OSError), open(f"{prefix}/pyvenv.cfg", "rb") as file:
        for line in file:
            key, _, value = os.fsdecode(line).partition("=")
            if key.strip() == "home":
                found.append(f"{value.strip()}/python3")
    return found
