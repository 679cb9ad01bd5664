"""Adding, updating, restoring and removing libraries."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from skillc import paths
from skillc.config import LibrarySource
from skillc.consent import as_key
from skillc.diagnostics import Diagnostic, SkillcError, error, listed, note, suggest, warning
from skillc.engine.scan.libraries import current_pins
from skillc.ir import Skill, Texts
from skillc.libraries import addresses
from skillc.libraries.adapting import Adaptation, patch_problems
from skillc.libraries.browser import as_repository
from skillc.libraries.changes import LibraryOutcome, compare
from skillc.libraries.config_text import with_library, without_library
from skillc.libraries.consenting import check_known, unconsented
from skillc.libraries.editing import LibraryEditor, opened
from skillc.libraries.entries import merged, renumbered, with_only
from skillc.libraries.review import reviewed
from skillc.lockfile import (
    Pin,
    check_distinct,
    library_key,
    repository_name,
    under_new_names,
    without_credentials,
)
from skillc.names import ascii_part, slug
from skillc.resolve.choices import limit_in
from skillc.resolve.closure import with_requirements
from skillc.resolve.model import Names
from skillc.resolve.selection import matched

_IS_LOCKED = "that is the locked commit; for a newer skill, run `skillc update` first"
_IS_GONE = "if the library has dropped it, `skillc remove` it and update again"


def add(root: str, wanted: LibrarySource) -> LibraryOutcome:
    """More skills from a library that is pinned come from the same commit."""
    wanted = as_repository(wanted, root)
    addresses.check(wanted)
    with opened(root) as editor:
        check_distinct(editor.config)
        number, library = merged(editor, wanted)
        typed = under_new_names(wanted.skills, library.renames)
        old = editor.locked.get(library_key(library))
        commit = old.commit if old and old.ref == library.ref else ""
        has_login = without_credentials(wanted.git) != wanted.git
        to_fetch = replace(library, git=wanted.git) if has_login else library
        try:
            (pin,) = editor.pin([to_fetch], typed, commit, widen=True)
        except SkillcError as problem:
            raise (_with_hint(problem, _IS_LOCKED) if commit else problem) from None
        pins = _in_order(editor, pin)
        _check_names(editor, pin, pins)
        if refusals := list(unconsented(editor, pin, typed)):
            raise SkillcError(*refusals)
        if wanted.skills and not library.skills:
            _check_taken(pin, typed)
        change = reviewed(editor, old, pin)
        Adaptation(editor, pins).commit(with_library(editor.config_text, number, library))
        if has_login:
            message = "the credentials in the address were used once, and are not saved"
            advice = "give them to git's credential helper, for `skillc update`"
            editor.diagnostics.append(warning("credentials-in-url", message, None, advice))
        added = [skill.name for skill in change.skills if skill.change == "added"]
        return LibraryOutcome([change], [*editor.diagnostics, *_not_built(editor, pin, added)])


def _with_hint(problem: SkillcError, hint: str) -> SkillcError:
    found = []
    for one in problem.diagnostics:
        found.append(replace(one, notes=(*one.notes, hint)) if one.code == "unknown-skill" else one)
    return SkillcError(*found)


def _check_taken(pin: Pin, references: tuple[str, ...]) -> None:
    names = _names(pin)
    for reference in references:
        if not matched((reference,), names):
            commit = pin.commit[:12]
            message = f"all of {pin.git} is taken, and at {commit} that has no `{reference}`"
            advice = names.suggest(reference, "for a newer skill, run `skillc update`")
            raise SkillcError(error("unknown-skill", message, None, advice))


def _check_names(editor: LibraryEditor, pin: Pin, pins: list[Pin]) -> None:
    named = set(_names(pin).found(pin.wanted)) - editor.own_skills.keys()
    for other in pins:
        if other is not pin and (both := sorted(named & set(_names(other).found(other.wanted)))):
            message = f"{listed(both)} is already taken from {other.git}"
            advice = f"add `--as {both[0]}=NAME`, or run `skillc remove {' '.join(both)}` first"
            raise SkillcError(error("duplicate-name", message, None, advice))


def _names(pin: Pin) -> Names:
    return Names({name: Skill(name=name) for name in pin.skills})


def _not_built(editor: LibraryEditor, pin: Pin, added: list[str]) -> Iterator[Diagnostic]:
    if local := [name for name in added if name in editor.own_skills]:
        yield note("shadowed-skill", f"the project's own {listed(local)} overrides the library's")
    limit = limit_in(editor.config)
    if limit and not any(pattern.startswith("tag:") for pattern in limit.enable or ()):
        enabled = matched(limit.enable or (), _names(pin))
        if left := [n for n in added if n not in enabled and not pin.skills[n].required]:
            message = (
                f"{limit.label('enable')} does not match {listed(left)}, which will not be built"
            )
            span = editor.config.origin.span(".".join((*limit.keys, "enable")))
            yield warning("not-enabled", message, span, "add it there")


def _in_order(editor: LibraryEditor, *new: Pin) -> list[Pin]:
    """The lock, with these pins in it and without those that the configuration has dropped."""
    pins = editor.locked | {pin.key: pin for pin in new}
    keys = dict.fromkeys([*map(library_key, editor.config.libraries), *(pin.key for pin in new)])
    return [pins[key] for key in keys if key in pins]


def update(
    root: str,
    directory: str,
    chosen: list[str],
    check: bool,
    consents: Texts = (),
    on_staged: Callable[[LibraryEditor, list[Pin]], None] | None = None,
) -> LibraryOutcome:
    """`on_staged` sees the new pins before anything is written."""
    with opened(root) as editor:
        check_distinct(editor.config)
        libraries = editor.config.libraries
        numbers = {n for word in chosen for n in _find(editor, word, directory)[0]}
        moving = [one for n, one in enumerate(libraries) if n in numbers or not chosen]
        try:
            new = editor.pin(moving, consents)
        except SkillcError as problem:
            raise _with_hint(problem, _IS_GONE) from None
        if on_staged:
            on_staged(editor, new)
        check_known(consents, new)
        refusals = [found for pin in new for found in unconsented(editor, pin, consents)]
        if refusals and not check:
            raise SkillcError(*refusals)
        editor.diagnostics += [replace(found, severity="warning") for found in refusals]
        pins = _in_order(editor, *new)
        changes = [reviewed(editor, editor.locked.get(pin.key), pin) for pin in new]
        kept = {pin.key for pin in pins}
        changes += [compare(pin, None) for key, pin in editor.locked.items() if key not in kept]
        if check:
            editor.diagnostics += patch_problems(editor, pins)
        else:
            adaptation = Adaptation(editor, pins)
            for change, pin in zip(changes, new, strict=False):
                is_repatched = pin.folder in adaptation.repatched
                change.restored = not change.changed and (is_repatched or not editor.is_intact(pin))
            adaptation.commit()
        return LibraryOutcome(changes, editor.diagnostics)


def restore(root: str) -> LibraryOutcome:
    """The lock is never written, and git is needed only for what is missing."""
    with opened(root) as editor:
        changes = []
        pins = current_pins(editor.config, editor.files)
        for library, pin in zip(editor.config.libraries, pins, strict=True):
            changes.append(replace(compare(pin, pin), restored=editor.restore(library, pin)))
        adaptation = Adaptation(editor, list(editor.locked.values()))
        for change, pin in zip(changes, pins, strict=True):
            change.restored |= pin.folder in adaptation.repatched
        adaptation.commit()
        return LibraryOutcome(changes, editor.diagnostics)


def _find(editor: LibraryEditor, word: str, directory: str) -> tuple[list[int], str]:
    """The libraries that a word means, and the skill in them if it is the name of one."""
    typed = addresses.as_configured(word, directory, editor.root)
    by_address, by_skill, by_name, known = [], [], [], []
    skill = ""
    for number, library in enumerate(editor.config.libraries):
        pin = editor.locked.get(library_key(library))
        name = repository_name(without_credentials(library.git))
        wanted = under_new_names(library.skills, library.renames)
        skills = {*map(as_key, wanted), *library.renames.values(), *(pin.skills if pin else ())}
        known += [name, *skills]
        if any(addresses.is_same(library.git, url, editor.root) for url in (typed, word)):
            by_address.append(number)
        elif _pinned_name(pin, word) in skills and "/" not in word:
            skill = _pinned_name(pin, word)
            by_skill.append(number)
        elif name == word:
            by_name.append(number)
    if by_skill and not by_address:
        return by_skill, skill
    if by_address or by_name:
        return by_address or by_name, ""
    shown = without_credentials(word)
    urls = [without_credentials(one.git) for one in editor.config.libraries]
    advice = suggest(shown, known, f"the libraries are {listed(urls)}" if urls else "it has none")
    message = f"`{shown}` is neither a library of this project nor a skill from one"
    raise SkillcError(error("unknown-library", message, None, advice))


def remove(root: str, directory: str, words: list[str]) -> LibraryOutcome:
    """`words` name skills and libraries. A library goes whole, unless skills of it are named."""
    with opened(root) as editor:
        check_distinct(editor.config)
        text = editor.config_text
        changes, gone = [], []
        pins = {pin.key: pin for pin in _in_order(editor)}
        has_sources = any(editor.files.probe(one.path).kind for one in editor.config.sources)
        for number, names in sorted(_to_drop(editor, directory, words).items(), reverse=True):
            library = editor.config.libraries[number]
            old = pins.get(library_key(library))
            wanted = under_new_names(library.skills, library.renames)
            if names and (rest := _rest(replace(library, skills=wanted), old, names)):
                written = rest
                if old and all(name in old.skills and old.skills[name].runs for name in names):
                    # No pattern brings these back, so patterns may stay.
                    written = tuple(word for word in wanted if as_key(word) not in names)
                entry = with_only(library, written, _taken(old, rest) if old else None, names)
                text = with_library(text, number, entry)
                if old and old.answers(library):
                    new = _narrowed(old, rest, names, editor.diagnostics)
                    new = replace(new, asked=entry.skills, renames=entry.renames)
                    pins[old.key] = new
                    editor.narrow(old, new)
                    changes.append(compare(old, new))
            else:
                text = without_library(text, number, keep_key=not has_sources)
                gone.append(library_key(library))
                if old:
                    changes.append(compare(pins.pop(old.key), None))
        Adaptation(editor, renumbered(editor, pins, gone), removing=True).commit(text)
        return LibraryOutcome(changes[::-1], editor.diagnostics)


def _to_drop(editor: LibraryEditor, directory: str, words: list[str]) -> dict[int, set[str]]:
    """The skills to drop, by the library's position. An empty set means the whole library."""
    found = [_find(editor, word, directory) for word in words]
    whole = {number for numbers, skill in found if not skill for number in numbers}
    dropped: dict[int, set[str]] = {number: set() for number in whole}
    for numbers, skill in found:
        if skill:  # a library that is named beside it says which of several is meant
            for number in whole.intersection(numbers) or numbers:
                dropped.setdefault(number, set()).add(skill)
    return dropped


def _rest(library: LibrarySource, pin: Pin | None, names: set[str]) -> tuple[str, ...]:
    """The library's `skills` without these names. "All", or a pattern, is spelled out first."""
    typed = {slug(name) for name in library.skills if not any(sign in name for sign in "*?[:")}
    if not pin or (library.skills and len(typed) == len(library.skills)):
        by_folder = [new for old, new in library.renames.items() if "/" in old]
        asked = tuple(dict.fromkeys((*library.skills, *by_folder)))
    else:
        asked = tuple(name for name, skill in pin.skills.items() if not skill.required)
    rest = tuple(name for name in asked if _pinned_name(pin, name) not in names)
    if pin:
        _check_removable(pin, names, asked, rest)
    return rest


def _check_removable(pin: Pin, names: set[str], asked: Texts, rest: Texts) -> None:
    """What the rest requires would stay. That is refused if it was never asked for, since nothing
    would change, and if it runs code, since it may stay only while it is named."""
    never_asked = names - {_pinned_name(pin, name) for name in asked}
    running = {name for name in names & pin.skills.keys() if pin.skills[name].runs}
    staying = _taken(pin, rest)
    for name in (*sorted(never_asked), *sorted(running)):
        if name in staying:
            users = [other for other, skill in pin.skills.items() if name in skill.requires]
            message = f"`{name}` is here because {listed(users)} requires it"
            raise SkillcError(error("still-required", message, None, "remove that instead"))


def _taken(pin: Pin, asked: tuple[str, ...]) -> set[str]:
    """With what they require."""
    return with_requirements(_as_pinned(pin, asked), pin.needs)


def _pinned_name(pin: Pin | None, word: str) -> str:
    """Of a folder in another script, the lock or the word may have the name that 0.1.0 wrote."""
    key = as_key(word)
    if pin and key not in pin.skills:
        for name, skill in pin.skills.items():
            folder = paths.base(skill.source)
            if {key, name} == {slug(folder), ascii_part(folder)}:
                return name
    return key


def _as_pinned(pin: Pin, asked: tuple[str, ...]) -> set[str]:
    """A lock of skillc 0.1.0 has only the ASCII part of a name in another script."""
    keys = {word: _pinned_name(pin, word) for word in asked}
    return {key if key in pin.skills else ascii_part(word) for word, key in keys.items()}


def _narrowed(pin: Pin, rest: tuple[str, ...], names: set[str], found: list[Diagnostic]) -> Pin:
    taken, asked = _taken(pin, rest), _as_pinned(pin, rest)
    if staying := sorted(names & taken):
        found.append(note("still-required", f"{listed(staying)} stays while others require it"))
    kept = [name for name in pin.skills if name in taken]
    skills = {name: replace(pin.skills[name], required=name not in asked) for name in kept}
    return replace(pin, asked=rest, skills=skills)
