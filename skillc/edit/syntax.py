"""What the formats share: where each value lies, and edits between brackets.

An insertion only adds characters, and the removal of that entry takes the same ones out again.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from skillc.diagnostics import Diagnostic, SkillcError, Span
from skillc.edit.buffer import Buffer

Keys = tuple[str | int, ...]


class Bare(str):
    """A value in the file's own syntax, such as `1.10` or a date, which is written as it is."""


class CannotEdit(Exception):
    """Holds the reason, for the user."""


class Member(Struct, eq=False):
    """A key with its value, an item of a list, or the whole document."""

    keys: Keys
    parent: "Member | None"
    start: int  # of its key, its dash or its table's header, if it has one
    value_start: int
    end: int
    form: Literal["scalar", "alias", "brackets", "lines"] = "scalar"
    children: "list[Member]" = []

    def walk(self) -> "Iterator[Member]":
        yield self
        for child in self.children:
            yield from child.walk()

    def is_within(self, keys: Keys) -> bool:
        return self.keys[: len(keys)] == keys

    def towards(self, keys: Keys) -> "Iterator[Member]":
        """The entries on the way to these keys. Of a key that is given twice, the last counts."""
        yield self
        for child in {child.keys: child for child in self.children}.values():
            if keys[: len(child.keys)] == child.keys:
                yield from child.towards(keys)


class Syntax(ABC):
    """One text in one format, for one edit. `Document` decides on the edit, and checks it."""

    COMMENT: str  # a pattern
    ASSIGNMENT: str  # a document in which the key `x` has the value `%s`
    EQUALS = ": "

    def __init__(self, text: str, path: str) -> None:
        self.buffer, self.path = Buffer(text), path

    @abstractmethod
    def read(self) -> Any: ...

    @abstractmethod
    def locate(self) -> Member:
        """The offsets of every value. Call it only on a text that `read` accepts."""

    @abstractmethod
    def scalar(self, value: Any) -> str: ...

    def lacks_root(self) -> bool:
        """Whether the first key has to bring the brackets around the document with it."""
        return False

    def key(self, keys: Keys) -> str:
        return self.scalar(keys[0])

    @cached_property
    def root(self) -> Member:
        return self.locate()

    def nearest(self, keys: Keys) -> Member:
        """The entry with these keys, or else the innermost one around their place."""
        return max(self.root.towards(keys), key=lambda entry: len(entry.keys))

    def written(self, value: Any, indent: str | None = None) -> str:
        """A value's source text: on one line, unless `indent` is given and the format wraps."""
        if isinstance(value, dict):
            pairs = [self.written_entry((key,), item) for key, item in value.items()]
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(self.written, value)) + "]"
        return value if isinstance(value, Bare) else self.scalar(value)

    def written_entry(self, keys: Keys, value: Any, indent: str | None = None) -> str:
        if isinstance(keys[0], int):
            return self.written(value, indent)
        return self.key(keys) + self.EQUALS + self.written(value, indent)

    def opening_step(self, holder: Member, keys: Keys, value: Any) -> str:
        """The indentation of a first entry in empty brackets, or none to stay on their line."""
        return ""

    def set(self, keys: Keys, value: Any) -> None:
        """Replaces a value. A key that came from YAML's `<<` gets an entry of its own."""
        entry = self.nearest(keys)
        if entry.keys == keys:
            self.replace(entry, value)
        else:
            self.insert(keys, value)

    def replace(self, entry: Member, value: Any) -> None:
        indent = self.buffer.before(entry.start) if self.buffer.opens_line(entry.start) else None
        self.buffer.splice(entry.value_start, entry.end, self.written(value, indent))

    def wrap_in_list(self, entry: Member) -> None:
        self.buffer.insert(entry.end, "]")
        self.buffer.insert(entry.value_start, "[")

    def insert(self, keys: Keys, value: Any) -> None:
        """A new key, or the item after a list's last."""
        holder = self.nearest(keys[:-1])
        if holder.form != "brackets":
            self.insert_in_lines(holder, keys, value)
        elif holder.children:
            self._insert_after(holder.children[-1], keys[len(holder.keys) :], value)
        else:
            self._insert_first(holder, keys[len(holder.keys) :], value)

    @abstractmethod
    def insert_in_lines(self, holder: Member, keys: Keys, value: Any) -> None: ...

    def _insert_first(self, holder: Member, keys: Keys, value: Any) -> None:
        buffer, at = self.buffer, holder.value_start + 1
        inside, outer = buffer.text[at : holder.end - 1], buffer.indentation(at)
        step = self.opening_step(holder, keys, value)
        if inside.strip() and "\n" in inside[len(inside.rstrip()) :]:  # below the comments
            indent = outer + (step or "  ")
            new = indent + self.written_entry(keys, value, indent)
            buffer.add_below(at + len(inside.rstrip()), new)
        elif step and inside in ("", "\n" + outer):
            new = self.written_entry(keys, value, outer + step)
            buffer.insert(at, f"\n{outer}{step}{new}\n{outer}")
        else:
            buffer.insert(at, self.written_entry(keys, value))

    def _insert_after(self, last: Member, keys: Keys, value: Any) -> None:
        buffer = self.buffer
        if not buffer.opens_line(last.start):
            buffer.insert(last.end, ", " + self.written_entry(keys, value))
            return
        comma = self._comma_after(last)
        at = last.end if comma is None else comma + 1
        indent = buffer.indentation(last.start)
        new = indent + self.written_entry(keys, value, indent) + ("" if comma is None else ",")
        line_end = self._skip(at, "[ \t]")
        if buffer.text.startswith("\n", line_end):  # a comment stays on the line that it is about
            buffer.add_below(line_end, new)
        else:
            buffer.insert(at, "\n" + new)
        if comma is None:
            buffer.insert(last.end, ",")

    def delete(self, keys: Keys) -> None:
        """Removes every entry of this key: JSON may repeat one, and TOML may spread one out."""
        if not keys:
            self.delete_lines(self.root)
            return
        doomed = []
        for holder in self.root.towards(keys[:-1]):
            doomed += [child for child in holder.children if child.is_within(keys)]
        for entry in sorted(doomed, key=lambda entry: -entry.start):
            if entry.parent and entry.parent.form == "brackets":
                length = len(self.buffer.text)
                self._delete_in_brackets(entry, entry.parent)
                entry.parent.end -= length - len(self.buffer.text)
                entry.parent.children.remove(entry)
            else:
                self.delete_lines(entry)

    def delete_lines(self, entry: Member) -> None:
        self.buffer.remove_lines(entry.start, entry.end, self.comment_lines(entry))

    def _delete_in_brackets(self, entry: Member, holder: Member) -> None:
        buffer = self.buffer
        number = holder.children.index(entry)
        comma_before = self._comma_after(holder.children[number - 1]) if number else None
        comma_after = self._comma_after(entry)
        if comma_before is not None and not buffer.text[comma_before + 1 : entry.start].strip(" "):
            buffer.splice(comma_before, entry.end)
            return
        # `{a: 1, b: 2 }` becomes `{ b: 2 }`.
        is_padded = buffer.text[entry.start - 1] in "[{" and buffer.text[holder.end - 2] == " "
        if comma_after is not None:
            buffer.splice(comma_after, comma_after + 1)
        following = buffer.text[entry.end :].lstrip(" \t")
        if buffer.opens_line(entry.start):
            self._delete_from_own_line(entry, holder)
        elif comma_after is None or is_padded or re.match(self.COMMENT, following):
            buffer.splice(entry.start, entry.end)
        else:
            buffer.splice(entry.start, buffer.past_spaces(entry.end))
        if comma_before is not None and comma_after is None:
            buffer.splice(comma_before, comma_before + 1)

    def _delete_from_own_line(self, entry: Member, holder: Member) -> None:
        buffer, kept = self.buffer, self.comment_lines(entry)
        above = buffer.text[: entry.start].rstrip()
        rest = buffer.after(entry.end).strip()
        closing = "\n" + buffer.indentation(holder.value_start)
        is_first = len(above) == holder.value_start + 1
        is_last = buffer.text[entry.end :].lstrip()[0] in "]}"
        if is_first and is_last and not kept and buffer.text.startswith(closing, entry.end):
            buffer.splice(len(above), entry.end + len(closing))
        elif not rest:
            self.delete_lines(entry)
        elif is_last and not kept and not re.search(self.COMMENT, buffer.before(len(above))):
            buffer.splice(len(above), entry.end)  # the bracket that shared its line moves up
        else:
            buffer.splice(entry.start, buffer.past_spaces(entry.end))
            if kept:
                buffer.insert_lines(buffer.line_start(entry.start), "\n".join(kept))

    def _comma_after(self, entry: Member) -> int | None:
        at = self._skip(entry.end, r"\s")
        return at if self.buffer.text.startswith(",", at) else None

    def _skip(self, at: int, space: str) -> int:
        """The first offset after any comments, and any blanks that match the pattern `space`."""
        found = re.compile(f"(?:{space}|{self.COMMENT})*").match(self.buffer.text, at)
        return found.end() if found else at

    def comment_lines(self, entry: Member) -> list[str]:
        """The comments inside an entry that have lines of their own. They outlive it."""
        scalars = [one for one in entry.walk() if one.form == "scalar"]
        pattern = re.compile(f"(?m)^[ \t]*(?:{self.COMMENT})")
        lines = []
        for found in pattern.finditer(self.buffer.text, entry.start, entry.end):
            if not any(one.value_start < found.start() < one.end for one in scalars):
                lines.append(found[0])
        return lines

    def invalid(self, language: str, cause: str, line: int = 0, column: int = 1) -> SkillcError:
        return bad_settings(f"this is not valid {language}: {cause}", Span(self.path, line, column))


def bad_settings(message: str, span: Span, advice: str = "") -> SkillcError:
    """The line is not quoted, since a settings file may hold a key to an API."""
    return SkillcError(Diagnostic("error", "bad-settings", message, span, advice, quotable=False))


def nested(keys: Keys, value: Any) -> Any:
    """A value inside the mappings and lists that lead to it."""
    for key in reversed(keys):
        value = [value] if isinstance(key, int) else {key: value}
    return value


def is_collection(value: Any) -> bool:
    return isinstance(value, dict | list | tuple)


def entry_of(tree: Any, parent: Member | None, read_key: Callable[[str], Keys]) -> Member:
    """The member for a key-value pair or lone value that Lark parsed. It joins its parent."""
    value = tree
    keys: Keys = ()
    if parent and tree.data == "pair":
        key, value = tree.children
        keys = (*parent.keys, *read_key(key))
    elif parent:
        keys = (*parent.keys, len(parent.children))
    entry = Member(keys, parent, tree.meta.start_pos, value.meta.start_pos, value.meta.end_pos)
    if parent:
        parent.children.append(entry)
    if value.data == "brackets":
        entry.form = "brackets"
        for child in value.children:
            entry_of(child, entry, read_key)
    return entry
