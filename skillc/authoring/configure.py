"""Changes to `skillc.yaml` or the personal file, which is made if there is none."""

from collections.abc import Sequence

from skillc.authoring.schema import editor_hint
from skillc.authoring.tree import Value
from skillc.config import Config
from skillc.edit import Document, Keys
from skillc.filenames import PERSONAL_FILE
from skillc.fs.decoding import decode_as_is
from skillc.fs.overlay import Overlay
from skillc.resolve.choices import limit_in

_PERSONAL_HEADER = (
    "# Your own choices. They apply to ignored outputs and to `skillc build --user`.\n"
)


def open_document(overlay: Overlay, path: str) -> Document:
    kind, real = overlay.probe(path)
    if kind:
        return Document(decode_as_is(overlay.read_bytes(real), path), path)
    header = _PERSONAL_HEADER if path == PERSONAL_FILE else editor_hint("config", path, overlay)
    return Document(header, path)


def save_document(overlay: Overlay, document: Document) -> None:
    if document.text != open_document(overlay, document.path).text:
        overlay.write(overlay.probe(document.path).real, document.text.encode())


def keeps_comments(old: Document, new: Document) -> bool:
    return new.text.count("#") >= old.text.count("#")


def set_key(overlay: Overlay, path: str, key: str | Keys, value: Value) -> None:
    keys = (key,) if isinstance(key, str) else key
    save_document(overlay, open_document(overlay, path).set(keys, value))


def remove_item(overlay: Overlay, path: str, key: str, number: int) -> None:
    save_document(overlay, open_document(overlay, path).remove((key, number)))


def extend_list(
    overlay: Overlay, path: str, key: str | Keys, present: Sequence[str], added: Sequence[str]
) -> None:
    """`present` is the list in force, which may be a default that the file does not spell out."""
    if added:
        set_key(overlay, path, key, (*present, *added))


def extend_enable(overlay: Overlay, path: str, config: Config, names: Sequence[str]) -> None:
    """The `enable` that is in force, if there is one."""
    if limit := limit_in(config):
        present = limit.enable or ()
        added = [name for name in names if name not in present]
        extend_list(overlay, path, (*limit.keys, "enable"), present, added)
