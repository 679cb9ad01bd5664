"""The links of an edited output, as they must read from the folder of its source."""

from skillc import paths
from skillc.authoring.relocate import relinked
from skillc.engine.compile import Compilation
from skillc.fs.decoding import decode, patched
from skillc.importing.hand_edit import Edit
from skillc.markdown import relative_links, relink
from skillc.patch_format import is_text


def with_links_as_typed(edit: Edit, source: bytes) -> bytes:
    """An edited copy of an asset, with the links that a build moved put back."""
    if source == edit.expected:
        return edit.edited
    moved = relative_links(decode(edit.expected, edit.path))
    typed = relative_links(decode(source, edit.path))
    back = {
        new.path: old.path for new, old in zip(moved, typed, strict=False) if new.path != old.path
    }
    return patched(edit.edited, edit.path, lambda text: relink(text, back.get))


def with_new_links_moved(edit: Edit, before: Compilation) -> bytes:
    """The new source. A link that was added to a file of the project still leads to that file.

    One that leads among the outputs, such as `../NAME/SKILL.md`, is right in a source as it is.
    """
    if edit.is_patch or not edit.source.lower().endswith(".md") or not is_text(edit.new):
        return edit.new
    source = before.files.read_bytes(edit.source).decode(errors="replace")
    known = {link.path for link in relative_links(source)}

    def redirect(written: str, path: str) -> str | None:
        if written in known or paths.is_outside(path) or before.records.owns(path):
            return None
        if any(paths.is_within(path, place) for place in before.outputs.places):
            return None
        return path if before.files.probe(path).kind else None

    folders = paths.parent(edit.path), paths.parent(edit.source)
    return patched(edit.new, edit.source, lambda text: relinked(text, *folders, redirect))
