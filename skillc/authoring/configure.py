"""Changes to `skillc.yaml`, which is made if there is none."""

from collections.abc import Sequence

from skillc.authoring.schema import editor_hint
from skillc.authoring.tree import Value
from skillc.config import Config
from skillc.edit import Document, Keys
from skillc.fs.decoding import decode_as_is
from skillc.fs.overlay import Overlay
from skillc.resolve.choices import limit_in


def set_key(overlay: Overlay, path: str, key: str | Keys, value: Value) -> None:
    kind, real = overlay.probe(path)
    if kind:
        text = decode_as_is(overlay.read_bytes(real), path)
    else:
        text = editor_hint("config", path, overlay)
    keys = (key,) if isinstance(key, str) else key
    overlay.write(real, Document(text, path).set(keys, value).text.encode())


def remove_item(overlay: Overlay, path: str, key: str, number: int) -> None:
    real = overlay.probe(path).real
    text = decode_as_is(overlay.read_bytes(real), path)
    overlay.write(real, Document(text, path).remove((key, number)).text.encode())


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
