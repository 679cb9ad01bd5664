"""`skillc test --clients`: every chosen tool, on one project or package."""

import os
import threading
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from skillc.backends.tools import Tool
from skillc.checks.results import Result
from skillc.clients import programs
from skillc.clients.copying import ProjectCopy
from skillc.clients.expecting import Expectations
from skillc.clients.isolation import strongest_isolation
from skillc.clients.judging import TESTS
from skillc.clients.recipes import recipe, recipe_names
from skillc.clients.trial import Trial, Turn
from skillc.clients.turn import Client
from skillc.engine.compile.scopes import CompiledScope

_MOST_AT_ONCE = 4  # each tool is a large process
_ORDER = {test: place for tests in TESTS.values() for place, test in enumerate(tests)}


class Harness:
    def __init__(
        self, folder: Path | None, timeout: float, most_turns: int, progress: Callable[[str], None]
    ) -> None:
        """`folder` holds the tools; without one, those on PATH are used."""
        self.folder, self.timeout, self.most_turns = folder, timeout, most_turns
        self.progress, self._cancelled = progress, threading.Event()
        self.isolation = strongest_isolation()

    def results(
        self, scope: CompiledScope, tools: list[Tool], names: Collection[str]
    ) -> list[Result]:
        expectations = Expectations(scope)
        folders = list(dict.fromkeys(["", scope.folder]))
        copy = ProjectCopy(scope.compilation.files, folders, self.isolation.hides_files)
        turns: list[Turn] = []
        results: list[Result] = []
        for tool in tools:
            everything = list(expectations.of(tool))
            chosen = [one for one in everything if one.name in names]
            client = self._client(tool)
            if isinstance(client, str):
                tests = ((one.name, test) for one in chosen for test in TESTS[one.way])
                results += [Result(*pair, tool.name, "not run", client) for pair in tests]
                continue
            trial = Trial(tool, client, copy, scope.folder, everything)
            more, settled = trial.plan(chosen, self.most_turns)
            turns, results = turns + more, results + settled
            results += [
                Result(name, "in reach", tool.name, "warn", "no place for it reaches this tool")
                for name in expectations.unreached(tool)
                if name in names
            ]
        results += self._taken(turns)
        return sorted(results, key=lambda one: (one.skill, _ORDER.get(one.test, 0), one.tool))

    def _client(self, tool: Tool) -> Client | str:
        """Or why there is none."""
        if tool.name not in recipe_names():
            return "skillc has no way to run this tool headless"
        how = recipe(tool.name)
        program = programs.find_tool(tool.name, how, self.folder)
        if program is None:
            return f"`{how.command}` is not {f'in {self.folder}' if self.folder else 'on PATH'}"
        if missing := [name for name in how.needs if name not in program.helpers]:
            return f"it needs `{missing[0]}`, which is not on PATH"
        return Client(how, program, self.isolation, self.timeout, self._cancelled)

    def _taken(self, turns: list[Turn]) -> list[Result]:
        results = []
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_AT_ONCE)) as pool:
            try:
                for done in as_completed([pool.submit(turn) for turn in turns]):
                    results += done.result()
                    self.progress(f"of {len(turns):,} turns of real tools, done:")
            except BaseException:  # Ctrl-C, above all, must not wait for the rest
                self._cancelled.set()
                pool.shutdown(cancel_futures=True)
                raise
        return results
