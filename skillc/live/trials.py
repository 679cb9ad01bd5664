"""Every question to ask, on each side of a comparison, with room for its answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from skillc import paths
from skillc.engine.compile import CompiledScope, prompt_cases
from skillc.live.comparisons import Side
from skillc.live.earlier import NOT_BUILT, Earlier, Version
from skillc.live.questions import Question, Questioner, input_files
from skillc.live.replies import Usage
from skillc.text import estimate_tokens


@dataclass
class Tally:
    hits: int = 0
    misses: Counter[str] = field(default_factory=Counter)  # by what was wrong
    unscored: Counter[str] = field(default_factory=Counter)  # by cause

    @property
    def scored(self) -> int:
        return self.hits + self.misses.total()

    def add(self, miss: str) -> None:
        if miss:
            self.misses[miss] += 1
        else:
            self.hits += 1


@dataclass(eq=False)
class Sample:
    """The runs of one question on one side."""

    question: Question
    tallies: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    usages: list[Usage] = field(default_factory=list)  # of the replies that were whole
    is_estimated: bool = False  # the server did not count the tokens
    seconds: float = 0
    failure: str = ""
    is_skipped: bool = False  # in part or whole, since the endpoint had failed


@dataclass
class Trial:
    skill: str  # with its package
    listed_tokens: int  # of its line among the skills
    now: Sample
    # A text says why there is nothing to ask. Where the request is the same, it is `now`.
    others: dict[Side, Sample | str] = field(default_factory=dict)

    @property
    def samples(self) -> list[Sample]:
        others = (one for one in self.others.values() if isinstance(one, Sample))
        return list(dict.fromkeys([self.now, *others]))


def plan_trials(
    chosen: list[tuple[CompiledScope, set[str]]], earlier: Earlier | None, without: bool
) -> list[Trial]:
    trials: list[Trial] = []
    questioner_of = cache(Questioner)
    for scope, names in chosen:
        for name, entry in scope.entries.items():
            if name not in names or entry.inherited or not (cases := prompt_cases(scope, name)):
                continue
            inputs = input_files(scope, name, cases)
            questioner = questioner_of(scope)
            questions = questioner.questions(name, cases, inputs)
            own = list(_trials(questioner, name, questions, without))
            version = earlier.version_of(scope, name) if earlier else None
            if isinstance(version, Version) and version.is_built:
                _pair(own, questioner_of(version.scope).questions(version.name, cases, inputs))
            elif version:
                for trial in own:
                    trial.others["against"] = version if isinstance(version, str) else NOT_BUILT
            trials += own
    return trials


def _trials(
    questioner: Questioner, name: str, questions: list[Question], without: bool
) -> Iterator[Trial]:
    scope = questioner.scope
    entry = scope.entries[name]
    is_listed = entry.skill.activation not in ("manual", "always")
    listed = estimate_tokens(f"{name}: {entry.built.listed}") if is_listed else 0
    for question in questions:
        trial = Trial(paths.join(scope.folder, name), listed, Sample(question))
        if without and not question.is_choice:
            trial.others["without"] = Sample(questioner.without(name, question))
        yield trial


def _pair(trials: list[Trial], earlier: list[Question]) -> None:
    by_titles = {question.titles: question for question in earlier}
    for trial in trials:
        before = by_titles.get(trial.now.question.titles)
        if before is None:
            trial.others["against"] = "no model chose it then"
        elif before.system == trial.now.question.system:
            trial.others["against"] = trial.now
        else:
            trial.others["against"] = Sample(before)


def request_count(trials: list[Trial], runs: int) -> int:
    """Retries aside. An answer with a rubric takes a second request."""
    samples = [sample for trial in trials for sample in trial.samples]
    return runs * (len(samples) + sum(1 for sample in samples if sample.question.rubric))
