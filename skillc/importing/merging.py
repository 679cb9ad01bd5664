"""Which finds are copies of each other or of a source, and the name that each skill gets."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from msgspec.structs import replace

from skillc import paths
from skillc.declare import declared
from skillc.diagnostics import Diagnostic, quoted, warning
from skillc.engine.compile import Compilation
from skillc.frontends.activation_keys import MANUAL_KEY
from skillc.frontends.native_dialects import NativePlace
from skillc.fs.digests import loosely
from skillc.glob_meaning import meaning
from skillc.importing.finding import Spot, left_alone
from skillc.importing.reading import STAYS_LISTED, Find, is_rule
from skillc.ir import Outline, Skill
from skillc.markdown import relink
from skillc.names import NAME_LIMIT
from skillc.text import digest

DIFFERING = "differing-copy"
_COMPARED_APART = ("name", "instructions", "activation", "globs")
_BLANK = Skill()


class Merger:
    def __init__(self, before: Compilation) -> None:
        self.before = before
        self.finds: list[Find] = []  # each with its copies
        self.differing: list[tuple[Find, Find]] = []  # what was kept, and what is left alone
        self.diagnostics: list[Diagnostic] = []
        self._by_name: dict[tuple[str, str], Find] = {}
        self._by_text: dict[tuple[str, str], Find] = {}
        self._text_keys: dict[Find, tuple[str, str]] = {}
        self._declared: dict[str, dict[str, Outline]] = {}
        for scope in before.scopes:  # a source in place is found like any other original
            own = scope.own.skills
            self._declared[scope.folder] = {n: own[n] for n in own if not own[n].origin.in_place}

    def merge(self, finds: list[Find]) -> None:
        """People type the names of skills and commands, so it is a rule that gives way."""
        keys = self._text_keys = {find: _text_key(find) for find in finds}
        generated = {keys[find] for find in finds if find.is_generators_source}
        outputs = {find for find in finds if _is_native(find) and keys[find] in generated}

        def turn(find: Find) -> tuple[bool, ...]:
            return bool(find.spot.scope), find in outputs, is_rule(find.skill)

        for find in sorted(finds, key=turn):
            twin = self._by_text.get(keys[find])
            may_be_renamed = is_rule(find.skill) or (find in outputs and not find.spot.place.skills)
            is_twin = twin and may_be_renamed and twin.spot.base != find.spot.base
            if not (twin and is_twin and self._absorbs(twin, find)):
                self._name(find)

    def _holder(self, scope: str, name: str) -> Find | None:
        if (scope, name) not in self._by_name and name in self._declared.get(scope, ()):
            skill = self.before.scan.whole(self._declared[scope][name])
            path = skill.origin.path
            spot = Spot(path, path, NativePlace(), "", scope, is_ours=False)
            self._by_name[scope, name] = Find(spot, [skill], {}, home=path, exists=True)
        return self._by_name.get((scope, name))

    def _name(self, find: Find) -> None:
        scope, can_be_renamed = find.spot.scope, not find.spot.place.skills
        for name in _names(find.skill) if can_be_renamed else [find.skill.name]:
            holder = self._holder(scope, name)
            if holder is None:
                # In a package, it would override the root's rule, which applied beside it.
                is_package_rule = scope and can_be_renamed and is_rule(find.skill)
                if not (is_package_rule and self._holder("", name)):
                    return self._add(find, name)
            elif self._absorbs(holder, find):
                return None
            elif not can_be_renamed or _is_version_of(holder, find):
                return self._leave(holder, find)
        return None

    def _add(self, find: Find, name: str) -> None:
        scope = find.spot.scope
        for inner in find.skills[1:]:
            if holder := self._holder(scope, inner.name):
                return self._leave(holder, find)
        if name != find.skill.name:
            find.skills[0] = replace(find.skill, name=name)
        self._by_name |= {(scope, skill.name): find for skill in find.skills}
        self._by_text.setdefault(self._text_keys[find], find)
        return self.finds.append(find)

    def _absorbs(self, holder: Find, find: Find) -> bool:
        """Where the copy only adds keys, it takes the original's place."""
        wholes = holder.skills
        if holder.exists:
            known = (self._holder(holder.spot.scope, skill.name) for skill in find.skills[1:])
            wholes = [holder.skill, *(one.skill for one in known if one)]
        if len(wholes) != len(find.skills):
            return False
        if _is_output_of(holder, find):
            if holder.skill.activation == "manual" and MANUAL_KEY in find.skill.extra:
                holder.skills[0] = replace(holder.skill, extra=holder.skill.extra | STAYS_LISTED)
            holder.copies.append(find)
            return True
        pairs = list(zip(wholes, find.skills, strict=True))
        if not any(_differences(*pair) for pair in pairs):
            if holder.exists and not holder.copies:
                self.finds.append(holder)
            holder.copies.append(find)
            return True
        if holder.exists or any(_differences(new, old) for old, new in pairs):
            return False
        if holder.skill.name != find.skill.name and find.spot.place.skills:
            return False
        find.skills[0] = replace(find.skill, name=holder.skill.name)
        for part in ("spot", "skills", "files", "keys"):
            ours, theirs = getattr(holder, part), getattr(find, part)
            setattr(holder, part, theirs)
            setattr(find, part, ours)
        holder.copies.append(find)
        return True

    def _leave(self, holder: Find, find: Find) -> None:
        self.differing.append((holder, find))
        parts = quoted(_differences(holder.skill, find.skill)[:4]) or "the skills inside it"
        reason = f"it has the name of {holder.spot.path}, but differs in {parts}"
        advice = "carry what matters into the source and remove this, or rename it and import it"
        self.diagnostics.append(
            left_alone(find.spot.path, warning(DIFFERING, reason, None, advice))
        )


def _names(skill: Skill) -> Iterator[str]:
    stem = skill.name[: NAME_LIMIT - 8].rstrip("-")
    yield skill.name
    yield f"{stem}-{'command' if skill.activation == 'manual' else 'rule'}"
    yield from (f"{stem}-{number}" for number in count(2))


def _is_version_of(holder: Find, find: Find) -> bool:
    """Rather than another thing that happens to have its name."""
    if holder.spot.base == find.spot.base:
        return False
    is_same_kind = is_rule(holder.skill) == is_rule(find.skill)
    return is_same_kind or _text(holder.skill) == _text(find.skill)


def _text(skill: Skill) -> str:
    """Copies in folders of different depth reach one file by different links."""
    return relink(skill.instructions, lambda path: re.sub(r"^(?:\.\.?/)+", "", path))


def _text_key(find: Find) -> tuple[str, str]:
    """As a key, the text itself would stay in memory for the whole import."""
    return find.spot.scope, digest(_text(find.skill).encode(errors="surrogatepass"))


def _is_native(find: Find) -> bool:
    return bool(find.spot.place.tool)


def _is_output_of(source: Find, find: Find) -> bool:
    """It has the text and files of a generator's source. Its keys are only a translation."""
    if not source.is_generators_source or not _is_native(find) or not find.skill.instructions:
        return False
    return _text(source.skill) == _text(find.skill) and not _other_files(source.skill, find.skill)


def _moment(skill: Skill) -> tuple[str, object]:
    """When it is loaded."""
    globs = meaning(skill.globs if skill.activation == "files" else ())
    return ("always", meaning(())) if globs == meaning(("**",)) else (skill.activation, globs)


def _differences(original: Skill, copy: Skill) -> list[str]:
    """What would be lost if only the original were kept."""
    apart = {
        "instructions": _text(original) != _text(copy),
        "activation": _moment(original)[0] != _moment(copy)[0],
        "globs": _moment(original)[1] != _moment(copy)[1],
    }
    parts = [name for name, differs in apart.items() if differs]
    parts += _other_files(original, copy)
    for key in declared(Skill):
        ours, theirs = getattr(original, key.attribute), getattr(copy, key.attribute)
        default = getattr(_BLANK, key.attribute)
        if key.name not in _COMPARED_APART and not _covers(ours, theirs, default):
            parts.append(key.name)
    return parts


def _other_files(original: Skill, copy: Skill) -> list[str]:
    kept = {asset.path: loosely(asset.digest) for asset in original.assets}
    return [paths.base(a.path) for a in copy.assets if kept.get(a.path) != loosely(a.digest)]


def _covers(ours: Any, theirs: Any, default: Any) -> bool:
    return theirs.items() <= ours.items() if isinstance(theirs, dict) else theirs in (ours, default)
