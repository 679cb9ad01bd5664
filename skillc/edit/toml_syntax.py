"""TOML: `tomllib` reads it, and `tomlkit` writes new keys and scalars.

tomlkit's own edits do not keep the rest. It moves tables of one array together, and removes the
comments above a table with the table before it.
"""

import re
import tomllib
from typing import Any

import tomlkit

from skillc.edit.syntax import CannotEdit, Keys, Member, Syntax, entry_of


def _names(key: str) -> Keys:
    """The parts of a dotted key."""
    names = []
    table = tomllib.loads(f"{key} = 0")
    while table:
        ((name, table),) = table.items()
        names.append(name)
    return tuple(names)


def _is_tables(value: Any) -> bool:
    """A table that holds something, or a list of tables."""
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(item, dict) for item in value)
    return isinstance(value, dict) and bool(value)


class Toml(Syntax):
    COMMENT = r"#[^\n]*"
    ASSIGNMENT = "x = %s"
    EQUALS = " = "

    def read(self) -> Any:
        try:
            return tomllib.loads(self.buffer.text)
        except ValueError as problem:
            cause, _, place = str(problem).partition(" (at ")
            numbers = map(int, re.findall(r"\d+", place))
            raise self.invalid("TOML", cause[0].lower() + cause[1:], *numbers) from None

    def locate(self) -> Member:
        """Every table with a header is a child of the root."""
        from skillc.frontends.grammars import lark_parser

        table = root = Member((), None, 0, 0, len(self.buffer.text), "lines")
        latest: dict[Keys, int] = {}  # of each array of tables, the index of its last so far
        trees: list[Any] = lark_parser("toml").parse(self.buffer.text).children
        for tree in trees:
            if tree.data == "pair":
                table.end = entry_of(tree, table, _names).end
                continue
            (header,) = tree.children
            keys: Keys = ()
            for name in _names(header.strip("[]")):
                keys += (latest[keys], name) if keys in latest else (name,)
            if header.startswith("[["):
                latest[keys] = latest.get(keys, -1) + 1
                keys += (latest[keys],)
            table = Member(keys, root, header.start_pos, header.start_pos, header.end_pos, "lines")
            root.children.append(table)
        return root

    def key(self, keys: Keys) -> str:
        return ".".join(tomlkit.key(str(name)).as_string() for name in keys)

    def scalar(self, value: Any) -> str:
        if value is None:
            raise CannotEdit("TOML has no null")
        return str(tomlkit.item(value).as_string())

    def set(self, keys: Keys, value: Any) -> None:
        entry = self.nearest(keys)
        if entry.keys == keys and entry.form != "lines":
            self.replace(entry, value)
        elif keys and isinstance(keys[-1], str):  # headers or dotted keys spread it over lines
            self.delete(keys)
            self.root = self.locate()
            self.insert(keys, value)
        else:
            raise CannotEdit("only a table can stand there")

    def insert_in_lines(self, holder: Member, keys: Keys, value: Any) -> None:
        pairs = [entry for entry in holder.children if entry.form != "lines"]
        if self._takes_header(holder, pairs, keys, value):
            self._insert_tables(keys, value)
            return
        line = self.written_entry(keys[len(holder.keys) :], value)
        if pairs:
            siblings = [pair for pair in pairs if pair.is_within(keys[:-1])]
            last = (siblings or pairs)[-1]
            self.buffer.add_below(last.end, self.buffer.indentation(last.start) + line)
        elif holder.parent:
            self.buffer.add_below(holder.start, self.buffer.indentation(holder.start) + line)
        elif holder.children:
            # Above the first table and the comments about it, but below a `#:schema` line.
            head = self.buffer.text[: self.buffer.line_start(holder.children[0].start)]
            about = re.search(r"(?m)(?:^[ \t]*#(?!:).*\n)*\Z", head)
            self.buffer.insert_lines(about.start() if about else 0, line)
        else:
            self.buffer.insert_lines(len(self.buffer.text), line)

    def _takes_header(self, holder: Member, pairs: list[Member], keys: Keys, value: Any) -> bool:
        """Whether to write a `[header]`: for a table, unless its siblings are inline or dotted."""
        if isinstance(keys[-1], int):
            if not isinstance(value, dict):
                raise CannotEdit("the list holds only tables")
            return True
        if not _is_tables(value):
            return False
        if holder.keys != keys[:-1]:
            return not any(pair.is_within(keys[:-1]) for pair in pairs)
        are_inline = [self.buffer.text[pair.value_start] == "{" for pair in pairs]
        return not (holder.parent and pairs and all(are_inline))

    def _insert_tables(self, keys: Keys, value: Any) -> None:
        lines = "\n\n".join(self._tables(keys, value))
        tables = [entry for entry in self.root.children if entry.form == "lines"]
        for depth in range(len(keys) - 1, 0, -1):  # after its closest relatives
            if related := [table for table in tables if table.is_within(keys[:depth])]:
                self.buffer.add_below(related[-1].end, "\n" + lines)
                return
        gap = "\n" if self.buffer.text else ""
        self.buffer.insert_lines(len(self.buffer.text), gap + lines)

    def _tables(self, keys: Keys, value: Any) -> list[str]:
        """The text of each table that a value takes."""
        entries = value.items() if isinstance(value, dict) else enumerate(value)
        lines, below = [], []
        for key, item in entries:
            if isinstance(key, int) or _is_tables(item):
                below += self._tables((*keys, key), item)
            else:
                lines.append(self.written_entry((key,), item))
        name = self.key(tuple(key for key in keys if isinstance(key, str)))
        if isinstance(keys[-1], int):
            return ["\n".join([f"[[{name}]]", *lines]), *below]
        return ["\n".join([f"[{name}]", *lines]), *below] if lines else below

    def delete_lines(self, entry: Member) -> None:
        start, kept = self.buffer.line_start(entry.start), self.comment_lines(entry)
        if entry.form == "lines" and not kept and self.buffer.text[:start][-2:] in ("\n\n", "\n"):
            start -= 1  # the empty line above a table goes with it
        self.buffer.remove_lines(start, entry.end, kept)
