"""What differs between two pins of a library, as a person should review it."""

from typing import Literal

from msgspec import Struct

from skillc.checks.abilities import Ability
from skillc.diagnostics import Diagnostic
from skillc.lockfile import Pin, PinnedSkill

RISK_LEVEL = "risk level"  # with its number, among a skill's permissions
WRITES = "writes"  # with each glob, likewise
_ABSENT = PinnedSkill(source="", digest="absent")


class SkillChange(Struct):
    name: str
    change: Literal["added", "changed", "removed"]
    old_version: str
    version: str
    new_permissions: list[str]
    required_by: list[str]  # empty if it is asked for
    runs: list[str] = []  # of an item that runs code, if that is new
    can: list[Ability] = []  # what its files show, if that is new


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
    before = old.skills if old else {}
    after = new.skills if new else {}
    needed_by: dict[str, list[str]] = {}
    for name, skill in after.items():
        for needed in skill.requires:
            needed_by.setdefault(needed, []).append(name)
    skills = []
    for name in sorted(before | after):
        was, now = before.get(name, _ABSENT), after.get(name, _ABSENT)
        if (was.digest, was.executable, was.runs) != (now.digest, now.executable, now.runs):
            gained = _gained(was, now)
            users = needed_by.get(name, []) if now.required else []
            change = SkillChange(name, "changed", was.version, now.version, gained, users)
            if was.runs != now.runs:
                change.runs = list(now.runs)
            if was is _ABSENT or now is _ABSENT:
                change.change = "added" if was is _ABSENT else "removed"
            skills.append(change)
    old_commit = old.commit if old else ""
    commit = new.commit if new else ""
    return LibraryChange(pin.git, pin.ref, pin.path, old_commit, commit, skills, old != new)


def _gained(was: PinnedSkill, now: PinnedSkill) -> list[str]:
    """`writes` is a limit: to set one asks for nothing, and to drop it asks for every file."""
    gained = [one for one in now.permissions if _is_new(one, was.permissions)]
    if was is _ABSENT or now is _ABSENT:
        return gained
    if not any(map(_is_write_limit, was.permissions)):
        return [one for one in gained if not _is_write_limit(one)]
    if not any(map(_is_write_limit, now.permissions)):
        gained.append(f"{WRITES} to any file")
    return gained


def _is_write_limit(permission: str) -> bool:
    return permission.startswith(f"{WRITES} ")


def _is_new(permission: str, had: tuple[str, ...]) -> bool:
    """A lower risk level asks for nothing."""
    if permission.startswith(RISK_LEVEL):
        return all(one < permission for one in had if one.startswith(RISK_LEVEL))
    return permission not in had
