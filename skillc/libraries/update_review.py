"""An update in two steps: first it is shown, and then exactly that is taken."""

from msgspec import Struct

from skillc import paths
from skillc.diagnostics import SkillcError, error
from skillc.fs.diff import file_diff, small_file
from skillc.fs.disk import Disk
from skillc.fs.files import Files
from skillc.libraries.changes import LibraryOutcome
from skillc.libraries.editing import LibraryEditor
from skillc.libraries.operations import update
from skillc.libraries.review import files_in
from skillc.lockfile import Pin
from skillc.patches import original_of


class FileDiff(Struct):
    path: str
    action: str
    diff: str


def preview_update(root: str, library: str) -> tuple[LibraryOutcome, list[FileDiff]]:
    diffs: list[FileDiff] = []

    def compare(editor: LibraryEditor, pins: list[Pin]) -> None:
        for pin in pins:
            diffs.extend(_diffs(editor, pin))

    return update(root, root, [library], True, on_staged=compare), diffs


def take_update(root: str, library: str, commits: list[str], consents: list[str]) -> LibraryOutcome:
    """`commits` are those that were shown."""

    def check(_: LibraryEditor, pins: list[Pin]) -> None:
        if any(pin.commit not in commits for pin in pins):
            message = "the library has changed since this update was shown"
            raise SkillcError(error("changed-meanwhile", message, None, "review it again"))

    return update(root, root, [library], False, tuple(consents), check)


def _diffs(editor: LibraryEditor, new: Pin) -> list[FileDiff]:
    """Without the old copy, as in a fresh clone, every file is new."""
    old = editor.locked.get(new.key)
    before = _originals(editor.files, old) if old and editor.is_intact(old) else {}
    after = _originals(Disk(editor.stage), new)
    found = []
    for path in sorted(before | after):
        added, removed = path not in before, path not in after
        was = b"" if added else small_file(before[path])
        now = b"" if removed else small_file(after[path])
        if added or removed or was != now or now is None:
            shown = paths.readable(path)
            action = "changed"
            if added or removed:
                action = "added" if added else "removed"
            diff = "".join(file_diff(shown, was, now, added, removed))
            found.append(FileDiff(shown, action, diff))
    return found


def _originals(files: Files, pin: Pin) -> dict[str, str]:
    """Where the library's own version of each file is, without the project's patches."""
    inner = files_in(files.full(pin.folder), tuple(pin.covered))
    return {path: files.full(original_of(files, pin, path)) for path in inner}
