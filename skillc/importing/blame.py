"""The find that a change in a tool's view comes from."""

from functools import cached_property

from msgspec.structs import replace

from skillc import paths
from skillc.engine.compile import INDEX_SECTION, Compilation
from skillc.frontends.in_place import NEEDS_COMPILING
from skillc.importing.reading import Find, is_rule
from skillc.importing.staging import ImportPlan
from skillc.names import name_for_file
from skillc.view.comparing import Change, Comparison
from skillc.view.model import Item


class Sources:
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


class Blame:
    def __init__(self, stage: ImportPlan, old: Sources, new: Sources) -> None:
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
        if not parts or change.effect == "twice" or "cut" in change.aspects:
            return change
        held = ("files", "depth") if is_rule(parts[0].skill) else ("name", "files", "depth")
        if aspects := tuple(one for one in change.aspects if one in held):
            return replace(change, aspects=aspects)
        given = {self.new_owner(item) for item in comparison.after.items}
        return None if given.issuperset(parts) else Change("removed", old)
