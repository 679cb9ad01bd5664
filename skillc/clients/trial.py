"""One tool on one project or package: the turns that it takes, and their results."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, zip_longest

from skillc.backends.tools import Tool
from skillc.checks.results import Result
from skillc.clients import judging
from skillc.clients.copying import SHELL_COMMAND, ProjectCopy
from skillc.clients.expecting import Expected
from skillc.clients.judging import TESTS, Verdict
from skillc.clients.matching import Sent
from skillc.clients.turn import Client, Recording, Tree, TurnStep

Turn = Callable[[], list[Result]]
# Of text in one turn. Much more, and tools start to summarise their history.
_MOST_BYTES = 120_000


class Trial:
    def __init__(
        self, tool: Tool, client: Client, copy: ProjectCopy, folder: str, everything: list[Expected]
    ) -> None:
        self.tool, self.client, self.copy, self.folder = tool, client, copy, folder
        self.recipe, self.everything = client.recipe, everything
        self.always = [one for one in everything if one.way == "always"]

    def plan(self, chosen: list[Expected], most_turns: int) -> tuple[list[Turn], list[Result]]:
        """The turns to take, and the results that need none."""
        settled, ready = [], []
        for one in chosen:
            if obstacle := self._obstacle(one):
                settled += [self._result(one, test, obstacle) for test in TESTS[one.way]]
            else:
                ready.append(one)
        manual = [one for one in ready if one.way == "manual"]
        if not self.recipe.invoke:
            reason: Verdict = ("not run", "this tool takes commands only in an interactive session")
            settled += [self._result(one, judging.ON_REQUEST, reason) for one in manual]
        batches = list(self._batches([one for one in ready if one.way in ("files", "skill")]))
        # The survey takes a lone batch along. With more, a turn sees only its batch's files.
        first = batches.pop() if len(batches) == 1 and chosen == self.everything else []
        requests = [[one] for one in manual if self.recipe.invoke]
        groups = list(filter(None, chain(*zip_longest(batches, requests))))
        reason = ("not run", "too many to load: name the skills to test, or raise `--max-turns`")
        for one in chain(*groups[most_turns - 1 :]):
            settled.append(self._result(one, TESTS[one.way][-1], reason))
        turns: list[Turn] = [partial(self._survey, ready, first)] if ready else []
        return turns + [partial(self._load, group) for group in groups[: most_turns - 1]], settled

    def _obstacle(self, one: Expected) -> Verdict | None:
        if one.place not in self.copy.places:
            return "not run", f"{one.place} is not a place of a shipped descriptor"
        if one.path in self.copy.active and not self.client.isolation.hides_files:
            return "not run", "its file could run commands, which takes bubblewrap"
        if one.way == "files" and not (one.sample and self.recipe.read):
            return "not run", "no text file here matches its globs"
        return None

    def _batches(self, waiting: list[Expected]) -> Iterator[list[Expected]]:
        batch, size = list[Expected](), 0
        for one in sorted(waiting, key=lambda one: one.way):  # reading comes before loading
            if batch and (len(batch) == self.recipe.most_steps or size + one.size > _MOST_BYTES):
                yield batch
                batch, size = [], 0
            batch.append(one)
            size += one.size
        if batch:
            yield batch

    def _survey(self, ready: list[Expected], batch: list[Expected]) -> list[Result]:
        recording = self._take(self.copy.tree(self.copy.by_skill), batch)
        results = self._loaded(batch, recording)
        if not recording.requests:
            tests = ((one, test) for one in ready for test in _SURVEYED[one.way])
            return results + [self._result(*pair, ("fail", recording.problem)) for pair in tests]
        first = Sent(recording.requests[0])
        survey = judging.Survey(self.tool, self.recipe, first, self.everything)
        found = [(one, *verdict) for one in ready for verdict in survey.verdicts(one)]
        share = recording.seconds / max(1, len(found)) * (not batch)
        return results + [self._result(*verdict, share) for verdict in found]

    def _load(self, batch: list[Expected]) -> list[Result]:
        tree = self.copy.tree(one.name for one in (*self.always, *batch))
        if (one := batch[0]).way != "manual":
            return self._loaded(batch, self._take(tree, batch))
        step = TurnStep(self.recipe.load, one.name, one.path)
        recording = self.client.turn(tree, self.folder, invoked=step)
        verdict: Verdict = ("fail", recording.problem)
        if recording.requests or self._may_be_refused(one):
            verdict = self._whole(one, Sent(chain(*recording.requests)))
        return [self._result(one, judging.ON_REQUEST, verdict, recording.seconds)]

    def _take(self, tree: Tree, batch: list[Expected]) -> Recording:
        steps = [
            TurnStep(self.recipe.read, one.name, one.sample)
            if one.way == "files" and self.recipe.read
            else TurnStep(self.recipe.load, one.name, one.path)
            for one in batch
        ]
        samples: Tree = {one.sample: b"sample\n" for one in batch if one.sample}
        return self.client.turn(samples | tree, self.folder, steps)

    def _loaded(self, batch: list[Expected], recording: Recording) -> list[Result]:
        requests = [Sent(strings) for strings in recording.requests]
        reads = sum(one.way == "files" for one in batch)
        due = judging.rules([*self.always, *batch], "always", "files")
        results = []
        for number, one in enumerate(batch, 1):
            if max(number, reads) >= len(requests):
                verdict: Verdict = ("fail", recording.problem)
            elif one.way == "files":
                verdict = judging.on_match(one, self.recipe, requests[0], requests[reads], due)
            else:
                verdict = self._whole(one, requests[number].since(requests[number - 1]))
            share = recording.seconds / len(batch)
            results.append(self._result(one, TESTS[one.way][-1], verdict, share))
        return results

    def _whole(self, one: Expected, sent: Sent) -> Verdict:
        return judging.whole(one, self.recipe, sent, self._may_be_refused(one))

    def _may_be_refused(self, one: Expected) -> bool:
        """Its commands fail in the sandbox. That excuses nothing if the file itself is wrong."""
        text = self.copy.active.get(one.path, "")
        return bool(SHELL_COMMAND.search(text)) and Sent([text]).holds(one.parts)

    def _result(self, one: Expected, test: str, verdict: Verdict, seconds: float = 0) -> Result:
        return Result(one.name, test, self.tool.name, *verdict, seconds)


_SURVEYED = {way: tests if way == "always" else tests[:-1] for way, tests in TESTS.items()}
