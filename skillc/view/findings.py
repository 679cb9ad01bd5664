"""What is wrong with a tree's native files: they never load, are hidden, load twice or differ."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import unified_diff
from itertools import islice

from msgspec.structs import replace

from skillc import paths
from skillc.diagnostics import Diagnostic, Severity, Span, note, warning
from skillc.text import count, shorten, size
from skillc.view.gaps import Holdings, gaps, without_pointers
from skillc.view.model import Item, Kind, Unread, View, words_of
from skillc.view.tree import NativeTree
from skillc.view.wording import counted

Views = dict[str, View]
_MOST_PATHS, _MOST_DIFF_LINES, _LONGEST_LINE = 3, 6, 100
_ALIKE = 0.5  # of their lines: two texts that share as many began as one


def unread_files(views: Views) -> Iterator[Diagnostic]:
    """One warning for all the files that the same tools pass over for the same reason."""
    items = {item.real: item for view in views.values() for item in view.items}
    tools_by_file: dict[Unread, list[str]] = {}
    for view in views.values():
        own = Holdings(view)
        for one in view.unread:
            is_made_up_for = one.real in items and own.like(items[one.real])
            if not is_made_up_for and not _is_by_design(one, view):
                tools_by_file.setdefault(one, []).append(view.tool.title)
    groups: dict[tuple[str, ...], list[Unread]] = {}
    for one, titles in tools_by_file.items():
        groups.setdefault((one.reason, *titles), []).append(one)
    for (_, *titles), (first, *others) in groups.items():
        notes = [f"nor {one.path}" for one in others[:_MOST_PATHS]]
        if len(others) > _MOST_PATHS:
            notes.append(f"nor {len(others) - _MOST_PATHS:,} more")
        members = tuple(_unread(one, titles) for one in (first, *others))
        yield replace(members[0], notes=tuple(notes), members=members)


def _unread(one: Unread, titles: list[str]) -> Diagnostic:
    verb = "never loads" if len(titles) == 1 else "never load"
    message, advice = f"{', '.join(titles)} {verb} {one.path}: {one.reason}", one.advice
    if one.hider and paths.parent(one.hider) != paths.parent(one.path):
        advice = "with it among `sources`, a build brings it there; `skillc init` sets that up"
    code = "hidden-file" if one.cause == "hidden" else "never-loads"
    # Installers write a version of a skill into each tool's folder.
    is_twin = one.path.split("/")[-3:] == one.hider.split("/")[-3:]
    severity: Severity = "note" if is_twin else "warning"
    return Diagnostic(severity, code, message, Span(one.path), advice, cause=one.flaw)


def _is_by_design(unread: Unread, view: View) -> bool:
    """It is in another tool's place, or a file that this tool loads replaces it or leads to it."""
    is_borrowed = any(f"/{place}/" in f"/{unread.path}" for place in view.tool.loading.also)
    is_replaced = any(
        item.path == unread.hider and item.folder == paths.parent(unread.path)
        for item in view.items
    )
    is_led_to = (
        not unread.is_in_text
        and "/" in unread.path
        and any(unread.path in item.text for item in view.items)
    )
    return is_borrowed or is_replaced or is_led_to


def loaded_twice(views: Views) -> Iterator[Diagnostic]:
    """Only a note if some tool gets the text from just one of the two, and so needs that."""
    tools_by_pair: dict[tuple[str, str], list[str]] = {}
    readers: dict[str, set[str]] = {}
    for name, view in views.items():
        firsts: dict[object, Item] = {}
        for item in view.items:
            readers.setdefault(_reached_by(item), set()).add(name)
            if item.activation == "manual" or item.is_section or not _says_anything(item):
                continue
            sign = ("name", item.name) if item.is_listed else words_of(item.text)
            first = firsts.setdefault((item.folder, item.activation, sign), item)
            if first is not item:
                pair = (_reached_by(first), _reached_by(item))
                tools_by_pair.setdefault(pair, []).append(view.tool.title)
    importers = {item.imported_by for view in views.values() for item in view.items}
    groups: dict[tuple[Severity, tuple[str, ...]], list[tuple[str, str]]] = {}
    for (one, other), titles in tools_by_pair.items():
        is_spare = readers[one] == readers[other] or any(
            path in importers and readers[path] <= readers[one] & readers[other]
            for path in (one, other)
        )
        severity: Severity = "warning" if is_spare else "note"
        groups.setdefault((severity, tuple(titles)), []).append((one, other))
    for (severity, tools), (pair, *more) in groups.items():
        notes = []
        if more:
            notes.append(f"and so for {count(len(more), 'other text')}, such as {more[0][0]}")
        members = tuple(_twice(severity, tools, one, other) for one, other in (pair, *more))
        yield replace(members[0], notes=tuple(notes), members=members)


def _twice(severity: Severity, titles: tuple[str, ...], one: str, other: str) -> Diagnostic:
    verb = "gets" if len(titles) == 1 else "get"
    message = f"{', '.join(titles)} {verb} one text twice, from {one} and {other}"
    advice = "keep one of them; a link to a file counts once, a copy or an import twice"
    return Diagnostic(severity, "loads-twice", message, Span(other), advice)


def _says_anything(item: Item) -> bool:
    return item.is_listed or (bool(item.text) and not item.is_only_imports)


def _reached_by(item: Item) -> str:
    return item.imported_by or item.path


def cut_instructions(views: Views) -> Iterator[Diagnostic]:
    for view in views.values():
        limit = view.tool.limits.block
        if not limit:
            continue
        last_by_folder = {item.folder: item for item in view.items if item.kind == "instructions"}
        for folder, item in last_by_folder.items():
            sent = [one for one in view.always_on(folder) if one.kind == "instructions"]
            total = sum(size(one.text) for one in sent)
            if total - size(item.text) <= limit < total:
                message = f"{view.tool.title} reads only {limit:,} of these {total:,} bytes"
                yield warning("over-limit", message, Span(item.path), "move parts into skills")


def drifted_copies(tree: NativeTree, views: Views) -> Iterator[Diagnostic]:
    """Files that stand for one thing in different tools, and say different things."""
    versions: dict[object, dict[str, Item]] = {}
    readers: dict[str, set[str]] = {}
    for name, view in without_pointers(views).items():
        for item in view.items:
            readers.setdefault(item.real, set()).add(name)
            if not item.is_section and not item.imported_by and _says_anything(item):
                group = item.folder if item.kind == "instructions" else item.identity
                versions.setdefault(group, {}).setdefault(item.real, item)
    for first, *others in (group.values() for group in versions.values()):
        for other in others:
            if first.kind == "command" and first.place == other.place and first.name != other.name:
                continue  # `c++` and `c#` are two commands
            ours, theirs = readers[first.real], readers[other.real]
            is_addition = first.kind == "instructions" and (ours < theirs or theirs < ours)
            if not is_addition or _share(first, other) >= _ALIKE:
                yield from _drift(tree, first, other, list(views))


def _drift(tree: NativeTree, one: Item, other: Item, tools: list[str]) -> Iterator[Diagnostic]:
    """Only a note if the texts were never one, or differ only in style or for their tools."""
    pair, span = f"{other.path} and {one.path}", Span(other.path)
    advice = "merge them into one file; with that among `sources`, a build reaches the other tools"
    if words_of(one.text) == words_of(other.text):
        old, new = tree.files_of(one), tree.files_of(other)
        parts = sorted(path for path in {*old, *new} if old.get(path) != new.get(path))
        is_alike = one.description.replace("`", "") == other.description.replace("`", "")
        if one.kind == other.kind == "skill" and not is_alike:
            parts.insert(0, "the description")
        if parts and one.kind == other.kind:
            message = f"{pair} have drifted apart, in {', '.join(parts[:_MOST_PATHS])}"
            yield warning("drifted-copy", message, span, advice)
        return
    is_named = paths.base(one.real) in other.text or paths.base(other.real) in one.text
    if is_named and one.kind == "instructions" and _share(one, other) < _ALIKE:
        return  # one sends the reader to the other
    lines = unified_diff(_lines(one), _lines(other), n=0, lineterm="")
    changed = [line for line in islice(lines, 2, None) if not line.startswith("@@")]
    shown = [shorten(line, _LONGEST_LINE) for line in changed[:_MOST_DIFF_LINES]]
    extent = count(len(changed), "line")
    is_adapted = _is_adapted([line.lower() for line in changed], one.kind, tools)
    # A command in another syntax was ported by hand, and never was a copy.
    is_ported = one.kind == "command" and one.real.endswith(".md") != other.real.endswith(".md")
    is_restyled = _wording(one) == _wording(other)
    if _share(one, other) >= _ALIKE and not (is_adapted or is_ported or is_restyled):
        yield warning(
            "drifted-copy", f"{pair} have drifted apart, in {extent}", span, advice, shown
        )
    else:
        message = f"{pair} say different things to different tools, in {extent}"
        yield Diagnostic("note", "drifted-copy", message, span, advice, tuple(shown))


def _is_adapted(changed: list[str], kind: Kind, tools: list[str]) -> bool:
    """Instructions name their tool in any case, but a skill that does so was rewritten for it."""
    if kind != "skill":
        own_words = (*tools, "agents")  # as in `CLAUDE.md` and `.agents/`
        return all(any(word in line for word in own_words) for line in changed)
    # One line decides here, so `amp` may not be part of "example", nor `agents` a plain word.
    names = "|".join(map(re.escape, tools))
    naming = re.compile(rf"(?<![a-z])(?:{names}|agents\.md)(?![a-z])|\.agents\b")
    return any(map(naming.search, changed))


def _lines(item: Item) -> list[str]:
    return [line.strip() for line in item.text.split("\n") if line.strip()]


def _wording(item: Item) -> list[str]:
    """Without capitals, order, and the fences that a linter of Markdown adds a language to."""
    return sorted(line.lower() for line in _lines(item) if not line.startswith("```"))


def _share(one: Item, other: Item) -> float:
    ours, theirs = Counter(_lines(one)), Counter(_lines(other))
    return (ours & theirs).total() / max(ours.total(), theirs.total(), 1)


def lacking(views: Views, equipment: dict[str, list[str]]) -> Iterator[Diagnostic]:
    """`equipment` is what else each tool lacks, in words."""
    for name, items in gaps(views).items():
        if what := ", ".join([*counted(items), *equipment.get(name, ())]):
            message = f"{views[name].tool.title} lacks what other tools have here: {what}"
            yield note("tool-lacks", message, None, f"`skillc targets {name}` names them")
