"""A skill as `skill.yaml` or `SKILL.md`."""

from msgspec import Struct

from skillc.authoring.tree import Value, skill_tree
from skillc.declare import spellings
from skillc.edit.yaml_writer import Style, mapping
from skillc.ir import Skill


def as_yaml_source(skill: Skill) -> str:
    tree = skill_tree(skill)
    if skill.instructions:
        tree["instructions"] = skill.instructions + "\n"
    entries = [mapping({name: value}, style=Style(folding=True)) for name, value in tree.items()]
    return "\n".join(spaced(entries)) + "\n"


def as_markdown_source(skill: Skill) -> str:
    tree, body = skill_tree(skill), ""
    if "\r" not in skill.instructions:  # a file's own line ends are read as `\n`
        body = str(tree.pop("instructions", ""))
    return as_markdown(Skill, tree, body)


def as_markdown(record: type[Struct], tree: dict[str, Value], body: str) -> str:
    """Other tools' keys go where those tools look, unless skillc would take one for its own."""
    extra = tree.get("extra")
    if isinstance(extra, dict) and spellings(record).keys().isdisjoint(extra):
        tree = {key: value for key, value in tree.items() if key != "extra"} | extra
    header = f"---\n{mapping(tree)}\n---\n"
    return f"{header}\n{body}\n" if body else header


def spaced(entries: list[str]) -> list[str]:
    """Puts empty lines around each entry of three lines or more."""
    lines: list[str] = []
    for before, entry in zip(["", *entries], entries, strict=False):
        is_long = max(before.count("\n"), entry.count("\n")) > 1
        lines += ["", entry] if lines and is_long else [entry]
    return lines
