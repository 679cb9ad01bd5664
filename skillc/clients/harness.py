"""`skillc test --clients`: every chosen tool, on one project or package."""

import os
import threading
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path

from msgspec import Struct, field

from skillc import paths
from skillc.backends.tools import Tool
from skillc.checks.results import Result
from skillc.clients import judging
from skillc.clients.copying import ProjectCopy
from skillc.clients.expecting import expectations
from skillc.clients.installing import find_tool
from skillc.clients.isolation import Isolation, strongest_isolation
from skillc.clients.recipes import load_recipe, recipe_names
from skillc.clients.trial import ToolTrial, Turn, not_run
from skillc.clients.turn import Client
from skillc.engine.arrivals import Arrivals, built_tree
from skillc.engine.compile import CompiledScope

_MOST_AT_ONCE = 4  # each tool is a large process
# Within one skill's results. A test that is not here comes first.
_ORDER = {judging.DESCRIBED: 1, judging.BODY: 2, judging.ON_REQUEST: 1, judging.WITH_ARGUMENTS: 2}


class ClientHarness(Struct):
    folder: Path | None  # holds the tools; without one, those on PATH are used
    timeout: float
    most_turns: int
    progress: Callable[[str], None]
    isolation: Isolation = field(default_factory=strongest_isolation)
    _cancelled: threading.Event = field(default_factory=threading.Event)

    def results(
        self, scope: CompiledScope, tools: list[Tool], names: Collection[str], by_hand: bool
    ) -> list[Result]:
        """Of the skills with these names and, with `by_hand`, of all that has no source."""
        tree = built_tree(scope.compilation, tools)
        folders = list(dict.fromkeys(["", scope.folder]))
        copy = ProjectCopy(scope.compilation.files, folders, self.isolation.hides_files)
        turns: list[Turn] = []
        results: list[Result] = []
        for tool in tools:
            arrivals = Arrivals(scope, tree, tool)
            everything = list(expectations(arrivals))
            chosen = []
            for one in everything:
                is_own = not one.source and paths.is_within(one.place, scope.folder)
                if one.source in names or (by_hand and is_own):
                    chosen.append(one)
            client = self._client(tool)
            if keys := [key for key in scope.equipment if by_hand or key in names]:
                from skillc.clients.equipment.trial import equipment_results

                turns.append(partial(equipment_results, scope, tool, keys, client, copy))
            if isinstance(client, str):
                for one in chosen:
                    results += not_run(tool, one, judging.TESTS[one.delivery], client)
                continue
            copy.add(arrivals.view.always_on(scope.folder) + arrivals.by_hand)
            trial = ToolTrial(tool, client, copy, scope.folder, everything)
            turns += trial.plan(chosen, self.most_turns)
            results += trial.skipped
            reached = {one.source for one in everything}.union(arrivals.in_place)
            for name in scope.entries.keys() - reached:
                if name in names and arrivals.is_meant_for_it(name):
                    reason = "no place for it reaches this tool"
                    results.append(Result(name, "in reach", tool.name, "warn", reason))
        results += self._take(turns)
        return sorted(results, key=lambda one: (one.skill, _ORDER.get(one.test, 0), one.tool))

    def _client(self, tool: Tool) -> Client | str:
        """The way to run a tool, or the reason why there is none."""
        if tool.name not in recipe_names():
            return "skillc has no way to run this tool headless"
        recipe = load_recipe(tool.name)
        program = find_tool(tool.name, recipe, self.folder)
        if program is None:
            where = f"in {self.folder}" if self.folder else "on PATH"
            return f"`{recipe.command}` is not {where}"
        if missing := [name for name in recipe.needs if name not in program.helpers]:
            return f"it needs `{missing[0]}`, which is not on PATH"
        return Client(recipe, program, self.isolation, self.timeout, self._cancelled)

    def _take(self, turns: list[Turn]) -> list[Result]:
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
