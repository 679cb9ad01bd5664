"""A skill among the tools' own files: its copies made by hand, and what people type for it."""

from collections.abc import Iterator
from contextlib import suppress

from skillc import paths
from skillc.authoring.references import Reference
from skillc.diagnostics import SkillcError
from skillc.engine.compile import CompiledScope
from skillc.frontends import frontmatter
from skillc.fs.files import Files
from skillc.ir import Outline
from skillc.names import name_for_file, slug
from skillc.view.model import Item


def native_items(scope: CompiledScope, skill: Outline) -> list[Item]:
    """The source, if it is in place, and the copies of its name in `sources`. One for each tool."""
    originals, entries = scope.compilation.scan.originals, scope.project.in_place
    if not originals:
        return []
    items = [item for view in originals.views.values() for item in view.items]
    items = [item for item in items if item.kind != "instructions" and not item.is_section]
    own = [item for item in items if item.real == skill.origin.path]
    is_typed = own[0].is_typed if own else skill.activation in ("auto", "manual")
    copies = []
    for item in items:
        is_namesake = item.is_typed == is_typed and name_for_file(item.name) == skill.name
        if is_namesake and item.folder == scope.folder and item.real != skill.origin.path:
            around = (entry for entry in entries if paths.is_within(item.path, entry.path))
            if any(not entry.excludes(item.path) for entry in around):
                copies.append(item)
    return [*own, *copies]


def name_prefix(item: Item) -> str:
    """What its subfolders add to the name of a rule or command: `web-` for `web/go.md`."""
    inner = paths.relative(item.path, paths.join(item.folder, item.place))
    if item.kind == "skill" or "/" not in inner:
        return ""
    return f"{slug(paths.parent(inner))}-"


def typed_names(items: list[Item], new: str) -> dict[str, str]:
    """The new name by the old, as each tool spells it: `/web:go` becomes `/web:run`."""
    names = {}
    for item in items:
        if item.is_typed and (prefix := name_prefix(item)):
            last_separator = max(item.name.rfind(":"), item.name.rfind("/"))
            if last_separator > 0:
                names[item.name] = item.name[: last_separator + 1] + new.removeprefix(prefix)
        elif item.is_typed:
            names[item.name] = new
    return names


def name_keys(items: list[Item], old: str, files: Files) -> Iterator[Reference]:
    """Each `name` in their frontmatter that is the old one."""
    for path in {item.real for item in items if item.real.endswith(".md")}:
        with suppress(SkillcError):  # then it has no such key
            node = frontmatter.parse(files.read_text(path), path)[0].get("name")
            if node and isinstance(node.value, str) and slug(node.value) == old:
                yield Reference(node.span, node.value)
