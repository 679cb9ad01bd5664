"""What a library has and the project does not get, and the skills that would miss it."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from skillc import paths
from skillc.diagnostics import Diagnostic, listed, note, quoted, warning
from skillc.engine.scan.libraries import place_of
from skillc.ir import SKILL_FILE, Outline
from skillc.libraries.catalogue import LibraryContents
from skillc.lockfile import Pin
from skillc.text import count

# A bare word is no evidence: many skills are called `review` or `pdf`.
_MENTION = re.compile(
    r"(?:\.\./|\bskills/)([\w-]+)"  # a path
    r"|(?<![\w/:.-])(?:/|[a-z][\w-]*:)([a-z][\w-]*)(?![\w/-]|\.\w)"  # /name, plugin:name
    r"|(?<![\w-])([\w-]+)[`*\"']* [Ss]kill\b"
    r"|\b[Ss]kill:? [`*\"']+([\w-]+)"
    r"|(?:`|\*\*)(\w+-[\w-]+)(?:`|\*\*)"
)


def add_command(pin: Pin, words: list[str]) -> str:
    words = ["skillc add", pin.git, *words]
    if pin.path:
        words += ["--path", pin.path]
    if pin.ref:
        words += ["--ref", pin.ref]
    return f"`{' '.join(words)}`"


def left_out(
    catalogue: LibraryContents, pin: Pin, unusable: dict[str, Diagnostic], in_full: bool
) -> Iterator[Diagnostic]:
    """One message, with a line for each cause. What is left by design is told only `in_full`."""
    causes: dict[str, list[str]] = {}
    for key, first in unusable.items():
        where = f" ({first.span.path})" if first.span else ""
        causes.setdefault(f"cannot be built, as {first.message}{where}", []).append(key)
    for skill in catalogue.duplicates:
        if skill.key in pin.skills and not catalogue.is_incidental(skill):
            cause = "another skill has the name, so it needs `--as FOLDER=NAME`"
            if catalogue.item(skill):
                cause = "another item has the name; `--path` chooses between them"
            causes.setdefault(cause, []).append(_as_folder(catalogue.inner(place_of(skill))))
    is_fault = bool(causes)
    examples = []
    if not pin.asked or "*" in pin.asked:
        for name, cause in _left_by_design(catalogue, pin, in_full):
            if name not in unusable:
                causes.setdefault(cause, []).append(name)
                if name in catalogue.skills:
                    examples.append(name)
    if not causes:
        return
    total = sum(map(len, causes.values()))
    message = f"left out of {pin.git}: {count(total, 'item')}"
    lines = [f"{quoted(sorted(names))}: {cause}" for cause, names in causes.items()]
    advice = ""
    if examples:
        advice = f"to take one, name it, as in {add_command(pin, examples[:1])}"
    elif unusable:
        advice = "have the library mended, or supply what is required, and run `skillc update`"
    code = "unusable-skill" if unusable else "left-out"
    yield Diagnostic("warning" if is_fault else "note", code, message, None, advice, tuple(lines))


def _as_folder(path: str) -> str:
    return path if "/" in path else f"./{path}"


def _left_by_design(
    catalogue: LibraryContents, pin: Pin, in_full: bool
) -> Iterator[tuple[str, str]]:
    whole = set(catalogue.whole_library())
    for key, skill in catalogue.skills.items():
        if key in pin.skills or _is_other_yaml(catalogue, skill):
            continue
        if key not in whole:
            if in_full and (cause := catalogue.why_incidental(skill)):
                yield key, cause
        elif key in catalogue.withheld:
            if in_full:
                yield key, "runs code, so it comes only when it is named"
        elif key in catalogue.passed_over:
            yield key, "so far, the project takes only the skills; `add` takes the rest"
    if not in_full:
        return
    for skill in catalogue.duplicates:
        if not _is_other_yaml(catalogue, skill) and (cause := catalogue.why_incidental(skill)):
            folder = _as_folder(catalogue.inner(place_of(skill)))
            yield folder, f"{cause}, and another skill has the name"


def _is_other_yaml(catalogue: LibraryContents, skill: Outline) -> bool:
    """Such as a workflow of the repository's CI, which has `steps` too."""
    is_lone = skill.origin.folder is None and skill.origin.path.endswith((".yml", ".yaml"))
    return is_lone and catalogue.is_plain and not catalogue.item(skill)


def absent_files(catalogue: LibraryContents, covered: set[str]) -> Iterator[Diagnostic]:
    for path, what in catalogue.export.absent.items():
        if not covered.isdisjoint(("", path, *paths.parents(path))):
            message = f"{path} of {catalogue.pin.git} is {what}, so its contents are not fetched"
            yield warning("left-out", message, None, "commit the files themselves to the library")


def without_description(catalogue: LibraryContents, pin: Pin) -> Iterator[Diagnostic]:
    names = []
    for key in pin.skills:
        source = catalogue.sources.get(catalogue.skills[key].origin.path)
        if source and any(one.code == "missing-description" for one in source.diagnostics):
            names.append(key)
    if names:
        message = f"{pin.git} has no description for {listed(names)}, so the opening is used"
        yield note("missing-description", message)


def missing_siblings(
    catalogue: LibraryContents, pin: Pin, supplied: Collection[str]
) -> Iterator[Diagnostic]:
    """`supplied` are the names that the project has from elsewhere."""
    beyond = _beyond_the_path(catalogue)
    folders = {key for key, skill in catalogue.skills.items() if skill.origin.folder}
    untaken = folders.union(beyond).difference(pin.skills, supplied)
    if not untaken:
        return
    lines = []
    missing: set[str] = set()
    for key in pin.skills:
        skill = catalogue.skills[key]
        if skill.kind != "skill":
            continue
        text = catalogue.files.read_text(skill.origin.path)
        if untaken.isdisjoint(re.findall(r"[\w-]+", text)):
            continue
        if named := untaken.intersection(map("".join, _MENTION.findall(text))):
            lines.append(f"`{key}` names {quoted(sorted(named))}")
            missing |= named
    if missing:
        message = f"what is taken from {pin.git} names skills that are not"
        command = add_command(pin, sorted(missing & folders)[:5])
        if missing.isdisjoint(folders):
            command = add_command(replace(pin, path=beyond[min(missing)]), [])
        advice = f"to take what is needed, name it, as in {command}"
        yield Diagnostic("warning", "missing-sibling", message, None, advice, tuple(lines))


def _beyond_the_path(catalogue: LibraryContents) -> dict[str, str]:
    """The skill folders that the library's `path` leaves unread, by their names."""
    found = {}
    for path in catalogue.export.contents.below([""]):
        if path.endswith(f"/{SKILL_FILE}") and not paths.is_within(path, catalogue.pin.path):
            found[paths.base(paths.parent(path))] = paths.parent(path)
    return found
