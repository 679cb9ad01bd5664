"""One native file, as far as all tools agree on it."""

from codecs import BOM_UTF8

from msgspec import Struct

from skillc.backends.heading import DESCRIPTION_LIMIT
from skillc.backends.tools import Flaw
from skillc.diagnostics import SkillcError
from skillc.frontends import frontmatter
from skillc.frontends.native import parse_rule
from skillc.frontends.native_dialects import Dialect
from skillc.frontends.nodes import Node, as_flat_text
from skillc.fs.decoding import decode
from skillc.ir import Activation, Texts
from skillc.names import NAME_LIMIT
from skillc.text import one_line, width


class Content(Struct, frozen=True, gc=False):
    text: str
    keys: dict[str, str] = {}
    activation: Activation = "auto"
    globs: Texts = ()
    flaws: tuple[Flaw, ...] = ()

    @property
    def description(self) -> str:
        return one_line(self.keys.get("description", ""))


def read_skill(data: bytes, path: str) -> Content:
    """Raises where it is not text."""
    text = decode(data, path)
    flaws: list[Flaw] = ["bom"] if data.startswith(BOM_UTF8) else []
    try:
        entries, body, valid_header = frontmatter.parse(text, path)
    except SkillcError:
        return Content(text, flaws=(*flaws, "bad-yaml", "no-name", "no-description"))
    keys = _flat(entries)
    tests: dict[Flaw, object] = {
        "bad-yaml": entries and not valid_header,
        "text-above": not text.startswith("---"),
        "no-name": not keys.get("name"),
        "no-description": not keys.get("description"),
        "long-name": len(keys.get("name", "")) > NAME_LIMIT,
        "long-description": width(keys.get("description", "")) > DESCRIPTION_LIMIT,
    }
    flaws += [flaw for flaw, has_it in tests.items() if has_it]
    return Content(str(body.value), keys, flaws=tuple(flaws))


def read_other(data: bytes, path: str, dialect: Dialect) -> Content:
    """A rule, a command or instructions. Raises where its tool makes nothing of it."""
    rule = parse_rule(decode(data, path), path, dialect)
    globs = tuple(str(glob.value) for glob in rule.globs) if rule.activation == "files" else ()
    return Content(rule.body, _flat(rule.entries), rule.activation, globs)


def _flat(entries: dict[str, Node]) -> dict[str, str]:
    return {key: as_flat_text(node).strip() for key, node in entries.items() if not node.is_null}
