"""Hand edits of a library's skills, kept as patches."""

import re

from skillc import paths
from skillc.diagnostics import SkillcError, error
from skillc.fs.decoding import decode, encoded_like
from skillc.fs.files import Files
from skillc.fs.overlay import Overlay
from skillc.importing.hand_edit import CODE, Edit
from skillc.lockfile import Pin, read_lock
from skillc.patch_format import Patch, encode_patch, hunks_between, is_text
from skillc.patches import apply_to_copy, original_of, patches_of, read_patches


def stage_patches(overlay: Overlay, edits: list[Edit]) -> None:
    """Each patch is made anew from the library's version, so it holds the earlier edits too."""
    files = overlay.base
    pins = list(read_lock(files).values())
    patches = {patch.name: patch for patch in read_patches(files)}
    for edit in edits:
        pin = next(pin for pin in pins if paths.is_within(edit.source, pin.folder))
        new = Patch(edit.name, pin.git, pin.skills[edit.name].source, {})
        patch = patches.setdefault(edit.name, new)
        if patch.library != pin.git:
            raise _obstacle(f"{patch.path} is for the skill of {patch.library}")
        _add(files, pin, patch, edit)
    for name in dict.fromkeys(edit.name for edit in edits):
        patch = patches[name]
        if patch.files:
            overlay.write(patch.path, encode_patch(patch))
        elif files.probe(patch.path).kind:
            overlay.remove(patch.path)
    for pin in pins:
        apply_to_copy(overlay, pin, patches_of(pin, patches.values(), pins))


def _add(files: Files, pin: Pin, patch: Patch, edit: Edit) -> None:
    inner = edit.source.removeprefix(f"{pin.folder}/")
    source = patch.source = pin.skills[edit.name].source
    if not paths.is_within(inner, source):
        raise _obstacle(f"its library has it outside the skill, in {inner}")
    original, edited = files.read_bytes(original_of(files, pin, inner)), edit.new
    if is_text(original) and not is_text(edited):
        raise _obstacle("it is no longer UTF-8 text")
    if is_text(original) and _line_endings(original) != _line_endings(edited):
        edited = encoded_like(original, decode(edited, edit.path))  # git's or an editor's doing
    path = paths.base(inner) if inner == source else paths.relative(inner, source)
    patch.files[path] = hunks_between(original, edited)
    if not patch.files[path]:
        del patch.files[path]


def _line_endings(data: bytes) -> set[bytes]:
    return set(re.findall(rb"\r?\n", data))


def _obstacle(reason: str) -> SkillcError:
    return SkillcError(error(CODE, reason))
