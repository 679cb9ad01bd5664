"""A skill as `skill.yaml` or `SKILL.md`.

PyYAML's dumpers differ from each other, and give up on a block text that has a trailing space.
"""

import re
import textwrap

from skillc.authoring.tree import Bare, Value, skill_tree
from skillc.backends.filters import plain
from skillc.declare import spellings
from skillc.frontends.nodes import quote, scalar
from skillc.ir import Skill

WIDTH = 100
_UNFIT_FOR_BLOCK = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_VERSION = re.compile(r"[0-9]+(?:\.[0-9]+){2,}")


def as_yaml_source(skill: Skill) -> str:
    tree = skill_tree(skill)
    if skill.instructions:
        tree["instructions"] = skill.instructions + "\n"
    entries = [mapping({name: value}, folding=True) for name, value in tree.items()]
    return "\n".join(spaced(entries)) + "\n"


def as_markdown_source(skill: Skill) -> str:
    tree, body = skill_tree(skill), ""
    if "\r" not in skill.instructions:  # a file's own line ends are read as `\n`
        body = str(tree.pop("instructions", ""))
    extra = tree.get("extra")
    # Other tools' keys go where those tools look, unless skillc would take one for its own.
    if isinstance(extra, dict) and spellings(Skill).keys().isdisjoint(extra):
        del tree["extra"]
        tree |= extra
    header = f"---\n{mapping(tree)}\n---\n"
    return f"{header}\n{body}\n" if body else header


def spaced(entries: list[str]) -> list[str]:
    """With an empty line around each that takes more than a few lines."""
    lines: list[str] = []
    for before, entry in zip(["", *entries], entries, strict=False):
        is_long = max(before.count("\n"), entry.count("\n")) > 1
        lines += ["", entry] if lines and is_long else [entry]
    return lines


def mapping(tree: dict[str, Value], indent: str = "", folding: bool = False) -> str:
    lines = []
    for name, value in tree.items():
        lead = f"{indent}{scalar(name)}:"
        lines.append(lead + _after(lead, value, indent + "  ", folding))
    return "\n".join(lines)


def on_one_line(value: Value) -> str:
    if isinstance(value, dict):
        entries = (f"{scalar(name)}: {on_one_line(item)}" for name, item in value.items())
        return "{" + ", ".join(entries) + "}"
    if not isinstance(value, str):
        return "[" + ", ".join(map(on_one_line, value)) + "]"
    return value if isinstance(value, Bare) else scalar(value)


def _after(lead: str, value: Value, indent: str, folding: bool) -> str:
    """What follows a key's colon or an item's dash."""
    if isinstance(value, str):
        return " " + _text(value, indent, WIDTH - len(lead) - 1 if folding else None)
    if not value or (isinstance(value, tuple) and len(lead + on_one_line(value)) < WIDTH):
        return " " + on_one_line(value)
    if isinstance(value, dict):
        return "\n" + mapping(value, indent, folding)
    dash = f"{indent}-"
    return "".join(f"\n{dash} {_after(dash, v, indent + '  ', folding).lstrip()}" for v in value)


def _text(text: str, indent: str, room: int | None) -> str:
    if isinstance(text, Bare) or _VERSION.fullmatch(text):
        return text
    if _UNFIT_FOR_BLOCK.search(text) or not text.strip() or text.endswith("\n\n"):
        return quote(text)
    if "\n" in text:
        indentation = "2" if text[0].isspace() else ""
        chomping = "" if text.endswith("\n") else "-"
        lines = text.removesuffix("\n").split("\n")
        return "\n".join([f"|{indentation}{chomping}", *(one and indent + one for one in lines)])
    if room is not None and len(text) > room and " " in text and " ".join(text.split()) == text:
        lines = textwrap.wrap(
            text, WIDTH - len(indent), break_long_words=False, break_on_hyphens=False
        )
        return ">-" + "".join(f"\n{indent}{one}" for one in lines)
    return plain(text)
