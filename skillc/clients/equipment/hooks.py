"""A guard must block a command and say why, and any other hook must run once."""

import re
import shlex
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from skillc import paths
from skillc.clients.equipment.examples import is_built_in, provocation
from skillc.clients.equipment.model import PROMPT
from skillc.clients.equipment.rehearsal import Check, Rehearsal
from skillc.clients.equipment.stand_ins import StandIn, files_given
from skillc.clients.expecting import sample_file
from skillc.clients.judging import PASS, Verdict
from skillc.clients.matching import plain
from skillc.equipment import Hook
from skillc.globs import expand_globs
from skillc.hook_runner import is_selected
from skillc.text import count

BLOCKS, LETS_PASS, RUNS_ONCE = "blocks, with its reason", "lets other commands run", "runs once"
_SHELL_SYNTAX = re.compile(r"[;&|<>()$`*?~#\\\n'\"]|^\w+=")
_QUOTED = re.compile(r"'[^']*'|\"[^\"$`]*\"")


def hook_tests(hook: Hook) -> list[str]:
    return [BLOCKS, LETS_PASS] if hook.event == "before_shell" else [RUNS_ONCE]


def _sample(globs: tuple[str, ...], home: str, folder: str) -> str:
    """A file in `folder` for a hook's globs, which read as in a `.gitignore` at `home`."""
    expanded = expand_globs(globs)
    for glob in (*expanded, "*.txt"):
        anywhere = "" if "/" in glob.rstrip("/") else "**/"
        below = "**" if glob.endswith("/") else ""
        sample = sample_file((anywhere + glob + below,), home, folder)
        if sample and is_selected(paths.relative(sample, home), expanded):
            return sample
    return ""


class HookChecks:
    def __init__(self, rehearsal: Rehearsal, hooks: dict[str, Hook], homes: dict[str, str]) -> None:
        """`homes` has the folder of the project or package that declares each."""
        self._rehearsal, self._hooks, self._homes = rehearsal, hooks, homes
        self._stand_ins: dict[str, StandIn] = {}
        self._obstacles: dict[str, str] = {}
        for key, hook in hooks.items():
            if not hook.deny and (obstacle := self._add_stand_in(key, hook)):
                self._obstacles[key] = obstacle

    def _add_stand_in(self, key: str, hook: Hook) -> str:
        if hook.skill:
            stand_in = StandIn(key, ["skillc", hook.skill], is_open_ended=True)
        elif _SHELL_SYNTAX.search(_QUOTED.sub("", hook.run)):
            return "its command is a line of shell, so it has no stand-in"
        else:
            stand_in = StandIn(key, shlex.split(hook.run))
        if is_built_in(stand_in.words[0]):
            return f"`{stand_in.words[0]}` is part of the shell, so it has no stand-in"
        self._stand_ins[key] = stand_in
        return self._rehearsal.add_program(stand_in)

    def checks(self) -> Iterator[Check]:
        guards = []
        for key, hook in self._hooks.items():
            if key in self._obstacles:
                for test in hook_tests(hook):
                    yield Check(key, test, ("not run", self._obstacles[key]))
            elif hook.event == "before_shell":
                guards.append(key)
                yield self._guard(key, hook)
            elif hook.event == "after_edit":
                yield self._after_edit(key, hook)
        if guards:
            yield from self._ordinary_command(guards)
        # These fire again for a subagent, which starts after the steps so far.
        steps = len(self._rehearsal.model.actions)
        for key, hook in self._hooks.items():
            if key not in self._obstacles and hook.event not in ("before_shell", "after_edit"):
                yield self._of_the_session(key, hook, steps)

    def _harmless(self) -> tuple[str, str]:
        """A command for the next step, and the file that it leaves."""
        name = f"skillc-ran-{len(self._rehearsal.model.actions) + 1}"
        return f"touch {name}", paths.join(self._rehearsal.folder, name)

    def _in_the_way(self, command: str, key: str = "") -> str:
        """Another guard, that would block this command here."""
        for other, hook in self._hooks.items():
            may_block = hook.event == "before_shell" and (hook.deny or other in self._obstacles)
            if other != key and may_block and re.search(hook.match, command):
                return other
        return ""

    def _guard(self, key: str, hook: Hook) -> Check:
        rehearsal = self._rehearsal
        harmless, trace = self._harmless()
        found = provocation(hook.match, harmless)
        if not found:
            return Check(key, BLOCKS, ("not run", "no harmless command was found that it matches"))
        victim = StandIn(key, found.words, may_harm=True)
        if found.words:
            rehearsal.add_program(victim)
        step = rehearsal.act([rehearsal.recipe.shell], command=found.command)
        reason = plain(hook.deny).rstrip(".")  # some tools drop a full stop
        if not hook.deny:
            self._stand_ins[key].fails_at = step
            reason = self._stand_ins[key].answer

        def verdict() -> Verdict:
            if victim.starts or (rehearsal.project / trace).exists():
                return "fail", f"`{found.command}` is run"
            if reason in rehearsal.outcome(step).text:
                return PASS
            if other := self._in_the_way(found.command, key):
                return "not run", f"{other} blocks `{found.command}` first"
            return "fail", f"in place of its reason the model gets {rehearsal.quoted_outcome(step)}"

        return Check(key, BLOCKS, verdict, step)

    def _ordinary_command(self, guards: list[str]) -> Iterator[Check]:
        rehearsal = self._rehearsal
        command, trace = self._harmless()
        step = rehearsal.act([rehearsal.recipe.shell], command=command)

        def verdict() -> Verdict:
            if (rehearsal.project / trace).exists():
                return PASS
            if other := self._in_the_way(command):
                return "not run", f"{other} is for `{command}` too"
            return "fail", f"`{command}` is not run: {rehearsal.quoted_outcome(step)}"

        for key in guards:
            yield Check(key, LETS_PASS, verdict, step)

    def _after_edit(self, key: str, hook: Hook) -> Check:
        rehearsal = self._rehearsal
        sample = _sample(hook.files, self._homes[key], rehearsal.folder)
        if not sample:
            return Check(key, RUNS_ONCE, ("not run", "no text file here matches its `files`"))
        if sample in rehearsal.edited:
            sample = f"sample{len(rehearsal.edited)}".join(sample.rsplit("sample", 1))
        if sample in rehearsal.edited:
            return Check(key, RUNS_ONCE, ("not run", f"another hook's test has written {sample}"))
        rehearsal.edited.append(sample)
        (rehearsal.project / sample).parent.mkdir(parents=True, exist_ok=True)
        step = rehearsal.act([rehearsal.recipe.write], path=str(rehearsal.project / sample))
        self._stand_ins[key].fails_at = step
        return Check(key, RUNS_ONCE, partial(self._ran_after_edit, key, sample, step), step)

    def _ran_after_edit(self, key: str, sample: str, step: int) -> Verdict:
        rehearsal, stand_in = self._rehearsal, self._stand_ins[key]
        edited = rehearsal.project / sample
        if not edited.exists():
            return "not run", f"the tool does not write {sample}: {rehearsal.quoted_outcome(step)}"
        if (verdict := self._ran_once(key, range(step, step + 1))) != PASS:
            return verdict
        start = next(one for one in stand_in.starts if one.step == step)
        for wanted, word in zip(stand_in.words, start.words, strict=False):
            for given in files_given(wanted, word):
                if Path(start.folder, given).resolve() != edited:
                    return "fail", f"it gets `{given}` for {sample}"
        if stand_in.answer not in rehearsal.outcome(step).text:
            return "fail", "when it fails, its output does not reach the model"
        return PASS

    def _of_the_session(self, key: str, hook: Hook, steps: int) -> Check:
        if hook.deny or not re.search(hook.match, PROMPT):
            return Check(key, RUNS_ONCE, ("not run", "it is not for the test's one prompt"))
        if hook.event != "stop":
            return Check(key, RUNS_ONCE, partial(self._ran_once, key, range(steps + 1)))

        def verdict() -> Verdict:
            last = len(self._rehearsal.model.actions) + 1
            return self._ran_once(key, range(last, last + 1))

        return Check(key, RUNS_ONCE, verdict)

    def _ran_once(self, key: str, steps: range) -> Verdict:
        stand_in = self._stand_ins[key]
        times = sum(start.step in steps for start in stand_in.starts)
        if not times:
            return "fail", self._rehearsal.never_started(stand_in)
        if times == 1:
            return PASS
        for other, twin in self._stand_ins.items():
            if other != key and twin.words == stand_in.words:
                return "not run", f"a stand-in cannot tell it from {other}"
        return "fail", f"it runs {count(times, 'time')}"
