"""What only libraries' items have: scripts to copy, and hooks in one tool's own format."""

import json

from skillc import paths
from skillc.diagnostics import warning
from skillc.engine.compile.outputs import File, ItemFiles, Outputs, SettingsEntry
from skillc.engine.compile.shared_files import AssembledScope
from skillc.equipment import Equipment
from skillc.filenames import LIBRARIES


def is_supplied_as_usual(scope: AssembledScope, item: Equipment) -> bool:
    return not _is_native_hook(item) and not _is_bound_to_project(scope, item)


def _is_native_hook(item: Equipment) -> bool:
    return item.common.kind == "hook" and "hooks" in item.common.extra


def _is_bound_to_project(scope: AssembledScope, item: Equipment) -> bool:
    return scope.request.user and (bool(item.common.assets) or _is_native_hook(item))


def supply_from_libraries(scopes: list[AssembledScope]) -> Outputs:
    outputs, copied = Outputs(), set[str]()
    for scope in scopes:
        for key, item in scope.equipment.items():
            if key in scope.unsound or not paths.is_within(item.origin.path, LIBRARIES):
                continue
            if _is_bound_to_project(scope, item):
                message = f"`{key}` is not installed for the user: it needs its library's files"
                outputs.diagnostics.append(warning("left-out", message, None, "build the project"))
                continue
            _add_scripts(scope, item, copied, outputs)
            if _is_native_hook(item) and not scope.folder:
                _add_native_hooks(scope, item, outputs)
    return outputs


def _add_scripts(scope: AssembledScope, item: Equipment, done: set[str], outputs: Outputs) -> None:
    """The fetched copy is not in git, and a teammate may not have skillc."""
    from skillc.lockfile import LIBRARY_SCRIPTS

    assets = [asset for asset in item.common.assets if asset.path not in done]
    if assets:
        done.update(asset.path for asset in assets)
        files = tuple(File(a.path, a.digest, a.executable, a.source, a.private) for a in assets)
        read = scope.project.files.read_bytes
        outputs.files.append(ItemFiles(item.origin.path, files, lambda file: read(file.asset)))
        outputs.places.add(LIBRARY_SCRIPTS)


def _add_native_hooks(scope: AssembledScope, item: Equipment, outputs: Outputs) -> None:
    from skillc.frontends.plugin_layouts import layouts

    [name] = item.common.targets
    path = next(one.hook_settings for one in layouts().values() if one.tool == name)
    if name not in (tool.name for tool in scope.sites.tools):
        message = f"`{item.key}` is not built: only `{name}` can run it, which is not a target"
        outputs.diagnostics.append(warning("left-out", message, None, "add it to `targets`"))
        return
    outputs.places.add(path)
    for event, groups in json.loads(item.common.extra["hooks"]).items():
        for group in groups:
            entry = SettingsEntry(path, ("hooks", event), group, item.key, item.origin.path, True)
            outputs.entries.append(entry)
