"""Finding a skill's text in what a tool sent, whatever the tool did to escapes and indentation."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from html import unescape

from skillc.backends.blocks import persons_text
from skillc.clients.recipes import ListingMarkers

_ENTITY = re.compile(r"&(?:amp;)*(amp|lt|gt|quot|apos|#39|#x27);")
_COMMENT_LINES = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
GAP = "\0"  # stands for text that cannot be foreseen


def plain(text: str) -> str:
    text = _ENTITY.sub(lambda found: unescape(f"&{found[1]};"), text).replace("\\", "")
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def passages(body: str, may_change: Callable[[str], bool]) -> list[str]:
    """The runs of lines that must arrive as they are. Some tools drop HTML comments."""
    lines = _COMMENT_LINES.sub(GAP, body).splitlines()
    kept = (GAP if GAP in line or may_change(line) else line for line in lines)
    return list(filter(None, map(plain, "\n".join(kept).split(GAP))))


class PromptText:
    """The strings of one request to the model."""

    def __init__(self, strings: Iterable[str]) -> None:
        self.strings = list(strings)

    @cached_property
    def text(self) -> str:
        return "\n" + plain("\n".join(self.strings)) + "\n"

    def since(self, earlier: "PromptText") -> "PromptText":
        """What is new in this request, which repeats the history of the earlier one."""
        return PromptText((Counter(self.strings) - Counter(earlier.strings)).elements())

    def holds(self, parts: Sequence[str]) -> bool:
        position = 0
        for part in parts:
            if (position := self.text.find(part, position)) < 0:
                return False
            position += len(part)
        return True

    def times(self, part: str) -> int:
        """As whole lines, so that a short rule is not found inside some other sentence."""
        return len(re.findall(f"\n{re.escape(part)}(?=\n)", self.text))

    def listed(self, listing: ListingMarkers) -> tuple[dict[str, list[str]], bool]:
        """The descriptions by name in the tool's list (not skillc's index), and if it is full."""
        shown: dict[str, list[str]] = {}
        size = 0
        for string in self.strings:
            if listing.after not in string:
                continue
            own = persons_text(string.encode(errors="replace")).decode()
            text = own[own.find(listing.after) :] if listing.after in own else ""
            for entry in re.finditer(listing.entry, text, re.MULTILINE) if listing.entry else ():
                shown.setdefault(entry["name"], []).append(plain(entry["shown"] or ""))
                size = entry.end()
            if listing.names_after:
                line = text.partition(listing.names_after)[2].partition("\n")[0]
                for name in re.findall(r"(?:^|,) ([^\s,.]+)", line):
                    shown.setdefault(name, []).append("")
                size += len(line)
        return shown, 0 < listing.room <= size
