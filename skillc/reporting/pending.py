"""What a build would change, for each tool, and the hand edits that are in its way."""

from msgspec import Struct

from skillc import paths
from skillc.engine.arrivals import built_tree
from skillc.engine.preview import Preview
from skillc.importing.edits import Edits
from skillc.view.comparing import Comparison, compare
from skillc.view.tree import NativeTree
from skillc.view.whole_comparisons import with_equipment
from skillc.view.wording import summary


class ToolChanges(Struct):
    tool: str
    title: str
    words: list[str]
    files: list[str]


class HandEdit(Struct):
    path: str
    source: str
    diff: str
    obstacle: str


def changes_by_tool(preview: Preview) -> list[ToolChanges]:
    """Empty for the user's folders, which a view does not read."""
    compilation, changed = preview.told, [change.path for change in preview.changes]
    if not compilation or not changed or compilation.request.user:
        return []
    tools = {tool.name: tool for scope in compilation.scopes for tool in scope.sites.tools}
    new = built_tree(compilation, tools.values())
    old = NativeTree(compilation.files, new.registry, new.tools, new.folders)
    found = []
    for one in with_equipment(compare(old, new), old.files, new.files):
        tool = one.after.tool
        found.append(ToolChanges(tool.name, tool.title, summary(one), _read_by(one, changed)))
    return found


def _read_by(comparison: Comparison, changed: list[str]) -> list[str]:
    places = set()
    for item in (*comparison.before.items, *comparison.after.items):
        places.add(paths.parent(item.real) if item.kind == "skill" else item.real)
    places.update(change.item.path for change in comparison.equipment)
    return [path for path in changed if not places.isdisjoint((path, *paths.parents(path)))]


def hand_edits(preview: Preview) -> list[HandEdit]:
    edited = [
        one.span.path for one in preview.diagnostics if one.code == "edited-output" and one.span
    ]
    compilation = preview.compilation
    if not edited or not compilation or compilation.request.user:
        return []
    edits = Edits(compilation, edited).all
    return [HandEdit(edit.path, edit.home, edit.diff, edit.obstacle) for edit in edits]
