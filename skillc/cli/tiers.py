"""The tiers of `skillc test`. Each imports its package only when it is asked for."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from skillc import paths
from skillc.authoring.start import named_tools
from skillc.checks.results import Result
from skillc.cli.terminal import say
from skillc.diagnostics import Diagnostic, UsageError, error, note, warning
from skillc.engine.compile import CompiledScope, offline_results
from skillc.engine.request import Request
from skillc.engine.workspace import Workspace
from skillc.text import count

if TYPE_CHECKING:
    from skillc.live.comparisons import Comparison, TokenCost
    from skillc.live.earlier import Earlier
    from skillc.live.measuring import Measurement

Chosen = list[tuple[CompiledScope, set[str]]]  # the skills to test, in the root and each package


class Tiers:
    def __init__(self, args: Namespace, chosen: Chosen, progress: Callable[[str], None]) -> None:
        self.args, self.chosen, self.progress = args, chosen, progress
        self.compilation = chosen[0][0].compilation
        self.results: list[Result] = []
        self.comparisons: list[Comparison] = []
        self.costs: list[TokenCost] = []
        self.diagnostics: list[Diagnostic] = []
        self.facts: dict[str, Any] = {}  # for the JSON report

    def _gather(self, tier: Callable[[CompiledScope, set[str]], Iterable[Result]]) -> list[Result]:
        found = [
            replace(one, skill=paths.normal(scope.folder, one.skill))
            for scope, names in self.chosen
            for one in tier(scope, names)
            if one.skill in names or one.skill not in scope.declared
        ]
        self.results += found
        return found

    def _must_run(self, results: Iterable[Result], message: str, advice: str) -> None:
        if all(one.status == "not run" for one in results):
            self.diagnostics.append(error("nothing-ran", message, None, advice))

    def offline(self) -> None:
        self._gather(lambda scope, _: offline_results(scope))

    def contracts(self) -> None:
        from skillc.running.contract_tests import contract_results

        options = {"sandbox": not self.args.no_sandbox, "yes": self.args.yes}
        found = self._gather(lambda scope, names: contract_results(scope, names=names, **options))
        self._must_run(found, "`--run` ran nothing", "give a skill tests with `input` and `output`")

    def clients(self) -> None:
        from skillc.clients.harness import ClientHarness

        args = self.args
        named = named_tools(self.compilation.project.registry, args.clients)
        folder = Path(args.directory, args.clients_dir).resolve() if args.clients_dir else None
        tools = {
            scope.folder: [tool for tool in scope.sites.tools if not named or tool in named]
            for scope, _ in self.chosen
        }
        built_for = {tool.name for group in tools.values() for tool in group}
        if stray := [tool.name for tool in named if tool.name not in built_for]:
            message = f"the project is not built for `{stray[0]}`"
            advice = "add it to `targets` in skillc.yaml, and run `skillc build`"
            raise UsageError(error("unknown-target", message, None, advice))
        if folder and args.install:
            self._install(sorted(built_for), folder)
        harness = ClientHarness(folder, args.timeout, args.max_turns, self.progress)
        found = self._gather(
            lambda one, names: harness.results(one, tools[one.folder], names, not args.skills)
        )
        self.facts["isolation"] = harness.isolation.name
        if shortfall := harness.isolation.shortfall:
            advice = "on Linux, install bubblewrap"
            self.diagnostics.append(warning("weak-isolation", shortfall, None, advice))
        advice = "or pass `--clients-dir DIR --install`"
        for tool in named:
            own = (one for one in found if one.tool == tool.name)
            self._must_run(own, f"{tool.title} was not run", f"install it, {advice}")
        if not named:
            self._must_run(found, "no tool was run", f"install one, {advice}")
        if any(one.status == "fail" for one in found):
            self._warn_if_stale()

    def _install(self, names: list[str], folder: Path) -> None:
        from skillc.clients.installing import install, installed_version
        from skillc.clients.recipes import recipe_names

        versions = self.facts["installed"] = {}
        for name in names:
            if name not in recipe_names():
                continue
            self.progress(f"installing {name}")
            install(name, folder, latest=self.args.install == "latest")
            versions[name] = installed_version(name, folder)
        if versions:
            listed = ", ".join(f"{name} {version}" for name, version in versions.items())
            self.diagnostics.append(note("installed", f"testing with {listed}"))

    def _warn_if_stale(self) -> None:
        if not Workspace(self.compilation.files.root, Request(check=True)).build().ok:
            message = "the tools were given the files on disk, which `skillc build` would change"
            self.diagnostics.append(warning("stale-output", message))

    def earlier(self, stack: ExitStack) -> Earlier:
        """The project at `--against`, which can be read until `stack` closes."""
        from tempfile import TemporaryDirectory

        from skillc.live.earlier import Earlier
        from skillc.lockfile import LOCK_FILE
        from skillc.reporting.sides import tree_at

        tree = stack.enter_context(tree_at(self.args.against, self.compilation.files.root))
        if tree.probe(LOCK_FILE).kind:
            from skillc.libraries.of_commit import supply_libraries

            supply_libraries(tree, stack.enter_context(TemporaryDirectory()), say)
        return Earlier(self.args.against, tree, self.compilation.scopes[0].config)

    def against(self, earlier: Earlier) -> None:
        from skillc.live.offline_comparisons import compare_offline

        self.diagnostics += earlier.warnings
        for scope, names in self.chosen:
            self.comparisons += compare_offline(scope, names, earlier)

    def check_compared(self) -> None:
        """A comparison that was asked for must have had something to compare."""
        advice = {
            "against": "give tests to a skill that the commit has too",
            "without": "give a skill a test with a `prompt`, and `answer_contains` or a `rubric`",
        }
        for side in advice:
            if getattr(self.args, side):
                found = (one.as_result() for one in self.comparisons if one.side == side)
                self._must_run(found, f"`--{side}` compared nothing", advice[side])

    def prepare_live(self, earlier: Earlier | None) -> Callable[[], None]:
        """Checks its settings now, and returns the slow part."""
        from skillc.live.address import find_address
        from skillc.live.baseline import Baseline
        from skillc.live.endpoint import Endpoint
        from skillc.live.live_comparisons import compare_live, token_costs
        from skillc.live.measuring import measure
        from skillc.live.sampling import Sampler, Settings
        from skillc.live.trials import plan_trials, request_count

        args, root = self.args, self.compilation.files.root
        address = find_address(args.endpoint, args.model)
        endpoint = Endpoint(address, args.timeout, args.retries)
        model = address.model
        settings = Settings(model, args.grader or model, args.runs, args.jobs, args.max_tokens)
        is_needed = bool(args.baseline) and not args.save_baseline
        named = args.baseline and str(Path(args.directory, args.baseline))
        baseline = Baseline(root, named, model, is_needed)
        for scope in self.compilation.scopes:
            baseline.follow_renames(scope)

        def run() -> None:
            trials = plan_trials(self.chosen, earlier, args.without)
            if requests := request_count(trials, args.runs):
                say(f"sending {count(requests, 'request')}, up to {args.jobs} at a time")
            stage = f"of {requests:,} requests, at"
            Sampler(endpoint, settings, lambda: self.progress(stage)).fill(trials)
            found = measure(trials, args.tolerance, {} if args.save_baseline else baseline.rates)
            facts = {"model": model, "grader": settings.grader, "runs": args.runs}
            self.facts["live"] = facts | {"requests": requests, "rates": found.rates}
            self.results += found.results
            self.comparisons += compare_live(trials)
            self.costs = token_costs(trials)
            self._remark_on(found)
            if args.save_baseline and found.is_whole and found.rates:
                baseline.save(found.rates, found.unscored)
                self.diagnostics.append(note("baseline-saved", f"saved {baseline.shown}"))

        return run

    def _remark_on(self, found: Measurement) -> None:
        if not found.unscored:
            advice = "give a skill a test with a `prompt`"
            self._must_run(found.results, "the model was asked nothing", advice)
            return
        message = f"runs of {count(len(found.unscored), 'test')} were not scored"
        advice = "raise `--max-tokens` for a cut-off reply, or name a stronger `--grader`"
        self.diagnostics.append(warning("not-scored", message, None, advice))
        self._must_run(found.results, "no reply could be scored", advice)
