"""What the new and changed skills of a library can do that they could not before."""

import os
from collections.abc import Iterator
from hashlib import sha256
from typing import get_args

from skillc import limits, paths
from skillc.checks.abilities import Ability, Kind, found_in, is_script, shortened
from skillc.fs.disk import Disk
from skillc.fs.files import Files
from skillc.libraries.changes import LibraryChange, compare
from skillc.libraries.editing import LibraryEditor
from skillc.lockfile import Pin
from skillc.parallel import parallel_map
from skillc.patches import original_of

_WORTH_TWO_PROCESSES = 200  # skills
_Found = dict[tuple[str, str, str], Ability]  # by what makes it the same in another commit


def reviewed(editor: LibraryEditor, old: Pin | None, new: Pin) -> LibraryChange:
    """`new` is staged. Without the old copy, as in a fresh clone, all that it can do is new."""
    change, stage = compare(old, new), Disk(editor.stage)
    skills = [skill for skill in change.skills if skill.change != "removed"]
    is_comparable = any(skill.change == "changed" for skill in skills)
    before = old if old and is_comparable and editor.is_intact(old) else None

    def news(name: str) -> list[Ability]:
        had = _abilities(editor.files, before, name) if before and name in before.skills else {}
        found = [one for key, one in _abilities(stage, new, name).items() if key not in had]
        return sorted(found, key=lambda one: get_args(Kind).index(one.kind))

    names = [skill.name for skill in skills]
    found = parallel_map(
        lambda batch: list(map(news, batch)), names, _WORTH_TWO_PROCESSES, list[Ability]
    )
    for skill, abilities in zip(skills, found, strict=True):
        skill.can = abilities
    return change


def _abilities(files: Files, pin: Pin, name: str) -> _Found:
    skill, found = pin.skills[name], _Found()
    for inner in files_in(files.full(pin.folder), skill.covered):
        path = paths.base(inner) if inner == skill.source else paths.relative(inner, skill.source)
        path = paths.readable(path)
        with open(files.full(original_of(files, pin, inner)), "rb") as file:
            data = file.read(limits.SOURCE_BYTES + 1)
        for key, one in abilities_in(path, inner, data, inner in skill.executable).items():
            found.setdefault(key, one)
    return found


def abilities_in(path: str, inner: str, data: bytes, is_executable: bool) -> _Found:
    """Of one file. `path` is from its skill's folder, and `inner` from the library's top."""
    found = _Found()
    is_whole = len(data) <= limits.SOURCE_BYTES
    if is_script(inner, data, is_executable):
        found["script", path, sha256(data).hexdigest()] = Ability("script", path, 0, path)
    if b"\0" in data[:1024] and not inner.lower().endswith(".md"):
        return found
    if not is_whole:
        detail = f"only its first {limits.SOURCE_BYTES >> 20} MB were read"
        found["hidden", path, ""] = Ability("hidden", path, 0, detail)
    text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    line, counted = 1, 0
    for kind, at, detail in sorted(found_in(inner, text), key=lambda one: one[1]):
        line, counted = line + text.count("\n", counted, at), at
        key = (kind, "" if kind == "host" else path, detail)
        found.setdefault(key, Ability(kind, path, line, shortened(detail)))
    return found


def files_in(top: str, covered: tuple[str, ...]) -> Iterator[str]:
    """No link is followed: what one leads to is covered too."""
    for path in covered:
        full = os.path.join(top, path)
        if os.path.islink(full):
            continue
        if os.path.isdir(full):
            yield from files_in(top, tuple(paths.join(path, n) for n in sorted(os.listdir(full))))
        elif os.path.isfile(full):
            yield path
