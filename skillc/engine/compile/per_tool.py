"""`per_tool`: which tools go without which items. Later stages see only narrower `targets`."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillc.diagnostics import Diagnostic, error
from skillc.engine.project import Project, Scope
from skillc.engine.request import Request
from skillc.ir import Outline
from skillc.resolve.choices import Choices
from skillc.resolve.closure import with_requirements
from skillc.resolve.model import Names, Resolution

Withheld = dict[str, dict[str, str]]  # by item and tool: why the tool goes without it


class PerTool:
    def __init__(
        self, project: Project, scope: Scope, request: Request, names: Names, above: Withheld
    ) -> None:
        """`above` is what the root withholds of the items that this scope has from it."""
        self.registry, self.items, self.above = project.registry, names.skills, above
        tools = [*scope.tools, *project.requested_tools(request)]
        self.tools = sorted({tool.name for tool in tools})
        self.choices = {t: Choices(project.layers, scope.folder, names, t) for t in self.tools}
        self.withheld: Withheld = {}

    def _meant_for(self, name: str) -> list[str]:
        """Unknown tools stay, for placement to report."""
        found = []
        for typed in self.items[name].targets:
            tool = self.registry.find(typed)
            found.append(tool.name if tool else typed)
        return found or self.tools

    def _why_not(self, name: str, tool: str) -> str:
        """Empty if the tool is to have it for its own sake."""
        if not (choices := self.choices.get(tool)):
            return ""
        if rule := choices.disabled.get(name):
            return str(rule)
        if choices.limit and name not in choices.enabled:
            return f"{choices.limit.label('enable')} does not match it"
        return self.above.get(name, {}).get(tool, "")

    def wanted_by_some_tool(self, wanted: list[str]) -> list[str]:
        kept = []
        for name in wanted:
            reasons = {tool: self._why_not(name, tool) for tool in self._meant_for(name)}
            if all(reasons.values()):
                self.withheld[name] = reasons
            else:
                kept.append(name)
        return kept

    def withhold(
        self, wanted: list[str], resolution: Resolution
    ) -> Iterator[tuple[str, Diagnostic]]:
        """A tool gets what it wants, and what that requires. Yields the items that are at fault."""
        selected = [*wanted, *resolution.brought]
        needs = {}
        for name in selected:
            needs[name] = (*resolution.needs.get(name, ()), *resolution.uses.get(name, ()))
            self.withheld.pop(name, None)
        for tool in self.tools:
            own = {name for name in wanted if not self._why_not(name, tool)}
            given = with_requirements(own, needs)
            for name in selected:
                if tool not in self._meant_for(name):
                    continue
                if name not in given or name in self.choices[tool].disabled:
                    reason = self._why_not(name, tool) or "nothing that it gets requires it"
                    self.withheld.setdefault(name, {})[tool] = reason
                else:
                    yield from self._disabled_among(needs[name], name, tool)

    def _disabled_among(
        self, needs: Iterable[str], name: str, tool: str
    ) -> Iterator[tuple[str, Diagnostic]]:
        for needed in needs:
            if needed in self.choices[tool].disabled:
                message = f"`{name}` requires `{needed}`, which is disabled for {tool}"
                advice = f"disable `{name}` for {tool} too, or enable `{needed}` for it"
                span = self.items[name].origin.span("requires")
                yield name, error("disabled-skill", message, span, advice)

    def narrowed(self, item: Outline) -> Outline:
        """One that is required, and left with no tool, keeps its own: no `targets` means all."""
        left = [tool for tool in self._meant_for(item.key) if tool not in self.withheld[item.key]]
        return replace(item, targets=tuple(left)) if left else item
