"""The hooks of one scope, as each tool's outputs."""

import json

from skillc import paths
from skillc.backends.equipment.hook_files import handler, whole_files
from skillc.backends.equipment.hook_lines import Call, runner_files, runner_path
from skillc.backends.equipment.hook_styles import HookStyle, hook_styles
from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, note, warning
from skillc.engine.compile.equipping.wanted import Wanted
from skillc.engine.compile.outputs import (
    ALL_HOOKS,
    Outputs,
    SettingsEntry,
    Shortfall,
    text_files,
)
from skillc.engine.compile.shared_files import AssembledScope
from skillc.equipment import Equipment, Hook


def supply_hooks(scope: AssembledScope, wanted: list[Wanted]) -> Outputs:
    outputs = Outputs()
    by_tool: dict[str, list[Wanted]] = {}
    shortfalls: dict[tuple[str, str, str], list[str]] = {}
    for one in wanted:
        if _comes_from_root(scope, one):
            continue
        if obstacle := _obstacle(scope, one):
            key, code = one.item.key, "hook-left-out"
            shortfalls.setdefault((key, code, obstacle), []).append(one.tool.title)
            outputs.shortfalls.append(Shortfall(scope.folder, key, one.tool.name, code))
            continue
        by_tool.setdefault(one.tool.name, []).append(one)
        if _hook(one).event not in hook_styles()[one.tool.name].dialect.replies:
            unheard = (one.item.key, "hook-unheard", "runs in {}, but no model is told its output")
            shortfalls.setdefault(unheard, []).append(one.tool.title)
    for (key, code, words), titles in shortfalls.items():
        outputs.diagnostics.extend(_shortfall(scope, scope.equipment[key], code, words, titles))
    if not by_tool:
        return outputs
    runner = runner_path(scope.folder)
    if scope.request.user:
        runner = scope.existing.located(f"~/{runner}", Tool())
    _add_files(outputs, runner_files(runner))
    for group in by_tool.values():
        _supply_tool(scope, group, runner, outputs)
    outputs.diagnostics.extend(_trust_steps(list(by_tool.values())))
    if not scope.request.user:
        outputs.diagnostics.extend(_ignored_runner(scope, runner, outputs))
    return outputs


def _trust_steps(groups: list[list[Wanted]]) -> list[Diagnostic]:
    steps = []
    for group in groups:
        tool = group[0].tool
        trust = hook_styles()[tool.name].trust
        if trust and not all("hook-trust" in one.item.common.silence for one in group):
            steps.append(f"{tool.title}: {trust}.")
    if not steps:
        return []
    return [note("hook-trust", f"hooks run once you allow them. {' '.join(steps)}")]


def _ignored_runner(scope: AssembledScope, runner: str, outputs: Outputs) -> list[Diagnostic]:
    """A clone with a guard's entry and no runner has every shell command blocked."""
    written = {file.path for item in outputs.files for file in item.files}
    needed = {path for path in written if paths.parent(path) == paths.parent(runner)}
    callers = (written - needed) | {entry.path for entry in outputs.entries}
    ignored = scope.project.files.ignored(sorted(needed | callers))
    if needed.isdisjoint(ignored) or callers <= ignored:
        return []
    message = f"git ignores {min(needed & ignored)}, which {min(callers - ignored)} needs"
    advice = f"let git see {paths.parent(runner)}, or else a clone's hooks cannot run"
    return [warning("hook-runner-ignored", message, None, advice)]


def _hook(one: Wanted) -> Hook:
    assert one.item.hook
    return one.item.hook


def _place(scope: AssembledScope, style: HookStyle) -> str:
    return style.user_file if scope.request.user else style.file


def _root_gives(scope: AssembledScope, key: str, tool: Tool) -> bool:
    """Whether a tool that starts in this package also loads a hook of that name from the root."""
    root, style = scope.parent, hook_styles().get(tool.name)
    if not root or key not in root.equipment or tool not in root.sites.tools:
        return False
    return not style or style.packages != "start"


def _comes_from_root(scope: AssembledScope, one: Wanted) -> bool:
    return one.is_inherited and _root_gives(scope, one.item.key, one.tool)


def _obstacle(scope: AssembledScope, one: Wanted) -> str:
    """Why a tool cannot get a hook, with a gap for the tools' names."""
    style = hook_styles().get(one.tool.name)
    if not style or not _place(scope, style):
        return "does not run in {}: skillc knows no place for it there"
    if _hook(one).event not in style.events:
        return "does not run in {}: its event never fires there"
    if scope.request.user and _hook(one).skill:
        return "does not run in {} with `--user`: its skill belongs to one project"
    if scope.folder and style.packages == "root":
        return "does not run in {}: only the root's hooks are loaded there"
    if _root_gives(scope, one.item.key, one.tool):
        return "does not run in {}: the root's hook of that name runs there"
    return ""


def _shortfall(
    scope: AssembledScope, item: Equipment, code: str, words: str, titles: list[str]
) -> list[Diagnostic]:
    if code in (*item.common.silence, *scope.config.silence):
        return []
    message = f"the hook `{item.name}` {words.format(', '.join(titles))}"
    advice = f"name the other tools in its `targets`, or put `{code}` under `silence`"
    return [warning(code, message, item.origin.span(), advice)]


def _call(scope: AssembledScope, one: Wanted) -> Call:
    """A guest that is a target has its own copy, or is meant to have none. Others use this one."""
    targets = list(scope.sites.tools)
    for configured in scope.project.scopes:  # `-t` may have left some out
        if configured.folder in ("", scope.folder):
            targets += configured.tools
    served = set()
    for tool in targets:
        style = hook_styles().get(tool.name)
        if style and _place(scope, style):
            served.add(tool.name)
    guests = hook_styles()[one.tool.name].guests
    not_in = tuple(guest for guest in guests if guest in served or one.item.common.targets)
    return Call(one.item.name, _hook(one), "" if one.is_inherited else scope.folder, not_in)


def _supply_tool(scope: AssembledScope, group: list[Wanted], runner: str, outputs: Outputs) -> None:
    tool = group[0].tool
    style = hook_styles()[tool.name]
    path = scope.existing.located(_place(scope, style), tool)
    calls = [_call(scope, one) for one in group]
    if style.endings:
        private = 0
        for one in group:
            private |= one.item.origin.private
        texts = whole_files(tool.name, calls, runner, path)
        _add_files(outputs, texts, private, executable=style.shape == "scripts")
    else:
        outputs.places.add(path)
        if style.version:
            version = json.loads(style.version)
            outputs.entries.append(SettingsEntry(path, ("version",), version, "hook:", ALL_HOOKS))
        for one, call in zip(group, calls, strict=True):
            keys, value = handler(tool.name, call, runner)
            key, origin = one.item.key, one.item.origin
            entry = SettingsEntry(path, keys, value, key, origin.path, True, origin.private)
            outputs.entries.append(entry)


def _add_files(
    outputs: Outputs, texts: dict[str, str], private: int = 0, executable: bool = False
) -> None:
    outputs.places.update(map(paths.parent, texts))
    outputs.files.append(text_files(ALL_HOOKS, texts, private, executable=executable))
