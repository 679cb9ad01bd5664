"""Which of a library's skills a project takes: those asked for, and what they require."""

from msgspec.structs import replace

from skillc.consent import NEEDS_CONSENT
from skillc.diagnostics import Diagnostic, SkillcError, error, listed
from skillc.engine.scan.libraries import runs_of
from skillc.ir import Outline
from skillc.libraries.catalogue import LibraryContents
from skillc.libraries.left_out import absent_files, add_command, left_out, without_description
from skillc.lockfile import Pin
from skillc.resolve.closure import with_requirements
from skillc.resolve.graph import resolve
from skillc.resolve.model import Names, Resolution
from skillc.resolve.selection import is_name, matching


def choose(
    catalogue: LibraryContents,
    own: dict[str, Outline],
    elsewhere: dict[str, Outline],
    in_full: bool,
) -> tuple[Pin, list[Diagnostic]]:
    """`own` skills override the library's. Those of other libraries may meet its requirements.

    A skill that cannot be built is an error if it was asked for by name, and else is left out.
    `in_full` also reports what is left out by design, which is news only when a library is added.
    """
    pin, names, needs = catalogue.pin, catalogue.names, catalogue.needs
    asked = _asked(catalogue)
    withheld = catalogue.withheld
    available = {key: one for key, one in catalogue.skills.items() if key not in withheld}
    resolution = resolve(withheld | elsewhere | available | _assumed_valid(own), asked, set())
    reasons = _Reasons(catalogue, resolution).of
    named = [name for name in names.found(pin.wanted) if name not in withheld]
    if refused := [name for name in named if name in resolution.unsound]:
        raise SkillcError(*(found for name in refused for found in reasons(name)))
    unusable = {name: reasons(name)[0] for name in asked if name in resolution.unsound}
    sound = {name for name in asked if name not in resolution.unsound}
    if not sound:
        message = f"{pin.git} has no skill that can be built"
        problem = error("bad-library", message, None, "check its `path` and `ref`")
        raise SkillcError(*left_out(catalogue, pin, unusable, True), problem)
    skills = {}
    for name in sorted(with_requirements(sound, needs)):
        pinned = catalogue.pinned(catalogue.skills[name])
        skills[name] = replace(pinned, required=name not in sound, requires=needs[name])
    pin = replace(pin, skills=skills)
    for name, pinned in skills.items():
        if one := catalogue.item(catalogue.skills[name]):
            skills[name] = replace(pinned, runs=runs_of(one, pin))
    found = [*left_out(catalogue, pin, unusable, in_full), *absent_files(catalogue, pin.covered)]
    if in_full:
        found += without_description(catalogue, pin)
    return pin, found


def _not_named(pin: Pin, keys: list[str], cause: str) -> Diagnostic:
    message = f"{cause} {listed(keys)}, and what runs code comes only when it is named"
    return error(NEEDS_CONSENT, message, None, f"to consent, run {add_command(pin, keys[:3])}")


def _assumed_valid(own: dict[str, Outline]) -> dict[str, Outline]:
    """The project's own skills without their errors and requirements, which a build reports on."""
    return {
        name: replace(skill, requires=(), flow=(), origin=replace(skill.origin, broken=False))
        for name, skill in own.items()
    }


def offered(catalogue: LibraryContents) -> dict[str, Outline]:
    """The skills that are asked for and all that they need, whether or not they can be built."""
    names = with_requirements(_asked(catalogue), catalogue.needs)
    return {name: catalogue.skills[name] for name in sorted(names)}


def _asked(catalogue: LibraryContents) -> list[str]:
    pin, names = catalogue.pin, catalogue.names
    whole = set(catalogue.whole_library()) - catalogue.passed_over
    if not pin.asked:
        if whole and whole <= catalogue.withheld.keys():
            raise SkillcError(_not_named(pin, sorted(whole), f"{pin.git} has only"))
        return sorted(whole.union(pin.renames.values()) - catalogue.withheld.keys())
    asked = {new for old, new in pin.renames.items() if "/" in old} - catalogue.withheld.keys()
    former = {new: old for old, new in pin.renames.items()}
    # A glob matches a renamed skill by either name.
    both = {
        key: replace(one, spelling=former.get(key, one.spelling))
        for key, one in names.skills.items()
    }
    names = Names(both)
    unknown = []
    for pattern in pin.wanted:
        matches = list(matching(pattern, names))
        if not is_name(pattern):  # a glob or a tag takes only what "all" would
            matches = [name for name in matches if name in whole]
        asked.update(name for name in matches if name not in catalogue.withheld)
        if matches and pattern != "*" and catalogue.withheld.keys() >= set(matches):
            unknown.append(_not_named(pin, sorted(matches), f"`{pattern}` matches only"))
        if not matches and pattern != "*":
            message = f"{pin.git} has no skill `{pattern}` at {pin.commit[:12]}"
            advice = names.suggest(pattern, f"it has {listed(sorted(whole), 12) or 'none'}")
            unknown.append(error("unknown-skill", message, None, advice))
    if unknown:
        raise SkillcError(*unknown)
    return sorted(asked)


class _Reasons:
    """Why a skill cannot be built, which may lie in one that it needs."""

    def __init__(self, catalogue: LibraryContents, resolution: Resolution) -> None:
        self.catalogue, self.unsound = catalogue, resolution.unsound
        self.needs = resolution.all_needs()
        self.findings: dict[str, list[Diagnostic]] = {}
        for finding in resolution.findings:
            skill = catalogue.skills.get(finding.skill)
            found = catalogue.shown(finding.located(skill)) if skill else finding.diagnostic
            if found.severity == "error":
                self.findings.setdefault(finding.skill, []).append(found)

    def of(self, name: str) -> list[Diagnostic]:
        found = []
        needed = with_requirements({name}, self.needs)
        if unnamed := sorted(needed & self.unsound & self.catalogue.withheld.keys()):
            found.append(_not_named(self.catalogue.pin, unnamed, f"`{name}` requires"))
        for one in sorted(needed.difference(unnamed), key=lambda n: (n != name, n)):
            if skill := self.catalogue.skills.get(one):
                found += self.catalogue.errors(skill)
            found += self.findings.get(one, ())
        return found or [error("bad-library", f"`{name}` has errors in {self.catalogue.pin.git}")]
