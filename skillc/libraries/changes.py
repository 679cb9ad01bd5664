"""What differs between two pins of a library, as a person should review it."""

from typing import Literal

from msgspec import Struct

from skillc.diagnostics import Diagnostic
from skillc.lockfile import Pin, PinnedSkill

RISK_LEVEL = "risk level"  # with its number, among a skill's permissions


class SkillChange(Struct):
    name: str
    change: Literal["added", "changed", "removed"]
    old_version: str
    version: str
    new_permissions: list[str]
    required_by: list[str]  # empty if it is asked for


class LibraryChange(Struct):
    git: str
    ref: str
    path: str
    old_commit: str  # empty: the library is new
    commit: str  # empty: it is gone
    skills: list[SkillChange]
    changed: bool  # in the lock
    restored: bool = False


class LibraryOutcome(Struct):
    libraries: list[LibraryChange]
    diagnostics: list[Diagnostic]


def compare(old: Pin | None, new: Pin | None) -> LibraryChange:
    pin = new or old
    assert pin
    before, after = old.skills if old else {}, new.skills if new else {}
    needed_by: dict[str, list[str]] = {}
    for name, skill in after.items():
        for needed in skill.requires:
            needed_by.setdefault(needed, []).append(name)
    skills = [
        _change(name, before.get(name), after.get(name), needed_by.get(name, []))
        for name in sorted(before | after)
        if _files(before.get(name)) != _files(after.get(name))
    ]
    commits = (one.commit if one else "" for one in (old, new))
    return LibraryChange(
        pin.git, pin.ref, pin.path, next(commits), next(commits), skills, old != new
    )


def _files(skill: PinnedSkill | None) -> object:
    return skill and (skill.digest, skill.executable)


def _change(
    name: str, old: PinnedSkill | None, new: PinnedSkill | None, needed_by: list[str]
) -> SkillChange:
    had = old.permissions if old else ()
    return SkillChange(
        name,
        "removed" if not new else "changed" if old else "added",
        old.version if old else "",
        new.version if new else "",
        [one for one in new.permissions if _is_new(one, had)] if new else [],
        needed_by if new and new.required else [],
    )


def _is_new(permission: str, had: tuple[str, ...]) -> bool:
    """A lower risk level asks for nothing."""
    if permission.startswith(RISK_LEVEL):
        return all(one < permission for one in had if one.startswith(RISK_LEVEL))
    return permission not in had
