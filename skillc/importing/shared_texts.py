"""Always-on text that is in two files at once: a generator's source and its output, say."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from skillc import paths
from skillc.backends import blocks
from skillc.diagnostics import Diagnostic, SkillcError, Span, warning
from skillc.engine.project import Records
from skillc.frontends.native_dialects import NativePlace, imports
from skillc.fs.decoding import decode
from skillc.fs.files import Files
from skillc.importing.finding import Spot, left_alone
from skillc.importing.reading import Find, is_rule
from skillc.ir import Skill

_CODE = "text-twice"


class SharedTexts:
    def __init__(self, files: Files, records: Records) -> None:
        self.files, self.records = files, records
        self.diagnostics: list[Diagnostic] = []
        self.outputs: list[tuple[list[Find], Find]] = []  # a generator's sources, and an output

    def sift(self, finds: list[Find]) -> list[Find]:
        """Without the files that a generator joined, and the rules that a person's file repeats."""
        gone = set()
        for scope in dict.fromkeys(find.spot.scope for find in finds):
            ours = [
                f for f in finds if f.spot.scope == scope and f.spot.is_ours and is_rule(f.skill)
            ]
            generated = [find for find in ours if find.is_generators_source]
            native = [f for f in ours if f.spot.place.tool and f.skill.activation == "always"]
            gone |= {find for find in native if self._takes_as_output(find, generated)}
            for copy in self._texts(scope, self._copies(scope) if generated else ()):
                self._takes_as_output(copy, generated)
            for shared in self._texts(scope, imports().shared_files):
                if self._takes_as_output(shared, generated):
                    continue
                for find in _held_in(shared, generated):
                    self._report(shared, find)
                for find in _held_in(shared, [one for one in native if one not in gone]):
                    reason = f"{shared.spot.path} holds the same text, and would then have it twice"
                    advice = "take it out there, and import this again"
                    self.diagnostics.append(
                        left_alone(find.spot.path, warning(_CODE, reason, None, advice))
                    )
                    gone.add(find)
        return [find for find in finds if find not in gone]

    def _copies(self, scope: str) -> Iterator[str]:
        for folder in imports().copies:
            if self.files.probe(path := paths.join(scope, folder)) == ("folder", path):
                yield from (f"{folder}/{name}" for name in self.files.listing(path))

    def _texts(self, scope: str, names: Iterable[str]) -> Iterator[Find]:
        for name in names:
            path = paths.join(scope, name)
            if self.files.probe(path) == ("file", path) and not self.records.owns(path):
                with suppress(SkillcError):  # what cannot be read repeats nothing
                    text = decode(blocks.persons_text(self.files.read_bytes(path)), path)
                    spot = Spot(path, path, NativePlace(), path, scope)
                    yield Find(spot, [Skill(instructions=text)], {path: path})

    def _takes_as_output(self, find: Find, generated: list[Find]) -> bool:
        parts = _held_in(find, generated)
        rest = find.skill.instructions
        for part in sorted(parts, key=lambda part: -len(part.skill.instructions)):
            rest = rest.replace(part.skill.instructions, "")
        if not parts or re.sub(f"(?m)^(?:{'|'.join(imports().seams)})$", "", rest).strip():
            return False
        self.outputs.append((parts, find))
        return True

    def _report(self, shared: Find, find: Find) -> None:
        path = shared.spot.path
        message = f"{path} holds the text of {find.spot.path} among other text"
        advice = "take it out there, or tools will get it twice"
        self.diagnostics.append(warning(_CODE, message, Span(path), advice))


def _held_in(whole: Find, finds: list[Find]) -> list[Find]:
    """As whole lines."""
    text = f"\n{whole.skill.instructions}\n"
    return [f for f in finds if f.skill.instructions and f"\n{f.skill.instructions}\n" in text]
