"""Changes, as a unified diff."""

import os
from collections.abc import Iterator
from difflib import unified_diff

from skillc import limits
from skillc.fs.transaction import Change, Copy


def as_diff(changes: list[Change], root: str) -> str:
    return "".join(line for change in changes for line in _lines(change, root))


def _lines(change: Change, root: str) -> Iterator[str]:
    path, content = change.path, change.content
    if change.action == "chmod":
        yield f"mode of {path}: {'' if change.executable else 'not '}executable\n"
        return
    if change.summary:
        yield change.summary
        return
    old = b"" if change.expected is None else small_file(os.path.join(root, path))
    new = content if isinstance(content, bytes) else None
    if isinstance(content, Copy):
        new = small_file(content.original)
    elif callable(content):
        new = content()
    yield from file_diff(path, old, new, change.expected is None, change.action == "remove")


def file_diff(
    path: str, old: bytes | None, new: bytes | None, added: bool, removed: bool
) -> Iterator[str]:
    """None stands for a file too large to show."""
    names = ("/dev/null" if added else f"a/{path}", "/dev/null" if removed else f"b/{path}")
    if old is None or new is None or b"\0" in old or b"\0" in new:
        yield f"Binary files {names[0]} and {names[1]} differ\n"
        return
    before, after = (
        [line.decode(errors="replace") for line in data.splitlines(True)] for data in (old, new)
    )
    for line in unified_diff(before, after, *names):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def small_file(path: str) -> bytes | None:
    if os.path.getsize(path) > limits.SOURCE_BYTES:
        return None
    with open(path, "rb") as file:
        return file.read()
