"""Where skillc may have written subagents, servers and hooks."""

import re
from collections.abc import Iterable

from skillc.backends.equipment import agents, hooks, servers
from skillc.backends.equipment.hook_lines import RUNNER_FOLDER
from skillc.backends.equipment.native import NativeHome
from skillc.backends.tools import Tool
from skillc.engine.compile.existing import ExistingInProject
from skillc.lockfile import LIBRARY_SCRIPTS

_ANY_PACKAGE = "(?:.+/)?"


def _homes(tools: Iterable[Tool], for_user: bool = False) -> list[NativeHome]:
    kinds = (agents.homes, servers.homes, hooks.homes)
    return [home for tool in tools for homes in kinds for home in homes(tool, for_user)]


def whole_files_pattern(tools: Iterable[Tool]) -> re.Pattern[str]:
    patterns = {f"{re.escape(RUNNER_FOLDER)}/[^/]+", f"{re.escape(LIBRARY_SCRIPTS)}/.+"}
    for home in _homes(tools):
        for ending in home.endings if home.is_written else ():
            patterns.add(f"{re.escape(home.path)}/[^/]*{re.escape(ending)}")
    return re.compile(f"{_ANY_PACKAGE}(?:{'|'.join(patterns)})")


def settings_pattern(tools: Iterable[Tool]) -> re.Pattern[str]:
    names = {home.path for home in _homes(tools) if home.is_written and not home.endings}
    return re.compile(f"{_ANY_PACKAGE}(?:{'|'.join(map(re.escape, names))})")


def places_read(tool: Tool, existing: ExistingInProject, for_user: bool) -> set[str]:
    """For its subagents, servers and hooks, with the scripts that all tools share."""
    scripts = [f"~/{RUNNER_FOLDER}"] if for_user else [RUNNER_FOLDER, LIBRARY_SCRIPTS]
    local = [*scripts, *(home.path for home in _homes([tool], for_user))]
    places = {existing.located(path, tool) for path in local}
    return places | {existing.files.probe(path).real for path in places}
