"""One `enable` or `disable`: which items it means, in which packages and for which tools."""

from collections.abc import Iterator, Sequence

from skillc import paths
from skillc.authoring.choice_lists import Asked, ChoiceLists
from skillc.diagnostics import Diagnostic, SkillcError, error, quoted, warning
from skillc.engine.compile import Compilation, CompiledScope
from skillc.fs.overlay import Overlay
from skillc.resolve.closure import with_requirements
from skillc.resolve.model import requirements
from skillc.resolve.selection import is_name, matching

_MOST_NAMED = 3


def meant_tools(scope: CompiledScope, key: str) -> set[str]:
    """The targets that an item's own `targets` allows."""
    configured = {tool.name for tool in scope.sites.tools}
    named = scope.all_names.skills[key].targets
    found = filter(None, map(scope.project.registry.find, named))
    return configured & {tool.name for tool in found} if named else configured


def chosen_tools(scope: CompiledScope) -> dict[str, set[str]]:
    """Each item in the build, with the tools that it is chosen for."""
    keys = (*scope.selected, *scope.equipment)
    return {key: meant_tools(scope, key).difference(scope.withheld.get(key, ())) for key in keys}


def tools_by_item(compilation: Compilation, folders: Sequence[str] = ()) -> dict[str, set[str]]:
    """Each scope's own items and, for the packages in `folders`, the root's too.

    A tool that reads a source in place is left out, since no choice changes that.
    """
    found: dict[str, set[str]] = {}
    for scope in compilation.scopes:
        own = scope.own.outlines()
        for key, tools in chosen_tools(scope).items():
            if key in own or scope.folder in folders:
                found[paths.join(scope.folder, key)] = tools - holders_of(scope, key)
    return found


class Switch:
    def __init__(
        self, here: CompiledScope, patterns: Sequence[str], tools: Sequence[str], on: bool
    ) -> None:
        self.here, self.on = here, on
        self.tools = {tool.name for tool in here.project.registry.named(tools)}
        self.scopes = [here] if here.parent else here.compilation.scopes
        self.asked: dict[CompiledScope, Asked] = {scope: {} for scope in self.scopes}
        targets = {tool.name for scope in self.scopes for tool in scope.sites.tools}
        if absent := sorted(self.tools - targets):
            message = f"the project does not build for {quoted(absent)}"
            raise SkillcError(error("unknown-target", message, None, "add it to `targets`"))
        for pattern in patterns:
            self._find(pattern)

    def _find(self, typed: str) -> None:
        folder, pattern = "", typed
        if not typed.startswith("tag:"):
            folder, _, pattern = typed.rpartition("/")
        holders = []
        for scope in self.scopes:
            found = matching(pattern, scope.all_names) if folder in ("", scope.folder) else []
            if scope is not self.here and not folder:
                own = scope.own.outlines()
                found = [key for key in found if key in own]
            if found:
                self.asked[scope][found[0] if is_name(pattern) else pattern] = found
                holders.append(scope)
        if not holders:
            advice = self.here.all_names.suggest(pattern, "`skillc list --all` shows them all")
            raise SkillcError(error("unknown-skill", f"`{typed}` matches no skill", None, advice))
        if is_name(pattern) and len(holders) > 1 and self.here not in holders:
            named = quoted(paths.join(scope.folder, pattern) for scope in holders)
            message = f"several packages have a skill `{typed}`"
            raise SkillcError(error("ambiguous-skill", message, None, f"name one: {named}"))

    def write(self, overlay: Overlay) -> None:
        lists = ChoiceLists(self.here.project)
        for scope, asked in self.asked.items():
            if not asked:
                continue
            folder = scope.folder if scope.is_package else ""
            if self.on:
                self._turn_on(lists, scope, folder, asked)
            else:
                for tool in sorted(self.tools) or [""]:
                    lists.turn_off(asked, folder, scope.all_names, tool)
        lists.write(overlay)

    def _turn_on(self, lists: ChoiceLists, scope: CompiledScope, folder: str, asked: Asked) -> None:
        """With what they require. For some tools only, the others stay as they are."""
        names, chosen = scope.all_names, chosen_tools(scope)
        needs = {}
        for key, item in names.skills.items():
            needs[key] = names.found(reference for _, reference, _ in requirements(item))
        items = {key for found in asked.values() for key in found}
        needed = sorted(with_requirements(items, needs) - items)
        targets = {tool.name for tool in scope.sites.tools}
        revived: list[str] = []
        for tool in ("", *sorted(self.tools or targets)):
            disabled = lists.choices(folder, names, tool).disabled
            required = {key: [key] for key in needed if key in disabled}
            lists.turn_on(asked | required, folder, names, tool)
            if not tool:
                revived += required
        if not self.tools:
            return
        # The shared lists have now turned them on for the other tools too, which is taken back.
        for tool in sorted(targets - self.tools):
            allows = lists.choices(folder, names, tool).allows
            new: Asked = {}
            for pattern, found in (asked | {key: [key] for key in revived}).items():
                due = [key for key in found if tool not in chosen.get(key, ()) and allows(key)]
                due = [key for key in due if tool in meant_tools(scope, key)]
                new |= {pattern: found} if due == found else {key: [key] for key in due}
            lists.turn_off(new, folder, names, tool)

    def _outcomes(self, after: Compilation) -> Iterator[tuple[CompiledScope, str, bool]]:
        """Each item that was asked for, and whether by its name."""
        for was, now in zip(self.here.compilation.scopes, after.scopes, strict=True):
            for pattern, found in self.asked.get(was, {}).items():
                for key in found:
                    yield now, key, is_name(pattern)

    def verify(self, after: Compilation) -> None:
        """Raises for an item that was named, and that no list can turn on."""
        if not self.on:
            return
        for scope, key, is_named in self._outcomes(after):
            if not is_named:
                continue
            if barred := sorted(self.tools - meant_tools(scope, key)):
                message, advice = f"`{key}` is not for {quoted(barred)}", "change its `targets`"
            elif key in scope.own.on_request and key not in scope.selected:
                message, advice = f"`{key}` was not taken from its library", "`skillc add` takes it"
            elif (key not in scope.selected and key not in scope.equipment) or (
                (self.tools or meant_tools(scope, key)) & scope.withheld.get(key, {}).keys()
            ):
                message, advice = f"the root leaves `{key}` out", "enable it there"
            else:
                continue
            raise SkillcError(error("not-enabled", message, None, advice))

    def warnings(self, after: Compilation) -> list[Diagnostic]:
        """Tools that still see what they are not to have."""
        in_place: dict[str, list[str]] = {}
        leaked: dict[tuple[str, str], list[str]] = {}
        for scope, key, _ in self._outcomes(after):
            off = set(scope.withheld.get(key, ()))
            if not self.on:
                off = self.tools or {tool.name for tool in scope.sites.tools}
            holders = holders_of(scope, key)
            for tool in sorted(off & holders):
                in_place.setdefault(tool, []).append(key)
            if placement := scope.placements.get(key):
                for tool in sorted(off - holders):
                    for place in placement.layout.seen.get(tool, ())[:1]:
                        leaked.setdefault((tool, place), []).append(key)
        found = []
        for tool, keys in in_place.items():
            message = f"{tool} still has {_some(keys)}: it reads the source where it lies"
            advice = "`skillc import` moves a source out of the tool's own folder"
            found.append(warning("still-chosen", message, None, advice))
        for (tool, place), keys in leaked.items():
            message = f"{tool} still sees {_some(keys)} in {place}, which other tools need"
            advice = "disable it for the tools that share that place too"
            found.append(warning("still-chosen", message, None, advice))
        return found


def holders_of(scope: CompiledScope, key: str) -> set[str]:
    """The tools that read an item's source where it lies."""
    if item := scope.declared_equipment.get(key):
        return set(item.holders)
    origin, originals = scope.declared[key].origin, scope.scan.originals
    return set(originals.holders[origin.path].names) if originals and origin.in_place else set()


def _some(keys: list[str]) -> str:
    rest = len(keys) - _MOST_NAMED
    return quoted(keys[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
