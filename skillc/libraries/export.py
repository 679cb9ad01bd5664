"""A commit's files, written with exactly the bytes that git stores."""

import os
import re
from hashlib import sha256
from typing import IO, NamedTuple

from skillc import limits, paths
from skillc.diagnostics import over_limit
from skillc.fs.digests import CHUNK
from skillc.fs.state import CREATE
from skillc.libraries.git import RemoteRepository
from skillc.lockfile import UNCOUNTED, Blob, Contents
from skillc.names import folded, is_reserved_on_windows

MOST_FILES = 200_000
MOST_BYTES = 2 * 1024**3
_LISTING_BYTES = 300 * MOST_FILES
_LINK, _EXECUTABLE, _SUBMODULE = "120000", "100755", "160000"
_ENTRY = re.compile(rb"(\d+) \w+ (\w+) +(\d*)-?\t([^\0]*)\0")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


class Export(NamedTuple):
    contents: Contents
    links: dict[str, str]  # and their targets
    absent: dict[str, str]  # what is kept elsewhere than in the repository, and what that is


def export(repository: RemoteRepository, commit: str, folder: str, only: set[str] | None) -> Export:
    """Links are made last, so that nothing is written through one."""
    blobs, links, absent = {}, {}, {}
    entries, wanted = _entries(repository, commit), only or {""}
    os.makedirs(folder)
    with repository.piped("cat-file", "--batch") as (requests, output):
        for mode, name, size, path in entries:
            if wanted.isdisjoint(("", path, *paths.parents(path))):
                continue
            if mode == _SUBMODULE:
                absent[path] = "a submodule"
                continue
            requests.write(name + b"\n")
            requests.flush()
            if output.readline().split() != [name, b"blob", b"%d" % size]:
                raise repository.failed(f"the object of {path} is missing")
            descriptor = None if mode == _LINK else _create(folder, path, mode)
            head, digest = _read(output, size, descriptor)
            blobs[path] = Blob(digest, mode == _EXECUTABLE)
            if mode == _LINK:
                links[path] = paths.decoded(head)
            elif head.startswith(_LFS_POINTER):
                absent[path] = "in Git LFS"
    for path in links:
        os.makedirs(os.path.join(folder, paths.parent(path)), exist_ok=True)
    for path, target in links.items():
        _link(folder, path, target)
    return Export(Contents(blobs), links, absent)


def _entries(repository: RemoteRepository, commit: str) -> list[tuple[str, bytes, int, str]]:
    """The mode, object name, size and path of each file."""
    with repository.piped("ls-tree", "-r", "-l", "-z", "--full-tree", commit) as (_, output):
        listing = output.read(_LISTING_BYTES)
        if len(listing) == _LISTING_BYTES or listing.count(b"\0") > MOST_FILES:
            raise over_limit(f"{repository.shown} has over {MOST_FILES:,} files", None)
    entries = [
        (mode.decode(), name, int(size or 0), paths.decoded(path))
        for mode, name, size, path in _ENTRY.findall(listing)
    ]
    if sum(size for _, _, size, _ in entries) > MOST_BYTES:
        raise over_limit(f"{repository.shown} holds over {MOST_BYTES >> 30} GB", None)
    return [entry for entry in entries if _is_plain(entry[-1])]


def _is_plain(path: str) -> bool:
    """False for paths that git would refuse to check out, such as `..` and `.git`."""
    parts = folded(path).split("/")
    is_odd = not {"", ".", "..", *UNCOUNTED}.isdisjoint(parts)
    return not is_odd and len(parts) <= 2 * limits.NESTING


def _create(folder: str, path: str, mode: str) -> int | None:
    """None if this system cannot hold the name. If a skill has that file, its digest will fail."""
    if os.name == "nt" and ("\\" in path or is_reserved_on_windows(path)):
        return None
    try:
        os.makedirs(os.path.join(folder, paths.parent(path)), exist_ok=True)
        return os.open(os.path.join(folder, path), CREATE, 0o777 if mode == _EXECUTABLE else 0o666)
    except (FileExistsError, NotADirectoryError):
        return None


def _link(folder: str, path: str, target: str) -> None:
    """On Windows a link is a file that holds its target, as in git's own checkouts."""
    if os.name != "nt" and target and "\0" not in target:
        os.symlink(target, os.path.join(folder, path))
    elif (descriptor := _create(folder, path, _LINK)) is not None:
        with open(descriptor, "wb") as file:
            file.write(paths.encoded(target))


def _read(output: IO[bytes], size: int, descriptor: int | None) -> tuple[bytes, str]:
    """Copies one object to the file, if any, and closes it. Returns its first chunk and digest."""
    head, digest = b"", sha256()
    with open(os.devnull if descriptor is None else descriptor, "wb") as file:
        for start in range(0, size, CHUNK):
            chunk = output.read(min(CHUNK, size - start))
            head = head or chunk
            digest.update(chunk)
            file.write(chunk)
    output.read(1)  # the newline after each object
    return head, digest.hexdigest()
