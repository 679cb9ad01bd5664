"""What one stage has to say about one project or package."""

from collections.abc import Callable, Iterable

from skillc.config import Config
from skillc.diagnostics import Diagnostic
from skillc.ir import Outline


class Findings:
    def __init__(self, config: Config, unsound: Iterable[str] = ()) -> None:
        self._silenced = config.silence
        self.diagnostics: list[Diagnostic] = []
        self.unsound = set(unsound)  # the skills that have an error, or need one that has
        # Slow checks that can only warn. No output waits for them, so a build runs them later.
        self.advice: Callable[[], Findings] | None = None

    def absorb(self, other: "Findings") -> None:
        self.diagnostics += other.diagnostics
        self.unsound |= other.unsound

    def add(self, diagnostics: Iterable[Diagnostic], skill: Outline | None = None) -> None:
        for diagnostic in diagnostics:
            if diagnostic.severity == "error":
                self.diagnostics.append(diagnostic)
                self.unsound.update([skill.key] if skill else [])
            elif diagnostic.code not in (*self._silenced, *(skill.silence if skill else ())):
                self.diagnostics.append(diagnostic)
