"""YAML as skillc reads it, by itself or as frontmatter: `no` and `1.10` are text."""

import re
from typing import Any

from skillc import lazy
from skillc.edit import yaml_writer
from skillc.edit.syntax import Bare, CannotEdit, Keys, Member, Syntax, is_collection
from skillc.edit.yaml_positions import Locator
from skillc.edit.yaml_writer import Style
from skillc.frontends import frontmatter
from skillc.frontends.nodes import as_data, quote
from skillc.frontends.yaml_tree import parse_yaml

# A dash, or a key with its colon. An anchor stays with them when the value changes.
_LEAD = lazy.pattern(
    r"""(?:-(?!\S)|(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')?.*?:(?!\S))(?:[ \t]+&\S+)?"""
)
# A block text needs its last newline, and would take in an indented comment or spaces below it.
_FIT_AFTER_BLOCK = lazy.pattern(r"\n+(?:\Z|#| *[^\s#])")


class Yaml(Syntax):
    COMMENT = r"#[^\n]*"
    ASSIGNMENT = "x: %s"

    def source(self) -> str:
        return self.buffer.text

    def read(self) -> Any:
        return as_data(parse_yaml(self.source(), self.path))

    def locate(self) -> Member:
        return Locator(self.buffer.text, self.source()).root()

    def scalar(self, value: Any) -> str:
        """A file that is written as JSON stays JSON."""
        if isinstance(value, str) and re.match(r'\s*\{\s*"', self.buffer.text):
            return quote(value)
        return yaml_writer.on_one_line(value)

    def written(self, value: Any, indent: str | None = None) -> str:
        return yaml_writer.on_one_line(value) if isinstance(value, Bare) else super().written(value)

    def replace(self, entry: Member, value: Any) -> None:
        if not entry.parent or entry.parent.form != "lines":
            super().replace(entry, value)
            return
        buffer, lead_end = self.buffer, self._lead_end(entry)
        kept = self.comment_lines(entry)
        style = self._style(entry.end)
        if kept:
            style = style._replace(blocks=False)
        if entry.form != "lines" or not isinstance(value, list):
            value = self._with_short_lists(value)
        new = yaml_writer.after(buffer.before(lead_end), value, self._indent(entry), style)
        first_line, *lines = new.split("\n")
        if entry.form != "lines" and entry.value_start < entry.end and new.strip() and not lines:
            buffer.splice(entry.value_start, entry.end, new[1:])
            return
        # The comment on the key's line stays there.
        is_beside = entry.value_start <= buffer.line_end(lead_end)
        comment = buffer.after(entry.end if is_beside else lead_end)
        new = "\n".join([first_line.rstrip() + comment, *kept, *lines])
        buffer.splice(lead_end, buffer.line_end(entry.end), new)

    def wrap_in_list(self, entry: Member) -> None:
        source = self.buffer.text[entry.value_start : entry.end]
        if entry.form == "lines":
            self.buffer.splice(entry.value_start, entry.end, "- " + source.replace("\n", "\n  "))
        elif not yaml_writer.fits_brackets(source) and self._is_in_lines(entry):
            indent = self._indent(entry) + "  "
            item = f"{indent}- " + source.replace("\n", "\n  ")
            self.buffer.add_below(entry.end, item)
            self.buffer.splice(self._lead_end(entry), entry.end)
        else:
            super().wrap_in_list(entry)

    def insert(self, keys: Keys, value: Any) -> None:
        holder = self.nearest(keys[:-1])
        if holder.keys != keys[:-1] or holder.form == "alias":
            raise CannotEdit("its value comes from an alias")
        is_plain_item = isinstance(keys[-1], int) and not is_collection(value)
        is_empty = self.buffer.text[holder.value_start - 2 : holder.end] in (": []", ": {}")
        if is_empty and self._is_in_lines(holder) and not is_plain_item:
            self.replace(holder, [value] if keys[-1] == 0 else {keys[-1]: value})
        else:
            super().insert(keys, value)

    def insert_in_lines(self, holder: Member, keys: Keys, value: Any) -> None:
        buffer = self.buffer
        indent = self._indent(holder.children[0]) if holder.children else ""
        value, style = self._with_short_lists(value), self._style(holder.end)
        if not holder.children:
            style = Style(blocks=not buffer.before(holder.end) and not buffer.after(holder.end))
        if isinstance(key := keys[-1], int):
            lines = yaml_writer.items([value], indent, style)
        else:
            lines = yaml_writer.mapping({key: value}, indent, style)
        is_at_end = holder.end == len(buffer.text)
        if not holder.children and holder.start < holder.end:  # the document is `null`
            buffer.splice(holder.start, holder.end, lines)
        elif not holder.children:
            buffer.insert_lines(holder.end, lines)
        elif isinstance(key, str) and is_at_end and self._ends_in_block_text(holder):
            # A line below that text would add a newline to it.
            buffer.insert_lines(buffer.line_start(holder.children[-1].start), lines)
        else:
            buffer.add_below(holder.end, lines)

    def _ends_in_block_text(self, entry: Member) -> bool:
        *_, last = entry.walk()
        return self.buffer.text.startswith(("|", ">"), last.value_start)

    def delete_lines(self, entry: Member) -> None:
        buffer, holder = self.buffer, entry.parent or entry
        if holder.parent and len(holder.children) == 1:
            # Nothing at all would be null.
            self.replace(holder, Bare("[]" if entry.keys[-1] == 0 else "{}"))
            return
        kept, end = self.comment_lines(entry), buffer.line_end(entry.end)
        if not buffer.opens_line(entry.start):  # it shares its line with a dash
            following = holder.children[1].start
            if kept or buffer.text[end:following].strip():
                buffer.splice(entry.start - 1, end, "\n".join(["", *kept]))
            else:
                buffer.splice(entry.start, following)
            return
        above = [one for one in holder.children if one.start < entry.start]
        if above and self._ends_in_block_text(above[-1]):
            # That text keeps its last newline, and takes in no comment.
            kept = [self._indent(entry) + comment.lstrip() for comment in kept]
            if end == len(buffer.text) and not kept:
                kept = [""]
        buffer.remove_lines(entry.start, end, kept)

    def _is_in_lines(self, entry: Member) -> bool:
        return entry.parent is not None and entry.parent.form == "lines"

    def _lead_end(self, entry: Member) -> int:
        if not (lead := _LEAD.match(self.buffer.text, entry.start)):
            raise CannotEdit("its key is not on the line of its colon")
        return lead.end()

    def _indent(self, entry: Member) -> str:
        return " " * len(self.buffer.before(entry.start))

    def _style(self, end: int) -> Style:
        """The file's own indentation, for a value that will end on the line of this place."""
        steps: dict[type, str] = {}
        for entry in self.root.walk():
            if entry.form == "lines" and entry.keys and isinstance(entry.keys[-1], str):
                first = entry.children[0]
                step = self._indent(first).removeprefix(self._indent(entry))
                steps.setdefault(type(first.keys[-1]), step)
        step = steps.get(str) or steps.get(int) or "  "
        blocks = _FIT_AFTER_BLOCK.match(self.buffer.text, self.buffer.line_end(end))
        return Style(step, steps.get(int, step), blocks=bool(blocks) and len(step) < 10)

    def _with_short_lists(self, value: Any) -> Any:
        """A list of scalars goes on one line, unless the file gives each of its own lines."""
        if isinstance(value, dict):
            return {key: self._with_short_lists(item) for key, item in value.items()}
        if not isinstance(value, list):
            return value
        if any(map(is_collection, value)):
            return [self._with_short_lists(item) for item in value]
        forms = set()
        for entry in self.root.walk():
            if entry.parent and entry.keys[-1] == 0 and entry.form == "scalar":
                forms.add(entry.parent.form)
        return value if forms == {"lines"} else tuple(value)


class Frontmatter(Yaml):
    ASSIGNMENT = "---\nx: %s\n---"

    def _header(self) -> str | None:
        return frontmatter.split(self.buffer.text, self.path).header

    def source(self) -> str:
        return self._header() or ""

    def insert_in_lines(self, holder: Member, keys: Keys, value: Any) -> None:
        if self._header() is None:
            lines = yaml_writer.mapping({str(keys[0]): self._with_short_lists(value)})
            self.buffer.insert(0, f"---\n{lines}\n---\n\n")
        else:
            super().insert_in_lines(holder, keys, value)
