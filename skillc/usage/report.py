"""The logs' loads, held against the project's skills."""

import os
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from msgspec import Struct

from skillc import paths
from skillc.authoring.as_it_lies import workspace_to_read
from skillc.backends.tools import Tool
from skillc.engine.compile import Compilation
from skillc.engine.request import Request
from skillc.usage.checkouts import Checkouts
from skillc.usage.formats import log_formats
from skillc.usage.offered import Offered
from skillc.usage.storage import LogFiles, log_files
from skillc.usage.tally import Tally


class UnreadLog(Struct):
    path: str
    reason: str


class ToolLogs(Struct):
    tool: str
    status: Literal["understood", "not understood", "no sessions", "unsupported"]
    sessions: int = 0  # a subagent's own log is one too
    first: datetime | None = None
    last: datetime | None = None
    unread: list[UnreadLog] = []


class Loads(Struct):
    loads: int
    typed: int  # those among them that the user asked for
    last: datetime


class SkillUsage(Struct):
    name: str
    status: Literal["used", "unused", "rule", "index", "unknown"] = "unknown"
    loads: int = 0
    last: datetime | None = None
    tools: dict[str, Loads] = {}
    unused_in: list[str] = []  # the tools whose logs would show a load, and show none
    tokens: dict[str, int] = {}  # with every request, by tool


class Usage(Struct):
    tools: list[ToolLogs]
    skills: list[SkillUsage]


def usage_in(
    root: str | os.PathLike[str] = ".", targets: Iterable[str] = (), since: datetime | None = None
) -> Usage:
    """Of the project around a folder or, without one, of its repository."""
    return usage_of(workspace_to_read(root, Request(())).compile(), targets, since)


def usage_of(
    compilation: Compilation, targets: Iterable[str] = (), since: datetime | None = None
) -> Usage:
    """Without `targets`, of the project's tools and of any other that was used in it."""
    registry = compilation.project.registry
    named = registry.named(targets)
    configured = {tool.name for scope in compilation.scopes for tool in scope.sites.tools}
    tools = named or registry.named([*configured, *log_formats()])
    files = {tool.name: _files_of(tool) for tool in tools}
    used = {name for name, found in files.items() if found.paths or found.unlisted}
    tools = [tool for tool in tools if named or tool.name in configured | used]
    offered, checkouts = Offered(compilation, tools), Checkouts(compilation.files.root)
    skills = {name: SkillUsage(name) for name in sorted(set(offered.names.values()))}
    since = since and since.astimezone()
    read = []
    for tool in tools:
        logs = ToolLogs(tool.name, "unsupported")
        if log_format := log_formats().get(tool.name):
            tally = Tally(log_format, checkouts, offered.skill_of, since)
            tally.problems.update(files[tool.name].unlisted)
            for path in files[tool.name].paths:
                tally.read(path)
            logs = _summary(tool.name, tally)
            _add_loads(skills, tool.name, tally)
        if named or tool.name in configured or logs.status != "no sessions":
            read.append(logs)
    for skill in skills.values():
        _judge(skill, read, offered)
    return Usage(read, sorted(skills.values(), key=lambda skill: -skill.loads))


def _files_of(tool: Tool) -> LogFiles:
    log_format = log_formats().get(tool.name)
    if log_format and (home := log_format.home or tool.home):
        return log_files(home, log_format)
    return LogFiles([], {})


def _summary(tool: str, tally: Tally) -> ToolLogs:
    logs = ToolLogs(tool, "no sessions", len(tally.periods))
    if tally.periods:
        logs.status = "understood"
        logs.first = min(start for start, _ in tally.periods)
        logs.last = max(end for _, end in tally.periods)
    for path, reason in tally.problems.items():
        logs.status = "not understood"
        logs.unread.append(UnreadLog(paths.readable(path), reason))
    return logs


def _add_loads(skills: dict[str, SkillUsage], tool: str, tally: Tally) -> None:
    for time, name, is_typed in tally.loads():
        skill = skills[name]
        skill.loads += 1
        skill.last = max(time, skill.last or time)
        in_tool = skill.tools.setdefault(tool, Loads(0, 0, time))
        in_tool.loads += 1
        in_tool.typed += is_typed
        in_tool.last = max(time, in_tool.last)


def _judge(skill: SkillUsage, read: list[ToolLogs], offered: Offered) -> None:
    is_all_understood = all(logs.status != "not understood" for logs in read)
    for logs in read:
        if tokens := offered.tokens[logs.tool][skill.name]:
            skill.tokens[logs.tool] = tokens
        is_silent = logs.status == "understood" and logs.tool not in skill.tools
        if is_silent and _would_log(logs.tool, skill.name, offered):
            skill.unused_in.append(logs.tool)
    if skill.loads:
        skill.status = "used"
    elif skill.name in offered.rules:
        skill.status = "rule"
    elif skill.name in offered.indexes:
        skill.status = "index"
    elif skill.unused_in and is_all_understood:
        skill.status = "unused"


def _would_log(tool: str, name: str, offered: Offered) -> bool:
    if name in offered.rules:
        return False
    if not (item := offered.items[tool].get(name)):
        return name in offered.pointed_to[tool]
    unlogged = log_formats()[tool].unlogged
    if item.kind == "command":
        return "command" not in unlogged
    return item.activation != "files" and item.activation not in unlogged
