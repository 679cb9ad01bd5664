"""One native file, as far as all tools agree on it."""

import re
from codecs import BOM_UTF8

from msgspec import Struct
from msgspec.structs import replace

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
from skillc.routing.cards import INDEX_PREFIX
from skillc.text import digest, one_line, trim, width
from skillc.view.model import words_key

_PLAIN_KEY = re.compile(r"^([\w-]+):[ \t]+[\"']?(.*?)[\"']?$", re.MULTILINE)


class Content(Struct, frozen=True, gc=False):
    text: str
    keys: dict[str, str] = {}
    activation: Activation = "auto"
    globs: Texts = ()
    flaws: tuple[Flaw, ...] = ()
    size: int = 0  # of a skill's file, in bytes
    abridged_from: str = ""
    description: str = ""  # on one line


def read_skill(data: bytes, path: str) -> Content:
    """Raises where it is not text."""
    mended = as_utf8(data)
    text = decode(mended, path)
    try:
        entries, body, valid_header = frontmatter.parse(text, path)
        keys, rest, is_yaml = _flat(entries), str(body.value), valid_header or not entries
    except SkillcError:  # a lenient tool reads it line by line
        header, _, rest = text.partition("\n---\n")
        entries, keys, is_yaml = {}, dict(_PLAIN_KEY.findall(header)), False
    hint = entries.get("argument-hint")
    tests: dict[Flaw, object] = {
        "not-utf8": mended != data,
        "bom": data.startswith(BOM_UTF8),
        "bad-yaml": not is_yaml,
        "text-above": not text.startswith("---"),
        "no-name": not keys.get("name"),
        "no-description": not keys.get("description"),
        "long-name": len(keys.get("name", "")) > NAME_LIMIT,
        "long-description": width(keys.get("description", "")) > DESCRIPTION_LIMIT,
        "hint-as-list": hint and isinstance(hint.value, list),
    }
    flaws = tuple(flaw for flaw, has_it in tests.items() if has_it)
    return Content(trim(rest), keys, flaws=flaws, size=len(data), description=_description(keys))


class ParsedSkills:
    """Equal files are parsed once, and equal texts under different headers are held once."""

    def __init__(self) -> None:
        self._by_digest: dict[str, Content] = {}
        self._texts: dict[str, str] = {}

    def skill(self, data: bytes, path: str) -> Content:
        if (key := digest(data)) not in self._by_digest:
            content = read_skill(data, path)
            text = self._texts.setdefault(content.text, content.text)
            self._by_digest[key] = replace(content, text=text)
        return self._by_digest[key]


def abridged(skill: Content) -> Content:
    """With only its first line, which may stand in for a description. An index stays whole."""
    is_index = skill.keys.get("name", "").startswith(INDEX_PREFIX)
    if is_index or not (key := words_key(skill.text)):
        return skill
    return replace(skill, text=skill.text.partition("\n")[0], abridged_from=key)


def read_other(data: bytes, path: str, dialect: Dialect) -> Content:
    """A rule, a command or instructions. Raises where its tool makes nothing of it."""
    rule = parse_rule(decode(as_utf8(data), path), path, dialect)
    globs = tuple(str(glob.value) for glob in rule.globs) if rule.activation == "files" else ()
    keys = _flat(rule.entries)
    return Content(rule.body, keys, rule.activation, globs, description=_description(keys))


def as_utf8(data: bytes) -> bytes:
    """Tools replace a stray byte. UTF-16 is left for `decode` to refuse."""
    return data if data.isascii() or b"\0" in data[:4] else data.decode(errors="replace").encode()


def _description(keys: dict[str, str]) -> str:
    return one_line(keys.get("description", ""))


def _flat(entries: dict[str, Node]) -> dict[str, str]:
    return {key: as_flat_text(node).strip() for key, node in entries.items() if not node.is_null}
