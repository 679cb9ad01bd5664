"""The hit rates of an earlier run, for each model, to hold the next run to."""

import json
import os
from typing import Annotated

import msgspec

from skillc import paths
from skillc.diagnostics import SkillcError, Span, error
from skillc.engine.compile import CompiledScope
from skillc.fs.disk import Disk
from skillc.fs.lock import Lock
from skillc.fs.state import State
from skillc.lockfile import Versioned

FORMAT = 1
DEFAULT_FILE = "skillc-baseline.json"
Rates = dict[str, dict[str, Annotated[float, msgspec.Meta(ge=0, le=1)]]]  # by skill, then test


class _File(Versioned):
    models: dict[str, Rates]


class Baseline:
    def __init__(self, root: str, named: str | None, model: str, is_needed: bool) -> None:
        """`named` is the user's choice of file. The project's own may not lead out of it."""
        self.root, self.model = root, model
        files = Disk(root)
        self.shown = named or DEFAULT_FILE
        self.path = os.path.realpath(named) if named else files.full(DEFAULT_FILE)
        self._models: dict[str, Rates] = {}
        if os.path.islink(self.path):
            raise self._bad("is a link")
        if os.path.exists(self.path) or is_needed:
            self._models = self._decoded(files.read_text(self.path.replace(os.sep, "/")))
        self.rates = self._models.get(model, {})
        if is_needed and not self.rates:
            raise self._bad(f"has no rates for the model `{model}`")

    def _decoded(self, text: str) -> dict[str, Rates]:
        try:
            if msgspec.json.decode(text, type=Versioned).version > FORMAT:
                message = f"{self.shown} was written by a newer skillc"
                raise SkillcError(error("newer-format", message, None, "upgrade skillc"))
            return msgspec.json.decode(text, type=_File).models
        except (msgspec.DecodeError, RecursionError) as problem:
            raise self._bad(f"is not a baseline: {problem}") from None

    def _bad(self, problem: str) -> SkillcError:
        advice = "name another with `--baseline`, or make one with `--save-baseline`"
        message = f"{self.shown} {problem}"
        return SkillcError(error("bad-baseline", message, Span(self.shown), advice))

    def follow_renames(self, scope: CompiledScope) -> None:
        """A skill keeps the rates that it had under its former name."""
        for former, name in scope.names.renamed.items():
            old, new = paths.join(scope.folder, former), paths.join(scope.folder, name)
            for rates in self._models.values():
                if old in rates:
                    rates.setdefault(new, rates.pop(old))

    def save(self, measured: Rates, unscored: set[tuple[str, str]]) -> None:
        """Other models, skills that were not tested, and tests that were not scored keep theirs."""
        rates = self.rates | measured
        for skill, test in unscored:
            if test in self.rates.get(skill, {}):
                rates[skill] = rates[skill] | {test: self.rates[skill][test]}
        models = self._models | {self.model: rates}
        text = json.dumps({"version": FORMAT, "models": models}, indent=2, sort_keys=True)
        with Lock(self.root), State(self.root) as state:
            state.replace(self.path, f"{text}\n".encode())
