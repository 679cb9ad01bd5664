"""Carrying the project's patches over to new pins. Nothing reaches the project from here."""

import os
from pathlib import Path

from msgspec.structs import replace

from skillc import git
from skillc.config import LibrarySource
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, note
from skillc.engine.scan import Scanner
from skillc.engine.scan.libraries import read_pinned
from skillc.fs.disk import Disk
from skillc.fs.files import Files
from skillc.fs.overlay import Overlay
from skillc.libraries.editing import LibraryEditor
from skillc.libraries.export import export
from skillc.libraries.git import RemoteRepository
from skillc.lockfile import Pin, library_key
from skillc.patch_format import (
    Patch,
    encode_patch,
    hunks_between,
    is_text,
    patch_path,
    with_endings_of,
)
from skillc.patches import (
    apply_to_copy,
    has_originals,
    library_path,
    original_of,
    owner_of,
    patched_files,
    patches_of,
    read_patches,
)

_CONFLICT = "patch-conflict"
_MOST_LINES = 40  # of one file's conflicts
_MOST_CONFLICTS = 127  # a higher status of `git merge-file` is a failure


class Adaptation:
    """`overlay` has the changes to the patches, and to the copies that are not replaced."""

    def __init__(self, editor: LibraryEditor, pins: list[Pin], removing: bool = False) -> None:
        """With `removing`, a skill that is gone was named to `skillc remove`."""
        self.editor, self.pins, self.removing = editor, pins, removing
        self.overlay = Overlay(editor.files)
        self.repatched: set[str] = set()  # the folders of those copies
        self.notes: list[Diagnostic] = []
        self._stage = Disk(editor.stage)
        self._copies: dict[tuple[str, str], Files] = {}
        patches = []
        problems: list[Diagnostic] = []
        for patch in read_patches(editor.files):
            try:
                patches += self._carried(patch)
            except SkillcError as problem:
                problems += problem.diagnostics
        if problems:
            raise SkillcError(*problems)
        for pin in pins:
            self._apply(pin, patches_of(pin, patches, pins))

    def commit(self, config_text: str | None = None) -> None:
        """The pins, their copies and the patches, all or none."""
        self.editor.commit(self.pins, self.overlay, config_text)
        self.editor.diagnostics += self.notes

    def _carried(self, patch: Patch) -> list[Patch]:
        """The patch as it is from now on, unless it ends."""
        old, old_name = self._old_skill(patch)
        if not old:
            return [patch]
        new, name = self._new_skill(patch, old, old_name)
        if not new:
            self._without_skill(patch)
            return []
        was, now = old.skills[old_name], new.skills[name]
        if (was.digest, name) == (now.digest, patch.name):
            return [patch]
        merged = Patch(name, new.git, now.source, {})
        self._merge(replace(patch, name=old_name), old, merged, new, patch.path)
        if not merged.files or name != patch.name:
            self.overlay.remove(patch.path)
        if not merged.files:
            self._say(f"{new.git} now has all that {patch.path} changed, so that is removed")
            return []
        self.overlay.write(merged.path, encode_patch(merged))
        self._say(f"your changes to `{name}` are merged with the library's, in {merged.path}")
        return [merged]

    def _old_skill(self, patch: Patch) -> tuple[Pin | None, str]:
        """A person may have renamed the patch already, for a skill that the library renames."""
        if pin := owner_of(patch, self.editor.locked.values()):
            return pin, patch.name
        if not owner_of(patch, self.pins):
            return None, ""
        for pin in self.editor.locked.values():
            for name, skill in pin.skills.items():
                if (pin.git, skill.source) == (patch.library, patch.source):
                    return pin, name
        return None, ""

    def _new_skill(self, patch: Patch, old: Pin, old_name: str) -> tuple[Pin | None, str]:
        """A patch follows a skill that has a new name in the same place."""
        if (pin := owner_of(patch, self.pins)) or self.removing:
            return pin, patch.name
        for pin in (pin for pin in self.pins if pin.key == old.key):
            for name, skill in pin.skills.items():
                if skill.source == old.skills[old_name].source and name not in old.skills:
                    is_free = not self.editor.files.probe(patch_path(name)).kind
                    return (pin, name) if is_free else (None, "")
        return None, ""

    def _without_skill(self, patch: Patch) -> None:
        if not self.removing:
            message = f"`{patch.name}` would no longer come from {patch.library}, but has a patch"
            advice = "if the skill has a new name, give the patch that name; if not, delete it"
            raise SkillcError(error(_CONFLICT, message, Span(patch.path), advice))
        self.overlay.remove(patch.path)
        self.overlay.to_back_up.append(patch.path)
        self._say(f"{patch.path} goes with its skill; a copy is kept in .skillc/backups/")

    def _merge(self, patch: Patch, old: Pin, merged: Patch, new: Pin, shown: str) -> None:
        """Fills `merged`, or raises the conflicts."""
        old_files, new_files = self._copy_of(old), self._copy_of(new)
        ours = patched_files(old_files, old, [patch])
        conflicts: list[str] = []
        for path, (inner, edited) in zip(patch.files, ours.items(), strict=True):
            if (moved := library_path(new_files, new, merged.name, path)) is None:
                conflicts.append(f"{path}: the library has removed or renamed it")
                continue
            base = old_files.read_bytes(original_of(old_files, old, inner))
            theirs = new_files.read_bytes(original_of(new_files, new, moved))
            result, lines = _three_ways(self.editor.state.scratch("merge"), base, edited, theirs)
            if lines:
                conflicts += [f"{path}:", *lines]
            elif result != theirs:
                merged.files[path] = hunks_between(theirs, result)
        if conflicts:
            message = f"your patch of `{patch.name}` conflicts with {new.git} at {new.commit[:12]}"
            advice = (
                "undo your edit of those lines in the generated file, `skillc import` it and "
                f"update again; or delete the patch; or stay, with `ref: {old.commit[:12]}`"
            )
            raise SkillcError(error(_CONFLICT, message, Span(shown), advice, conflicts))

    def _copy_of(self, pin: Pin) -> Files:
        """In a fresh clone, the commit that a patch was made for has to be fetched."""
        editor, key = self.editor, (pin.folder, pin.commit)
        if editor.staged.get(pin.folder) == pin:
            return self._stage
        if key not in self._copies and editor.is_intact(pin):
            self._copies[key] = editor.files
        if key not in self._copies:
            entries = (one for one in editor.config.libraries if library_key(one) == pin.key)
            library = next(entries, LibrarySource(pin.git))
            repository = RemoteRepository(library, editor.root, editor.state.scratch("library"))
            repository.fetch(pin.ref, pin.commit)
            scratch = editor.state.scratch("base")
            export(repository, pin.commit, os.path.join(scratch, pin.folder), None)
            self._copies[key] = Disk(scratch)
        return self._copies[key]

    def _apply(self, pin: Pin, patches: list[Patch]) -> None:
        editor = self.editor
        if not patches and not has_originals(editor.files, pin):
            return
        if editor.is_intact(pin):
            if apply_to_copy(self.overlay, pin, patches):
                self.repatched.add(pin.folder)
                read_pinned(pin, Scanner(self.overlay, []), patches)
        elif patches and pin.folder in editor.staged:
            staged = Overlay(self._stage)
            apply_to_copy(staged, pin, patches)
            read_pinned(pin, Scanner(staged, []), patches)
            for path, data in staged.written.items():
                file = Path(editor.stage, path)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)

    def _say(self, message: str) -> None:
        self.notes.append(note("patch-changed", message))


def patch_problems(editor: LibraryEditor, pins: list[Pin]) -> list[Diagnostic]:
    """What would stop an update, as warnings."""
    try:
        Adaptation(editor, pins)
    except SkillcError as problem:
        return [replace(one, severity="warning") for one in problem.diagnostics]
    return []


def _three_ways(folder: str, base: bytes, ours: bytes, theirs: bytes) -> tuple[bytes, list[str]]:
    """The merged file, and the lines that show its conflicts."""
    if theirs in (base, ours):
        return ours, []
    if not all(map(is_text, (base, ours, theirs))):
        return ours, ["both have changed it, and it is no text"]
    os.makedirs(folder)
    versions = {"yours": ours, "before": base, "library": theirs}
    for name, data in versions.items():
        data = data.replace(b"\r\n", b"\n")  # the library may have changed its line endings
        Path(folder, name).write_bytes(data)
    with git.start(folder, "merge-file", "--stdout", "--diff3", *versions) as process:
        result, complaint = process.communicate()
    if not 0 <= process.returncode <= _MOST_CONFLICTS:
        raise SkillcError(error("git-failed", f"git failed: {complaint.decode(errors='replace')}"))
    if process.returncode:
        return result, _conflicting_lines(result.decode())
    return with_endings_of(theirs, result), []


def _conflicting_lines(text: str) -> list[str]:
    lines, is_inside = [], False
    for line in text.splitlines():
        is_inside = is_inside or line == "<<<<<<< yours"
        if is_inside:
            lines.append(line)
        is_inside = is_inside and line != ">>>>>>> library"
    if len(lines) > _MOST_LINES:
        return [*lines[:_MOST_LINES], f"and {len(lines) - _MOST_LINES:,} more lines"]
    return lines
