"""One tool on one project or package: the turns that it takes, and their results."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, zip_longest

from msgspec import Struct

from skillc.backends.tools import Tool
from skillc.checks.results import Result
from skillc.clients import judging
from skillc.clients.copying import SHELL_COMMAND, ProjectCopy
from skillc.clients.expecting import ExpectedSkill
from skillc.clients.judging import LOAD_TESTS, TESTS, Verdict
from skillc.clients.matching import PromptText
from skillc.clients.turn import Client, FileSet, Recording, TurnStep

Turn = Callable[[], list[Result]]
# Of text in one turn. Much more, and tools start to summarise their history.
_MOST_BYTES = 120_000


def not_run(tool: Tool, skill: ExpectedSkill, tests: Iterable[str], reason: str) -> list[Result]:
    return [Result(skill.name, test, tool.name, "not run", reason) for test in tests]


class ToolTrial(Struct, dict=True):
    tool: Tool
    client: Client
    copy: ProjectCopy
    folder: str
    everything: list[ExpectedSkill]
    skipped: list[Result] = []  # the tests that `plan` found no way to run

    def __post_init__(self) -> None:
        self.recipe = self.client.recipe
        self.always = [one for one in self.everything if one.delivery == "always"]

    def plan(self, chosen: list[ExpectedSkill], most_turns: int) -> list[Turn]:
        """A survey of the whole output, and then a turn for each batch of skills to load."""
        ready = []
        for one in chosen:
            if obstacle := self._obstacle(one):
                self.skipped += not_run(self.tool, one, TESTS[one.delivery], obstacle)
                continue
            ready.append(one)
            if one.delivery == "manual" and not self.recipe.invoke:
                reason = "this tool takes commands only in an interactive session"
                self.skipped += not_run(self.tool, one, LOAD_TESTS["manual"], reason)
        batches = list(self._batches([one for one in ready if one.delivery in ("files", "skill")]))
        # The survey takes a lone batch along. With more, a turn sees only its batch's files.
        first = batches.pop() if len(batches) == 1 and chosen == self.everything else []
        manual = [[one] for one in ready if one.delivery == "manual" and self.recipe.invoke]
        groups = list(filter(None, chain(*zip_longest(batches, manual))))  # the two kinds in turn
        for one in chain(*groups[most_turns - 1 :]):
            reason = "too many to load: name the skills to test, or raise `--max-turns`"
            self.skipped += not_run(self.tool, one, LOAD_TESTS[one.delivery], reason)
        turns: list[Turn] = [partial(self._survey, ready, first)] if ready else []
        return turns + [partial(self._load, group) for group in groups[: most_turns - 1]]

    def _obstacle(self, one: ExpectedSkill) -> str | None:
        if one.is_shelved:
            return "no tool lists it: it is read through an index skill, which is tested"
        if one.place not in self.copy.places:
            return f"{one.place} is not a place of a shipped descriptor"
        if one.path in self.copy.left_out:
            return "only Markdown and plain text are copied for a tool to import"
        if one.path in self.copy.active and not self.client.isolation.hides_files:
            return "its file could run commands, which takes bubblewrap"
        if one.delivery == "files" and not (one.sample and self.recipe.read):
            return "no text file here matches its globs"
        return None

    def _batches(self, waiting: list[ExpectedSkill]) -> Iterator[list[ExpectedSkill]]:
        batch: list[ExpectedSkill] = []
        size = 0
        for one in sorted(waiting, key=lambda one: one.delivery):  # reading comes before loading
            is_full = len(batch) == self.recipe.most_steps or size + one.size > _MOST_BYTES
            if batch and is_full:
                yield batch
                batch, size = [], 0
            batch.append(one)
            size += one.size
        if batch:
            yield batch

    def _survey(self, ready: list[ExpectedSkill], batch: list[ExpectedSkill]) -> list[Result]:
        recording = self._take(self.copy.files_for(self.copy.by_skill), batch)
        sent = PromptText(recording.requests[0] if recording.requests else [])
        first = judging.FirstRequest(self.tool, self.recipe, sent)
        always = judging.each_once(self.always)
        failure: Verdict = ("fail", recording.problem)
        found = []
        for one in ready:
            for test, verdict in first.verdicts(one, always):
                found.append((one, test, verdict if recording.requests else failure))
        share = recording.seconds / max(1, len(found)) if recording.requests and not batch else 0
        return self._judge_batch(batch, recording) + [self._result(*row, share) for row in found]

    def _load(self, batch: list[ExpectedSkill]) -> list[Result]:
        files = self.copy.files_for(one.name for one in (*self.always, *batch))
        if (one := batch[0]).delivery != "manual":
            return self._judge_batch(batch, self._take(files, batch))
        step = TurnStep(self.recipe.load, one.name, one.path, one.invocation.arguments)
        recording = self.client.turn(files, self.folder, [], step)
        body: Verdict = ("fail", recording.problem)
        arguments = judging.NO_REQUEST
        if recording.requests or self._may_be_refused(one):
            sent = PromptText(chain(*recording.requests))
            body = self._whole(one, sent)
            arguments = judging.with_arguments(one, sent, body)
        return [
            self._result(one, judging.ON_REQUEST, body, recording.seconds / 2),
            self._result(one, judging.WITH_ARGUMENTS, arguments, recording.seconds / 2),
        ]

    def _take(self, files: FileSet, batch: list[ExpectedSkill]) -> Recording:
        steps = []
        for one in batch:
            if one.delivery == "files" and self.recipe.read:
                steps.append(TurnStep(self.recipe.read, one.name, one.sample))
            else:
                steps.append(TurnStep(self.recipe.load, one.name, one.path))
        samples: FileSet = {one.sample: b"sample\n" for one in batch if one.sample}
        return self.client.turn(samples | files, self.folder, steps, None)

    def _judge_batch(self, batch: list[ExpectedSkill], recording: Recording) -> list[Result]:
        requests = [PromptText(strings) for strings in recording.requests]
        glob_rules = [one for one in batch if one.delivery == "files"]
        reads = len(glob_rules)
        expected = judging.each_once([*self.always, *glob_rules])
        results = []
        for number, one in enumerate(batch, 1):
            if max(number, reads) >= len(requests):
                verdict: Verdict = ("fail", recording.problem)
            elif one.delivery == "files":
                verdict = judging.on_match(one, self.recipe, requests[0], requests[reads], expected)
            else:
                verdict = self._whole(one, requests[number].since(requests[number - 1]))
            share = recording.seconds / len(batch)
            results.append(self._result(one, TESTS[one.delivery][-1], verdict, share))
        return results

    def _whole(self, one: ExpectedSkill, sent: PromptText) -> Verdict:
        return judging.whole(one, self.recipe, sent, self._may_be_refused(one))

    def _may_be_refused(self, one: ExpectedSkill) -> bool:
        """Whether its file is sound, but has a command, which would fail in the sandbox."""
        text = self.copy.active.get(one.path, "")
        return bool(SHELL_COMMAND.search(text)) and PromptText([text]).holds(one.passages)

    def _result(self, one: ExpectedSkill, test: str, verdict: Verdict, seconds: float) -> Result:
        return Result(one.name, test, self.tool.name, *verdict, seconds)
