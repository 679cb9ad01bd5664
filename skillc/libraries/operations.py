"""Adding, updating, restoring and removing libraries."""

from collections.abc import Iterator

from msgspec.structs import replace

from skillc.config import LibrarySource
from skillc.diagnostics import Diagnostic, SkillcError, error, note, suggest, warning
from skillc.engine.scan.libraries import current_pins, listed
from skillc.ir import Skill
from skillc.libraries import addresses
from skillc.libraries.changes import LibraryOutcome, compare
from skillc.libraries.config_text import with_library, without_library
from skillc.libraries.editing import LibraryEditor, opened
from skillc.lockfile import Pin, check_distinct, library_key, repository_name, without_credentials
from skillc.names import slug
from skillc.resolve.closure import with_requirements
from skillc.resolve.model import Names
from skillc.resolve.selection import matched

_IS_LOCKED = "that is the locked commit; for a newer skill, run `skillc update` first"
_IS_GONE = "if the library has dropped it, `skillc remove` it and update again"


def add(root: str, wanted: LibrarySource) -> LibraryOutcome:
    """More skills from a library that is pinned come from the same commit."""
    addresses.check(wanted)
    with opened(root) as space:
        check_distinct(space.config)
        number, library = _merged(space, wanted)
        old = space.locked.get(library_key(library))
        commit = old.commit if old and old.ref == library.ref else ""
        has_login = without_credentials(wanted.git) != wanted.git
        try:
            (pin,) = space.pin([replace(library, git=wanted.git) if has_login else library], commit)
        except SkillcError as problem:
            raise (_with_hint(problem, _IS_LOCKED) if commit else problem) from None
        pins = _in_order(space, pin)
        _check_names(space, pin, pins)
        if wanted.skills and not library.skills:
            _check_taken(pin, wanted.skills)
        space.commit(pins, with_library(space.config_text, number, library))
        change = compare(old, pin)
        if has_login:
            message = "the credentials in the address were used once, and are not saved"
            advice = "give them to git's credential helper, for `skillc update`"
            space.diagnostics.append(warning("credentials-in-url", message, None, advice))
        added = [skill.name for skill in change.skills if skill.change == "added"]
        return LibraryOutcome([change], [*space.diagnostics, *_not_built(space, pin, added)])


def _merged(space: LibraryEditor, wanted: LibrarySource) -> tuple[int, LibrarySource]:
    """The entry that a request amounts to, and its place in `libraries`."""
    libraries, (git, path) = space.config.libraries, library_key(wanted)
    same = [n for n, one in enumerate(libraries) if addresses.is_same(one.git, git, space.root)]
    exact = [n for n in same if library_key(libraries[n])[1] == path]
    skills = tuple(dict.fromkeys(wanted.skills))
    if not (found := exact or (same if len(same) == 1 and not wanted.path else [])):
        return len(libraries), LibrarySource(git, wanted.ref, path, skills)
    old = libraries[found[0]]
    if skills and old.skills:
        skills = tuple(dict.fromkeys((*old.skills, *skills)))
    elif skills or wanted.ref:
        skills = old.skills
    return found[0], replace(old, ref=wanted.ref or old.ref, skills=skills)


def _with_hint(problem: SkillcError, hint: str) -> SkillcError:
    return SkillcError(
        *(
            replace(one, notes=(*one.notes, hint)) if one.code == "unknown-skill" else one
            for one in problem.diagnostics
        )
    )


def _check_taken(pin: Pin, references: tuple[str, ...]) -> None:
    names = _names(pin)
    for reference in references:
        if not matched((reference,), names):
            message = (
                f"all of {pin.git} is taken, and at {pin.commit[:12]} that has no `{reference}`"
            )
            advice = names.suggest(reference, "for a newer skill, run `skillc update`")
            raise SkillcError(error("unknown-skill", message, None, advice))


def _check_names(space: LibraryEditor, pin: Pin, pins: list[Pin]) -> None:
    named = set(_names(pin).found(pin.asked)) - space.own_skills.keys()
    for other in pins:
        if other is not pin and (both := sorted(named & set(_names(other).found(other.asked)))):
            message = f"{listed(both)} is already taken from {other.git}"
            advice = f"run `skillc remove {' '.join(both)}` first"
            raise SkillcError(error("duplicate-name", message, None, advice))


def _names(pin: Pin) -> Names:
    return Names({name: Skill(name=name) for name in pin.skills})


def _not_built(space: LibraryEditor, pin: Pin, added: list[str]) -> Iterator[Diagnostic]:
    if local := [name for name in added if name in space.own_skills]:
        yield note("shadowed-skill", f"the project's own {listed(local)} overrides the library's")
    enable = space.config.enable
    if enable is not None and not any(pattern.startswith("tag:") for pattern in enable):
        enabled = matched(enable, _names(pin))
        if left := [n for n in added if n not in enabled and not pin.skills[n].required]:
            message = f"`enable` does not match {listed(left)}, which will not be built"
            yield warning(
                "not-enabled", message, space.config.origin.span("enable"), "add it there"
            )


def _in_order(space: LibraryEditor, *new: Pin) -> list[Pin]:
    """The lock, with these pins in it and without those that the configuration has dropped."""
    pins = space.locked | {pin.key: pin for pin in new}
    keys = dict.fromkeys([*map(library_key, space.config.libraries), *(pin.key for pin in new)])
    return [pins[key] for key in keys if key in pins]


def update(root: str, directory: str, chosen: list[str], check: bool) -> LibraryOutcome:
    with opened(root) as space:
        check_distinct(space.config)
        libraries = space.config.libraries
        numbers = {n for word in chosen for n in _find(space, word, directory)[0]}
        try:
            new = space.pin([one for n, one in enumerate(libraries) if n in numbers or not chosen])
        except SkillcError as problem:
            raise _with_hint(problem, _IS_GONE) from None
        pins = _in_order(space, *new)
        changes = [compare(space.locked.get(pin.key), pin) for pin in new]
        kept = {pin.key for pin in pins}
        changes += [compare(pin, None) for key, pin in space.locked.items() if key not in kept]
        if not check:
            for change, pin in zip(changes, new, strict=False):
                change.restored = not change.changed and not space.is_intact(pin)
            space.commit(pins)
        return LibraryOutcome(changes, space.diagnostics)


def restore(root: str) -> LibraryOutcome:
    """The lock is never written, and git is needed only for what is missing."""
    with opened(root) as space:
        changes = []
        pins = current_pins(space.config, space.files)
        for library, pin in zip(space.config.libraries, pins, strict=True):
            changes.append(replace(compare(pin, pin), restored=space.restore(library, pin)))
        space.commit(list(space.locked.values()))
        return LibraryOutcome(changes, space.diagnostics)


def _find(space: LibraryEditor, word: str, directory: str) -> tuple[list[int], str]:
    """The libraries that a word means, and the skill in them if it is the name of one."""
    libraries, typed = space.config.libraries, addresses.as_configured(word, directory, space.root)
    pins = [space.locked.get(library_key(library)) for library in libraries]
    names = [repository_name(library_key(library)[0]) for library in libraries]
    skills = [
        {*map(slug, one.skills), *(pin.skills if pin else ())}
        for one, pin in zip(libraries, pins, strict=True)
    ]
    by_address = [
        n
        for n, one in enumerate(libraries)
        if any(addresses.is_same(one.git, url, space.root) for url in (typed, word))
    ]
    by_skill = [n for n, own in enumerate(skills) if slug(word) in own and "/" not in word]
    if by_address or not by_skill:
        if found := by_address or [n for n, name in enumerate(names) if name == word]:
            return found, ""
        shown = without_credentials(word)
        known = [*names, *(name for own in skills for name in own)]
        urls = [library_key(library)[0] for library in libraries]
        advice = suggest(
            shown, known, f"the libraries are {listed(urls)}" if urls else "it has none"
        )
        message = f"`{shown}` is neither a library of this project nor a skill from one"
        raise SkillcError(error("unknown-library", message, None, advice))
    return by_skill, slug(word)


def remove(root: str, directory: str, words: list[str]) -> LibraryOutcome:
    """Nothing is fetched. After a library come the skills to drop from it; alone, it goes whole."""
    with opened(root) as space:
        check_distinct(space.config)
        text, changes = space.config_text, []
        pins = {pin.key: pin for pin in _in_order(space)}
        has_sources = all(space.files.probe(path).kind for path in space.config.sources)
        for number, names in sorted(_to_drop(space, directory, words).items(), reverse=True):
            library = space.config.libraries[number]
            old = pins.get(library_key(library))
            if names and (rest := _rest(library, old, names)):
                text = with_library(text, number, replace(library, skills=rest))
                if old and old.answers(library):
                    pins[old.key] = new = _narrowed(old, rest, names, space.diagnostics)
                    space.narrow(old, new)
                    changes.append(compare(old, new))
            else:
                text = without_library(text, number, keep_key=not has_sources)
                changes += [compare(pins.pop(old.key), None)] if old else []
        space.commit(list(pins.values()), text)
        return LibraryOutcome(changes[::-1], space.diagnostics)


def _to_drop(space: LibraryEditor, directory: str, words: list[str]) -> dict[int, set[str]]:
    """By library, its skills to drop; none stands for all of it."""
    found = [_find(space, word, directory) for word in words]
    whole = {number for numbers, skill in found if not skill for number in numbers}
    dropped: dict[int, set[str]] = {number: set() for number in whole}
    for numbers, skill in found:
        for number in (whole.intersection(numbers) or numbers) if skill else ():
            dropped.setdefault(number, set()).add(skill)
    return dropped


def _rest(library: LibrarySource, pin: Pin | None, names: set[str]) -> tuple[str, ...]:
    """What `skills` must say for these to go. All skills, or a pattern, become a list."""
    typed = {slug(name) for name in library.skills if not any(sign in name for sign in "*?[:")}
    if not pin or (library.skills and len(typed) == len(library.skills)):
        asked = library.skills
    else:
        asked = tuple(name for name, skill in pin.skills.items() if not skill.required)
    rest = tuple(name for name in asked if slug(name) not in names)
    only_required = sorted(names - set(map(slug, asked)))
    if pin and (needed := [name for name in only_required if name in _taken(pin, rest)]):
        users = [name for name, skill in pin.skills.items() if needed[0] in skill.requires]
        message = f"`{needed[0]}` is here because {listed(users)} requires it"
        raise SkillcError(error("still-required", message, None, "remove that instead"))
    return rest


def _taken(pin: Pin, asked: tuple[str, ...]) -> set[str]:
    needs = {name: skill.requires for name, skill in pin.skills.items()}
    return with_requirements(set(map(slug, asked)), needs)


def _narrowed(pin: Pin, rest: tuple[str, ...], names: set[str], found: list[Diagnostic]) -> Pin:
    taken, asked = _taken(pin, rest), set(map(slug, rest))
    if staying := sorted(names & taken):
        found.append(note("still-required", f"{listed(staying)} stays while others require it"))
    skills = {
        name: replace(skill, required=name not in asked)
        for name, skill in pin.skills.items()
        if name in taken
    }
    return replace(pin, asked=rest, skills=skills)
