"""Each tool's view before and after an import and its build, and the finds that would harm it."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from skillc import paths
from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, error
from skillc.engine.compile import Compilation
from skillc.engine.compile.shared_files import INDEX_SECTION
from skillc.frontends.in_place import NEEDS_COMPILING
from skillc.frontends.native_dialects import imports
from skillc.importing.harm import Harm, ProofTree
from skillc.importing.reading import Find, is_rule
from skillc.importing.staging import ImportPlan
from skillc.names import name_for_file
from skillc.view.comparing import Change, Comparison, compare
from skillc.view.model import Item
from skillc.view.wording import in_words

WOULD_CHANGE = "would-change"
_ADVICE = {
    "name": "it works where it is; to import it, give it a name of `a-z`, `0-9` and `-` first",
    "activation": "it works where it is; to import it, make every tool load it at the same moments",
    "depth": "have its scripts ask git for the repository's root, and import it again",
    "twice": "merge the two texts, and import it again",
}
NAME_IT = "it works where it is; to move it all the same, name it"
_WORKS_AS_IT_IS = "it works where it is, and needs no import"


def would_change(reason: str, aspect: str = "") -> Diagnostic:
    return error(WOULD_CHANGE, reason, None, _ADVICE.get(aspect, _WORKS_AS_IT_IS))


class Proof:
    def __init__(self, before: Compilation, finds: list[Find]) -> None:
        self.before = before
        self._originals = [one for find in finds for one in (find, *find.copies)]
        self._old_sources = _Sources(before)

    @cached_property
    def _old(self) -> ProofTree:
        registry = self.before.project.registry
        names = [tool.name for scope in self.before.project.scopes for tool in scope.tools]
        names += [*imports().always_guarded, *(one.spot.place.tool for one in self._originals)]
        tools = registry.tools((name, None) for name in dict.fromkeys(filter(None, names)))
        tree = ProofTree(self.before.tree(), registry, tools)
        tree.folders = sorted({*tree.folders, *(one.spot.scope for one in self._originals)})
        return tree

    def objections(
        self, after: Compilation, stage: ImportPlan, failed: set[Find]
    ) -> dict[Find, Diagnostic]:
        """`failed` are left out already, and may be why something else looks wrong."""
        if not any(one.spot.is_ours for one in stage.originals):
            return {}
        old = self._old
        new = ProofTree(after.tree(), old.registry, old.tools, old.folders)
        blame = _Blame(stage, self._old_sources, _Sources(after))
        targets = {tool.name for scope in after.project.scopes for tool in scope.tools}
        carried = {real for one in self._originals for real in one.files.values()}
        causes: dict[Find, Diagnostic] = {}
        suspected: dict[Find, Diagnostic] = {}
        for comparison in compare(old, new):
            tool = comparison.after.tool
            changes = [*Harm(comparison, old, new, carried).changes()]
            for change in filter(None, (blame.judged(one, comparison) for one in changes)):
                cause = _objection(change, tool, tool.name in targets)
                if find := blame.owner(change):
                    causes.setdefault(find, cause)
                else:
                    suspected = dict.fromkeys(blame.suspects(change), cause) | suspected
            causes = dict(_lost_to_clones(comparison, blame)) | causes
        return causes if causes or failed else suspected


def _objection(change: Change, tool: Tool, is_target: bool) -> Diagnostic:
    words = in_words(change)[2:]
    if change.effect == "twice":
        return would_change(f"{tool.title} would get {words}", "twice")
    if change.before:
        cause = would_change(f"{tool.title} would see a change: {words}", change.aspects[0])
    else:
        cause = would_change(f"{tool.title} would lose {words}")
    if is_target:
        return cause
    return replace(cause, help=f"add `{tool.name}` to `targets`, and import it again")


def _lost_to_clones(comparison: Comparison, blame: "_Blame") -> Iterator[tuple[Find, Diagnostic]]:
    """An agent in the cloud has only what is committed."""
    before, after = comparison.before.items, comparison.after.items
    ignored = blame.stage.ignored([item.real for item in (*before, *after)])
    had = {blame.old_owner(item) for item in before if item.real not in ignored}
    kept = {blame.new_owner(item) for item in after if item.real not in ignored}
    for item in after:
        if (find := blame.new_owner(item)) and find in had and find not in kept:
            reason = f"in a fresh clone {comparison.after.tool.title} would lack it"
            reason += f": git ignores {item.real}, by {ignored[item.real]}"
            yield find, replace(would_change(reason), help="change that rule, and import it again")


class _Sources:
    """Where each item of a built tree comes from."""

    def __init__(self, compilation: Compilation) -> None:
        self.compilation = compilation

    @cached_property
    def _by_output(self) -> dict[str, str]:
        items = self.compilation.outputs.files
        return {file.path: item.source for item in items for file in item.files if not file.asset}

    def of(self, item: Item) -> str:
        if not item.is_section:
            return self._by_output.get(item.real, item.real)
        for scope in self.compilation.scopes:
            if item.real in scope.blocks and item.name in scope.entries:
                return scope.entries[item.name].skill.origin.path
        return ""

    def is_output(self, item: Item) -> bool:
        """Or what an output imports."""
        return item.is_section or (item.imported_by or item.real) in self._by_output


class _Blame:
    def __init__(self, stage: ImportPlan, old: _Sources, new: _Sources) -> None:
        self.stage, self.old, self.new = stage, old, new
        self._owners = {path: find for path, (_, find) in stage.made_of.items()}
        for original, find in stage.originals.items():
            self._owners |= dict.fromkeys(original.files.values(), find)
        self._owners |= {find.home: find for find in stage.finds if find.exists}
        # By the path of a file that is not held to its own reading: what it stands for.
        self._made_of = {output.spot.real: parts for parts, output in stage.joined}
        for find in stage.finds:
            for copy in find.copies if find.is_generators_source else ():
                self._made_of[copy.skill.origin.path] = [find]
        for one in old.compilation.errors:
            if one.code == NEEDS_COMPILING and one.span and one.span.path in self._owners:
                self._made_of[one.span.path] = [self._owners[one.span.path]]

    def old_owner(self, item: Item) -> Find | None:
        return self._owners.get(self.old.of(item))

    def new_owner(self, item: Item) -> Find | None:
        return self._owners.get(self.new.of(item))

    def owner(self, change: Change) -> Find | None:
        if change.effect == "removed":
            return self.old_owner(change.item)
        return (change.before and self.old_owner(change.before)) or self.new_owner(change.item)

    def suspects(self, change: Change) -> list[Find]:
        """For a change in something that is not imported: what may hide it, or bring it again."""
        item, finds = change.before or change.item, self.stage.finds
        if item.is_section and item.name == INDEX_SECTION:
            return []
        stem = name_for_file(paths.base(self.old.of(item)).partition(".")[0])
        namesakes = [find for find in finds if find.skill.name in (item.name, stem)]
        shared = [f for f in finds if f.skill.activation == item.activation == "always"]
        added = self.stage.added_targets
        adding = [f for one, f in self.stage.originals.items() if one.spot.place.tool in added]
        return namesakes or shared or adding or list(finds)

    def judged(self, change: Change, comparison: Comparison) -> Change | None:
        """An output, also another generator's, is judged against its source, which must arrive."""
        old = change.before or change.item
        parts = self._made_of.get(self.old.of(old))
        if not parts and self.old.is_output(old) and (find := self.old_owner(old)):
            parts = [find]
        if not parts or change.effect == "twice":
            return change
        held = ("files", "depth") if is_rule(parts[0].skill) else ("name", "files", "depth")
        if aspects := tuple(one for one in change.aspects if one in held):
            return replace(change, aspects=aspects)
        given = {self.new_owner(item) for item in comparison.after.items}
        return None if given.issuperset(parts) else Change("removed", old)
