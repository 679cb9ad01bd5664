"""Hand edits of generated subagents, brought back to their sources.

An edit counts as carried only if the changed source, compiled, gives the tool what was typed.
"""

from collections.abc import Callable, Iterator

from skillc import paths
from skillc.authoring.patch import with_frontmatter
from skillc.diagnostics import SkillcError
from skillc.engine.compile import Compilation
from skillc.engine.workspace import Workspace
from skillc.equipment import Equipment
from skillc.fs.decoding import decode, patched
from skillc.fs.overlay import Overlay
from skillc.importing.carry import with_body_edit
from skillc.importing.hand_edit import Edit
from skillc.view.equipment.homes import home_around

Said = tuple[dict[str, str], object]  # a file's facts, and all that it means


def agent_edits(before: Compilation, is_edited: Callable[[str, bytes], bool]) -> Iterator[Edit]:
    """`is_edited` takes an output's path, and what a build would write there."""
    agents: dict[tuple[str, str], Equipment] = {}
    for scope in before.scopes:
        agents |= {(x.origin.path, x.name): x for x in scope.equipment.values() if x.agent}
    for output in before.equipment.files:
        for file in output.files:
            item = agents.get((output.source, paths.base(file.path).partition(".")[0]))
            if item and is_edited(file.path, expected := output.text_of(file)):
                edited = before.files.read_bytes(file.path)
                edit = Edit(file.path, "", item.key, output.source, None, expected, edited)
                try:
                    edit.obstacle = _carry(edit, item, before)
                except SkillcError as problem:
                    edit.obstacle = problem.diagnostics[0].message
                yield edit


def _carry(edit: Edit, item: Equipment, before: Compilation) -> str:
    """Returns the obstacle, if there is one."""
    source = before.scan.sources.get(edit.source)
    if source and source.boundary:
        return "it comes from a library"
    if not edit.source.endswith(".md"):
        return "only a subagent's source in Markdown takes edits"
    old, _ = _said(edit.path, edit.expected, before)
    new, meaning = _said(edit.path, edit.edited, before)

    def change(text: str) -> str:
        text = with_body_edit(text, edit.source, old.get("prompt", ""), new.get("prompt", ""))
        if old.get("description") == new.get("description"):
            return text
        return with_frontmatter(text, edit.source, {"description": new.get("description")})

    edit.new = patched(before.files.read_bytes(edit.source), edit.source, change)
    overlay = Overlay(before.files)
    overlay.write(edit.source, edit.new)
    built = Workspace(before.files.root).rehearse(overlay, before).content_at(edit.path)
    if built is None or _said(edit.path, built, before) != (new, meaning):
        return "only a subagent's prompt and description take edits"
    return ""


def _said(path: str, data: bytes, before: Compilation) -> Said:
    found = home_around(path, before.project.registry.all())
    for item in found[1].read(path, decode(data, path)) if found else ():
        return item.facts, item.portable.agent if item.portable else data
    return {}, data
