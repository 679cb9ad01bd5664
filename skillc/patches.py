"""A project's patches, and the fetched copies that they are applied to.

A copy holds the patched files, so whatever reads a library gets them. The library's own version of
each lies beside the copy, and stands for it when the copy is compared with the lock.
"""

import os
from collections.abc import Iterable

from skillc import paths
from skillc.consent import NEEDS_CONSENT, as_key
from skillc.diagnostics import SkillcError, Span, error
from skillc.filenames import LIBRARIES, PATCHES
from skillc.fs.files import Files
from skillc.fs.overlay import Overlay
from skillc.lockfile import LOCK_FILE, Blob, Contents, Pin, contents_of, read_lock
from skillc.patch_format import ENDING, Patch, applied, bad_patch, decode_patch, patch_path

STALE_PATCH = "stale-patch"
_OWN_SKILL = "to change that, put a skill of the same name in your own sources"


def read_patches(files: Files) -> list[Patch]:
    if files.probe(PATCHES).kind != "folder":
        return []
    patches = []
    for name in files.listing(PATCHES):
        if name.endswith(ENDING) and not name.startswith("."):
            skill, path = name.removesuffix(ENDING), f"{PATCHES}/{name}"
            if files.probe(path) != ("file", path):
                raise bad_patch(skill, "is a link or a folder", "put the file itself there")
            patches.append(decode_patch(skill, files.read_bytes(path)))
    return patches


def patch_for(files: Files, name: str, source: str) -> str:
    """The path of the patch of the skill with this source. Empty if it has none."""
    path = patch_path(name)
    return path if paths.is_within(source, LIBRARIES) and files.probe(path).kind else ""


def owner_of(patch: Patch, pins: Iterable[Pin]) -> Pin | None:
    """Of two entries for one repository, the one that a build takes the skill from."""
    having = [pin for pin in pins if pin.git == patch.library and patch.name in pin.skills]
    return min(having, key=lambda pin: patch.name not in map(as_key, pin.wanted), default=None)


def patches_of(pin: Pin, patches: Iterable[Patch], pins: list[Pin]) -> list[Patch]:
    return [patch for patch in patches if owner_of(patch, pins) is pin]


def check_owned(patches: list[Patch], pins: list[Pin]) -> None:
    for patch in patches:
        if not owner_of(patch, pins):
            cause = f"is for `{patch.name}` of {patch.library}, which {LOCK_FILE} does not pin"
            advice = "correct its name or its `library` line, or delete it"
            raise bad_patch(patch.name, cause, advice)


def check_names_kept(patches: Iterable[Patch], declared: set[str]) -> None:
    for patch in patches:
        if patch.name not in declared:
            raise bad_patch(patch.name, "may not change the name of its skill")


def has_originals(files: Files, pin: Pin) -> bool:
    """Whether its copy has ever been patched."""
    folder = _originals_folder(pin)
    return files.probe(folder) == ("folder", folder)


def _originals_folder(pin: Pin) -> str:
    return f"{paths.parent(pin.folder)}/.originals"


def _originals(files: Files, pin: Pin) -> dict[str, Blob]:
    return contents_of(files, _originals_folder(pin)).blobs if has_originals(files, pin) else {}


def as_fetched(files: Files, pin: Pin) -> Contents:
    """A copy without its patches."""
    contents = contents_of(files, pin.folder)
    for path, original in _originals(files, pin).items():
        if path in contents.blobs:
            contents.blobs[path] = Blob(original.sha256, contents.blobs[path].executable)
    return contents


def original_of(files: Files, pin: Pin, path: str) -> str:
    """Where the library's own version of a file is. `path` is from the top of the library."""
    kept = f"{_originals_folder(pin)}/{path}"
    return kept if files.probe(kept) == ("file", kept) else f"{pin.folder}/{path}"


def library_path(files: Files, pin: Pin, name: str, path: str) -> str | None:
    """For a path in a patch. None unless the skill has that file, and no link is on the way."""
    source = pin.skills[name].source
    if files.probe(paths.join(pin.folder, source).rstrip("/")).kind == "folder":
        source = paths.join(source, path)
    elif path != paths.base(source):
        return None
    full = f"{pin.folder}/{source}"
    return source if files.probe(full) == ("file", full) else None


def patched_files(files: Files, pin: Pin, patches: list[Patch]) -> dict[str, bytes]:
    """By their paths in the library."""
    patched = {}
    for patch in patches:
        _check_not_started(pin, patch)
        for path, hunks in patch.files.items():
            inner = library_path(files, pin, patch.name, path)
            if inner is None or inner in patched:
                raise bad_patch(patch.name, f"changes {path!a}, which is no file of its skill")
            data = applied(hunks, files.read_bytes(original_of(files, pin, inner)))
            if data is None:
                raise bad_patch(patch.name, f"does not fit {path} at {pin.commit[:12]}")
            patched[inner] = data
    return patched


def _check_not_started(pin: Pin, patch: Patch) -> None:
    """The consent to a hook that starts a skill is to that skill as the library has it."""
    for key, one in pin.skills.items():
        if any(line.startswith(f"skill {patch.name}: ") for line in one.runs):
            raise changes_what_runs(patch, key)


def changes_what_runs(patch: Patch, key: str) -> SkillcError:
    message = f"a patch may not change what `{key}` of {patch.library} runs"
    return SkillcError(error(NEEDS_CONSENT, message, Span(patch.path), _OWN_SKILL))


def outdated_files(files: Files, pin: Pin, patched: dict[str, bytes]) -> dict[str, bytes]:
    """What must be written for a copy to have these patched files, and no others."""
    wanted = {}
    for path in _originals(files, pin):
        full = f"{pin.folder}/{path}"
        if files.probe(full) == ("file", full):
            wanted[path] = files.read_bytes(original_of(files, pin, path))
    wanted |= patched
    outdated = {}
    for path, data in wanted.items():
        if files.read_bytes(f"{pin.folder}/{path}") != data:
            outdated[path] = data
    return outdated


def apply_to_copy(overlay: Overlay, pin: Pin, patches: list[Patch]) -> bool:
    """Gives a copy these patches, and no others. True if that changes it."""
    files = overlay.base
    outdated = outdated_files(files, pin, patched_files(files, pin, patches))
    if not outdated:
        return False
    is_untouched = not is_edited(files, pin)
    for path, data in outdated.items():
        full = f"{pin.folder}/{path}"
        if original_of(files, pin, path) == full:
            overlay.write(f"{_originals_folder(pin)}/{path}", files.read_bytes(full))
        elif not is_untouched:
            overlay.to_back_up.append(full)
        overlay.write(full, data)
    overlay.write(marker_of(pin), _digest_of_copy(overlay, pin))
    return True


def repatched(files: Files) -> Overlay:
    """With each copy patched as these files say, whichever patches it had before."""
    overlay, pins = Overlay(files), list(read_lock(files).values())
    patches = read_patches(files)
    for pin in pins:
        if files.probe(pin.folder).kind == "folder":
            apply_to_copy(overlay, pin, patches_of(pin, patches, pins))
    return overlay


def marker_of(pin: Pin) -> str:
    """The file with a copy's digest as skillc left it, to detect hand edits."""
    return f"{paths.parent(pin.folder)}/.digest"


def _digest_of_copy(files: Files, pin: Pin) -> bytes:
    return contents_of(files, pin.folder).digest([""]).encode()


def is_edited(files: Files, pin: Pin) -> bool:
    marker = marker_of(pin)
    if files.probe(marker) != ("file", marker):
        return True
    return files.read_bytes(marker) != _digest_of_copy(files, pin)


def take_patches_out(files: Files, pin: Pin, duplicate: str) -> None:
    """`duplicate` is a scratch folder with the same files as the copy."""
    for path, data in outdated_files(files, pin, {}).items():
        with open(os.path.join(duplicate, path), "wb") as file:
            file.write(data)
