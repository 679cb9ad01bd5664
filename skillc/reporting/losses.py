"""The tools' views of what a build would leave, held against what the sources say."""

from collections.abc import Iterator

from skillc import paths
from skillc.engine.arrivals import Arrivals, built_tree
from skillc.engine.compile import CompiledScope, lost_keys
from skillc.reporting.tool_view import Effect, ToolView, describe
from skillc.view.wording import ACTIVATIONS


def project_views(scopes: list[CompiledScope], shared_only: bool = False) -> list[ToolView]:
    """Of each tool that these scopes are built for."""
    tools = {tool.name: tool for scope in scopes for tool in scope.sites.tools}
    tree = built_tree(scopes[0].compilation, tools.values(), shared_only)
    found = []
    for scope in scopes:
        lost = {name: lost_keys(scope, entry) for name, entry in scope.entries.items()}
        arrivals = [Arrivals(scope, tree, tool) for tool in scope.sites.tools]
        described = describe(tree, [one.view for one in arrivals], scope.folder)
        for report, arrived in zip(described, arrivals, strict=True):
            _add_sources(report, arrived)
            for name, by_tool in lost.items():
                for key in by_tool.get(report.tool, ()):
                    report.remark("lost", f"the key `{key}`", name)
        found += described
    return found


def _add_sources(report: ToolView, arrivals: Arrivals) -> None:
    scope, tool = arrivals.scope, arrivals.view.tool
    report.configured = tool in scope.sites.configured
    for key in scope.compilation.outputs.keys:
        if key.tool == tool and paths.is_within(key.path, scope.folder):
            report.settings.append(f"{key.path}: {key.value}")
    for name in scope.selected:
        for effect, message in _differences(name, arrivals):
            report.remark(effect, message, name)
    # A package that overrides or disables a skill cannot take the root's files away.
    repeated = {name for one in report.caveats if one.effect == "twice" for name in one.skills}
    for name, item in arrivals.of_the_root.items():
        if name not in repeated:
            report.remark("changed", f"the root's version is still found, in {item.place}", name)


def _differences(name: str, arrivals: Arrivals) -> Iterator[tuple[Effect, str]]:
    scope, tool = arrivals.scope, arrivals.view.tool
    if name in scope.unsound or name not in scope.entries:
        yield "lost", "not built, because of errors"
        return
    skill, items = scope.skills[name], arrivals.of_skills.get(name)
    # A repository that is no project gives nothing to any tool, so it can only lack things.
    if not items and (name in arrivals.in_place or scope.request.as_it_lies):
        return
    if not items:
        if not arrivals.is_meant_for_it(name):
            yield "lost", "`targets` in the source leaves this tool out"
        elif skill.origin.in_place:
            yield "lost", "it is given no copy; `skillc check` says why"
        elif name in arrivals.indexed:
            yield "changed", "it knows a package's skills only from the index"
        else:
            yield "lost", "it reads no place that has the text"
        return
    if not arrivals.is_meant_for_it(name):
        places = ", ".join(item.place for item in items)
        yield "changed", f"meant for other tools, but seen in {places}"
    activations = {item.activation for item in items}
    if len(activations - {"manual"}) > 1 and tool.lists != "nothing":
        yield "twice", f"in {' and '.join(sorted(item.place for item in items))}"
    if skill.activation == "manual" and "auto" in activations:
        yield "changed", "manual, but listed; the description says to wait for a request"
    elif skill.activation != "auto" and activations == {"auto"}:
        yield "changed", "no native form; the description says when the skill applies"
    elif skill.activation not in activations:
        meant, has = ACTIVATIONS[skill.activation], ACTIVATIONS[items[0].activation]
        yield "changed", f"{meant} in the source, but {has} in this tool"
    if skill.model_hint and skill.model_hint.min_context > tool.limits.context:
        yield "lost", f"more context needed than the usual {tool.limits.context:,}"
