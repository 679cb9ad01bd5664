"""JSON with comments. A trailing comma is written only where the last entry has one."""

import json
import re
from typing import Any, NoReturn

from skillc import lazy
from skillc.edit.syntax import Keys, Member, Syntax, entry_of, is_collection

_COMMENT = r"//[^\n]*|/\*(?s:.*?)\*/"
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
# A comment that never ends is matched too, so that it is searched only once.
_COMMENTS = lazy.pattern(rf"({_STRING}|/\*(?!(?s:.*?)\*/)(?s:.*))|{_COMMENT}")
_TRAILING_COMMAS = lazy.pattern(rf"({_STRING}|[\[{{]\s*,)|,(?=\s*[\]}}])")
_SURROGATE = lazy.pattern("[\ud800-\udfff]")
_WIDTH = 80  # Prettier's


def _blanked(found: re.Match[str]) -> str:
    return found[1] or re.sub(".", " ", found[0])


def _no_number(word: str) -> NoReturn:
    raise ValueError(f"it has `{word}`")


class Json(Syntax):
    COMMENT = _COMMENT
    ASSIGNMENT = '{"x": %s}'

    def _strict_text(self) -> str:
        """Plain JSON, with every position unchanged."""
        return _TRAILING_COMMAS.sub(_blanked, _COMMENTS.sub(_blanked, self.buffer.text))

    def lacks_root(self) -> bool:
        return not self._strict_text().strip(" \t\n")

    def read(self) -> Any:
        try:
            return json.loads(self._strict_text(), parse_constant=_no_number)
        except json.JSONDecodeError as problem:
            if self.lacks_root():
                return {}
            cause = problem.msg.lower().removesuffix(" at").removesuffix(" starting")
            raise self.invalid("JSON", cause, problem.lineno, problem.colno) from None
        except ValueError as problem:
            raise self.invalid("JSON", str(problem)) from None

    def locate(self) -> Member:
        if self.lacks_root():
            return Member((), None, 0, 0, 0, "lines")
        from skillc.frontends.grammars import lark_parser

        (tree,) = lark_parser("jsonc").parse(self.buffer.text).children
        return entry_of(tree, None, lambda key: (json.loads(key),))

    def scalar(self, value: Any) -> str:
        text = json.dumps(value, ensure_ascii=False)
        return _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)

    def written(self, value: Any, indent: str | None = None) -> str:
        one_line = super().written(value)
        if indent is None or not value or not is_collection(value):
            return one_line
        inner = indent + self._step()
        if isinstance(value, dict):
            entries = [self.written_entry((key,), item, inner) for key, item in value.items()]
        elif any(map(is_collection, value)) or len(indent + one_line) > _WIDTH:
            entries = [self.written(item, inner) for item in value]
        else:
            return one_line
        lines = ",\n".join(inner + entry for entry in entries)
        return f"{one_line[0]}\n{lines}\n{indent}{one_line[-1]}"

    def _step(self) -> str:
        for entry in self.root.children:
            if self.buffer.opens_line(entry.start):
                return self.buffer.before(entry.start) or "  "
        return "  "

    def opening_step(self, holder: Member, keys: Keys, value: Any) -> str:
        is_plain_item = isinstance(keys[0], int) and not is_collection(value)
        return self._step() if self.buffer.opens_line(holder.start) and not is_plain_item else ""

    def insert_in_lines(self, holder: Member, keys: Keys, value: Any) -> None:
        """Only a text that holds no JSON yet has no brackets."""
        self.buffer.insert_lines(len(self.buffer.text), self.written({keys[0]: value}, ""))
