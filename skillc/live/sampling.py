"""Asking each question several times, a few requests at a time, and scoring the answers."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from skillc.live.endpoint import Endpoint, NoAnswer
from skillc.live.grading import GRADER, grading_request, read_grades
from skillc.live.replies import Usage
from skillc.live.trials import Sample, Trial
from skillc.text import estimate_tokens


class Settings(NamedTuple):
    model: str
    grader: str
    runs: int
    jobs: int
    most_tokens: int | None  # of an answer


class Sampler:
    def __init__(self, endpoint: Endpoint, settings: Settings, tick: Callable[[], None]) -> None:
        self._endpoint, self._settings, self._tick = endpoint, settings, tick
        self._has_given_up = False

    def fill(self, trials: list[Trial]) -> None:
        """Ctrl-C drops the requests that are under way."""
        asyncio.run(self._fill(self._in_turn(trials)))

    def _in_turn(self, trials: list[Trial]) -> Iterator[Sample]:
        """The sides alternate, so that a server that changes with time favours neither."""
        for trial in trials:
            for _ in range(self._settings.runs):
                yield from trial.samples

    async def _fill(self, queue: Iterator[Sample]) -> None:
        try:
            await asyncio.gather(*(self._work(queue) for _ in range(self._settings.jobs)))
        finally:
            await self._endpoint.close()

    async def _work(self, queue: Iterator[Sample]) -> None:
        for sample in queue:
            if self._has_given_up or sample.failure:
                sample.is_skipped = True
                continue
            try:
                await self._run(sample)
            except NoAnswer as problem:
                sample.failure = sample.failure or str(problem)
                self._has_given_up |= problem.is_final

    async def _run(self, sample: Sample) -> None:
        question, settings, began = sample.question, self._settings, time.monotonic()
        self._tick()
        try:
            reply = await self._endpoint.ask(
                settings.model, question.system, question.user, settings.most_tokens
            )
        finally:
            sample.seconds += time.monotonic() - began
        if reply.is_cut_off:
            _leave_unscored(sample, question.titles, "the reply was cut off")
            return
        estimate = Usage(*map(estimate_tokens, (question.system + question.user, reply.text)))
        sample.usages.append(reply.usage or estimate)
        sample.is_estimated |= reply.usage is None
        for title, miss in question.checks.items():
            sample.tallies[title].add(miss(reply.text))
        if question.rubric:
            await self._grade(sample, reply.text)

    async def _grade(self, sample: Sample, answer: str) -> None:
        rubric = sample.question.rubric
        request = grading_request(sample.question.user, answer, list(rubric.values()))
        self._tick()
        try:
            reply = await self._endpoint.ask(self._settings.grader, GRADER, request, None)
        except NoAnswer as problem:
            raise NoAnswer(f"the grader: {problem}", problem.is_final) from None
        grades = None if reply.is_cut_off else read_grades(reply.text, answer, len(rubric))
        if grades is None:
            _leave_unscored(sample, rubric, "the grade could not be read")
            return
        for title, is_met in zip(rubric, grades, strict=True):
            sample.tallies[title].add("" if is_met else "the grader did not find it")


def _leave_unscored(sample: Sample, titles: Iterable[str], cause: str) -> None:
    for title in titles:
        sample.tallies[title].unscored[cause] += 1
