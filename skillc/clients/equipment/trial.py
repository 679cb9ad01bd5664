"""One turn of one tool, in which its model uses every subagent, server and hook."""

import hashlib
import json
import re
import time
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec.structs import replace

from skillc import paths
from skillc.backends.tools import Tool
from skillc.checks.results import Result
from skillc.clients.copying import ProjectCopy
from skillc.clients.equipment.agents import abilities_of, agent_checks, agent_tests
from skillc.clients.equipment.copying import blank_scripts, equipment_files
from skillc.clients.equipment.foreseen import excused, foreseen
from skillc.clients.equipment.hooks import HookChecks, hook_tests
from skillc.clients.equipment.model import PROMPT
from skillc.clients.equipment.rehearsal import Check, Rehearsal
from skillc.clients.equipment.servers import ANSWERS, server_check
from skillc.clients.equipment.stand_ins import VARIABLE
from skillc.clients.isolation import scratch_and_listener
from skillc.clients.judging import Verdict
from skillc.clients.recipes import EquipmentRecipe, filled
from skillc.clients.turn import Client, FileSet, scratch_values
from skillc.engine.compile import CompiledScope, wanted_of
from skillc.equipment import Equipment
from skillc.frontends.tool_names import McpTool

# Any value would change how the sandbox or the tool starts, so these are empty.
_STEERING = re.compile(r"(?i:LD_.*|.*_PROXY)|NODE_OPTIONS|PYTHONHOME|BASH_ENV|XDG_.*")


def equipment_results(
    scope: CompiledScope, tool: Tool, keys: list[str], client: Client | str, copy: ProjectCopy
) -> list[Result]:
    """Of the items with these keys. `client` may be the reason why the tool cannot be run."""
    items = []
    results: list[Result] = []
    for item in scope.equipment.values():
        items += [wanted.item for wanted in wanted_of(scope, item, [tool])]
        if tool.name in item.holders:
            results += _not_run([item], tool, "the tool reads a person's file, which is not copied")
    if isinstance(client, str):
        results += _not_run(items, tool, client)
    elif not client.recipe.equipment:
        results += _not_run(items, tool, "skillc has no way to make this tool use it headless")
    elif not client.isolation.hides_files:
        results += _not_run(items, tool, "it could run commands, which takes bubblewrap")
    elif any(item.key in keys for item in items):
        results += _Trial(scope, tool, client, items).results(client.recipe.equipment, copy)
    return [one for one in results if one.skill in keys]


def _not_run(items: list[Equipment], tool: Tool, reason: str) -> Iterator[Result]:
    for item in items:
        tests = [ANSWERS]
        if item.agent:
            tests = agent_tests(item.agent)
        elif item.hook:
            tests = hook_tests(item.hook)
        for test in tests:
            yield Result(item.key, test, tool.name, "not run", reason)


class _Trial:
    def __init__(
        self, scope: CompiledScope, tool: Tool, client: Client, items: list[Equipment]
    ) -> None:
        self._scope, self._tool, self._client, self._items = scope, tool, client, items
        self._servers = {item.key: item.server for item in items if item.server}

    def results(self, recipe: EquipmentRecipe, copy: ProjectCopy) -> list[Result]:
        began = time.monotonic()
        with scratch_and_listener() as (scratch, listener):
            values = scratch_values(scratch, listener) | {"prompt": PROMPT}
            rehearsal = Rehearsal(recipe, scratch, values["url"], self._scope.folder)
            checks = list(self._checks(rehearsal))
            problem = ""
            if any(callable(check.verdict) for check in checks):
                files = self._files(rehearsal, copy)
                environment = self._set_up(rehearsal, files, values)
                commands = filled([self._client.recipe.setup, self._arguments(rehearsal)], values)
                model = rehearsal.model
                problem = self._client.converse(commands, environment, scratch, listener, model)
            verdicts = list(self._verdicts(checks, len(rehearsal.model.requests), problem))
        share = (time.monotonic() - began) / len(checks)
        return [Result(one.key, one.test, self._tool.name, *said, share) for one, said in verdicts]

    def _checks(self, rehearsal: Rehearsal) -> Iterator[Check]:
        agents = [(item, item.agent) for item in self._items if item.agent]
        named = [one for _, agent in agents for one in abilities_of(agent)]
        server_tools = [one for one in named if isinstance(one, McpTool) and one.tool]
        for key, server in self._servers.items():
            tools = sorted(one.tool for one in server_tools if one.server == server.name)
            yield server_check(rehearsal, key, server, tools)
        hooks = {item.key: item.hook for item in self._items if item.hook}
        own = self._scope.own.equipment
        homes = {key: rehearsal.folder if key in own else "" for key in hooks}
        yield from HookChecks(rehearsal, hooks, homes).checks()
        for item, agent in agents:
            excuse = foreseen(self._scope, self._tool, item.key)
            yield from agent_checks(rehearsal, item, agent, excuse)

    def _files(self, rehearsal: Rehearsal, copy: ProjectCopy) -> FileSet:
        compilation, stand_ins = self._scope.compilation, rehearsal.stand_ins
        words = [word for one in stand_ins.programs for word in one.words[1:]]
        files: FileSet = {**blank_scripts(compilation.files, words, rehearsal.folder)}
        files |= copy.files_for(name for item in self._items for name in self._needed_by(item))
        for path, data in equipment_files(compilation, files).items():
            text = data.decode(errors="surrogateescape")
            files[path] = stand_ins.redirected(text).encode(errors="surrogateescape")
        # A tool does not write over a file that its model has not read.
        return {path: data for path, data in files.items() if path not in rehearsal.edited}

    def _needed_by(self, item: Equipment) -> list[str]:
        return list(self._scope.names.found(item.agent.skills)) if item.agent else []

    def _set_up(
        self, rehearsal: Rehearsal, files: FileSet, values: dict[str, str]
    ) -> dict[str, str]:
        """Fill the scratch folder, trust it, and give the tool's environment."""
        own, added = self._client.recipe, rehearsal.recipe
        home = dict(own.home)
        for path, text in added.home.items():
            home[path] = home.get(path, "") + text
        recipe = replace(own, home=home, environment=own.environment | added.environment)
        start = rehearsal.project / rehearsal.folder
        digests = _digests(files, paths.join(rehearsal.folder, added.digested))
        values = values | {"digests": digests, "start": str(start)}
        client = self._client._replace(recipe=recipe)
        environment = client.set_up(rehearsal.project.parent, files, start, values)
        environment["PATH"] = f"{rehearsal.stand_ins.install()}:{environment['PATH']}"
        for server in self._servers.values():
            texts = (server.url, *server.args, *server.env.values(), *server.headers.values())
            for name in VARIABLE.findall(" ".join(texts)):
                environment.setdefault(name, "" if _STEERING.fullmatch(name) else f"made-up-{name}")
        rehearsal.stand_ins.variables = environment
        return environment

    def _arguments(self, rehearsal: Rehearsal) -> list[str]:
        arguments = [*self._client.recipe.arguments, *rehearsal.recipe.arguments]
        for server in self._servers.values():
            names = {"name": server.name, "server": rehearsal.server_name(server.name)}
            arguments += filled(rehearsal.recipe.for_each_server, names)
        return arguments

    def _verdicts(
        self, checks: list[Check], requests: int, problem: str
    ) -> Iterator[tuple[Check, Verdict]]:
        """A turn that breaks off is one failure."""
        breakdown: Verdict = ("fail", problem)
        for check in checks:
            if not callable(check.verdict):
                yield check, check.verdict
            elif problem and (requests <= check.step or not check.step):
                yield check, breakdown
                breakdown = ("not run", "the turn broke off before it")
            elif self._scope.equipment[check.key].agent:  # its checks know what is excused
                yield check, check.verdict()
            else:
                yield check, excused(check.verdict(), foreseen(self._scope, self._tool, check.key))


def _digests(files: FileSet, glob: str) -> str:
    found = {}
    for path, data in files.items():
        if fnmatchcase(path, glob) and isinstance(data, bytes):
            found[Path(path).stem] = hashlib.sha256(data).hexdigest()
    return json.dumps(found)
