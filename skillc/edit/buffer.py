"""A text that is edited as if it had `\\n` and no BOM, and is saved with its own."""

import re

_LINE_ENDING = re.compile(r"\r\n?|\n")


class Buffer:
    def __init__(self, original: str) -> None:
        self._bom = "\ufeff" if original.startswith("\ufeff") else ""
        self._endings = _LINE_ENDING.findall(original)  # one for each line, as a file may mix them
        self._usual_ending = self._endings[0] if self._endings else "\n"
        self.text = _LINE_ENDING.sub("\n", original.removeprefix(self._bom))

    def saved(self) -> str:
        lines = zip(self.text.split("\n"), [*self._endings, ""], strict=True)
        return self._bom + "".join(line + ending for line, ending in lines)

    def splice(self, start: int, end: int, new: str = "") -> None:
        first, last = self.text.count("\n", 0, start), self.text.count("\n", 0, end)
        self._endings[first:last] = [self._usual_ending] * new.count("\n")
        self.text = self.text[:start] + new + self.text[end:]

    def insert(self, at: int, new: str) -> None:
        self.splice(at, at, new)

    def insert_lines(self, at: int, lines: str) -> None:
        """`at` is the start or the end of a line. A missing final newline stays missing."""
        self.insert(at, "\n" + lines if self.before(at) else lines + "\n")

    def remove_lines(self, start: int, end: int, kept: list[str]) -> None:
        """Undoes `insert_lines`. The lines of `kept` take their place."""
        start, end = self.line_start(start), self.line_end(end)
        if kept:
            self.splice(start, end, "\n".join(kept))
        elif end < len(self.text):
            self.splice(start, end + 1)
        else:
            self.splice(max(start - 1, 0), end)

    def add_below(self, at: int, lines: str) -> None:
        """Inserts lines below the one that holds this offset."""
        self.insert_lines(min(self.line_end(at) + 1, len(self.text)), lines)

    def line_start(self, at: int) -> int:
        return self.text.rfind("\n", 0, at) + 1

    def line_end(self, at: int) -> int:
        end = self.text.find("\n", at)
        return len(self.text) if end < 0 else end

    def before(self, at: int) -> str:
        return self.text[self.line_start(at) : at]

    def after(self, at: int) -> str:
        return self.text[at : self.line_end(at)]

    def past_spaces(self, at: int) -> int:
        return self.line_end(at) - len(self.after(at).lstrip())

    def opens_line(self, at: int) -> bool:
        return not self.before(at).strip()

    def indentation(self, at: int) -> str:
        """The leading blanks of the line that holds this offset."""
        return self.before(at).removesuffix(self.before(at).lstrip())
