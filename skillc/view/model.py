"""What one tool loads, and what it passes over."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from skillc import lazy, paths
from skillc.backends.tools import FormKind, Tool
from skillc.checks import reach
from skillc.ir import Activation, Texts
from skillc.names import slug
from skillc.text import digest, estimate_tokens

_ONLY_IMPORTS = lazy.pattern(r"(?s)(?:\s*+(?:@\S++|<!--(?>.*?-->)))++\s*")
# `instructions` are a whole folder's: `AGENTS.md` and its kin, and what those import.
Kind = Literal["skill", "command", "rule", "instructions"]
_INDEXED = lazy.pattern(r"/([a-z0-9-]+)/SKILL\.md")  # a skill, in any format of the index


class Item(Struct, frozen=True, gc=False):
    kind: Kind
    name: str  # what a user types after `/`; a rule's stem; the path of instructions
    folder: str  # the tool has it when it works there
    place: str  # from that folder
    path: str  # of its text, as the tool reaches it
    real: str
    activation: Activation
    text: str
    description: str = ""
    globs: Texts = ()
    keys: dict[str, str] = {}  # the frontmatter that the tool acts on
    imported_by: str = ""
    is_section: bool = False  # of skillc's block, and `name` is the section's
    cut_at: int | None = None  # the characters of the text that the tool gets, if not all
    index: str = ""  # the index skill that is listed in its place
    abridged_from: str = ""  # the `words_key` of the whole text, where only its start is kept

    @property
    def words_key(self) -> str:
        """Equal for two items whose texts have the same words. Empty if there are none."""
        return self.abridged_from or words_key(self.text)

    def has_words_of(self, other: "Item") -> bool:
        is_equal = (self.text, self.abridged_from) == (other.text, other.abridged_from)
        return is_equal or self.words_key == other.words_key

    @property
    def is_own_section(self) -> bool:
        """Whether skillc wrote it for no one skill, as it does the index."""
        return self.is_section and self.name.startswith("(")

    @property
    def form_kind(self) -> FormKind:
        if self.kind == "instructions" or self.is_section:
            return "block"
        return self.kind

    @property
    def sent_text(self) -> str:
        return self.text[: self.cut_at]

    @property
    def is_typed(self) -> bool:
        """Whether people call it by name. Skills and commands share their names."""
        return self.kind in ("skill", "command")

    @property
    def is_listed(self) -> bool:
        """Whether the model is offered it by name, in the listing of skills."""
        return self.is_typed and self.activation == "auto" and not self.index

    @property
    def is_only_imports(self) -> bool:
        """A file that is only `@AGENTS.md` is how a text arrives, and says nothing itself."""
        return self.activation == "always" and bool(_ONLY_IMPORTS.fullmatch(self.text))

    @property
    def identity(self) -> tuple[str, bool, str]:
        """Equal for the versions of one item that different tools have."""
        return self.folder, self.is_typed, slug(self.name) or self.name

    @property
    def label(self) -> str:
        name = f"/{self.name}" if self.kind == "command" else self.name
        return (
            name if self.kind == "instructions" or not self.folder else f"{name} in {self.folder}"
        )

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.sent_text)

    def applies_in(self, folder: str) -> bool:
        return paths.is_within(folder, self.folder)


class Unread(Struct, frozen=True, gc=False):
    """A file in one of the tool's places, of which it gets nothing."""

    path: str
    cause: Literal["dropped", "hidden"]  # for a fault of its own, or by another file
    reason: str
    advice: str
    real: str = ""
    hider: str = ""
    is_in_text: bool = False  # the fault lies in the file, and not in where it is
    flaw: str = ""  # the reason's name, by which `check --fix` knows it


class View(Struct, frozen=True):
    tool: Tool
    items: list[Item]
    unread: list[Unread]

    def always_on(self, folder: str = "") -> list[Item]:
        """What goes with every request, once the tool works in a folder."""
        return [one for one in self.items if one.activation == "always" and one.applies_in(folder)]

    def listed(self, folder: str = "") -> list[Item]:
        if self.tool.lists == "nothing":
            return []
        return [one for one in self.items if one.is_listed and one.applies_in(folder)]

    def indexed(self, folder: str = "") -> set[str]:
        """The skills that skillc's index tells it of."""
        texts = (item.sent_text for item in self.always_on(folder) if item.is_own_section)
        return set(_INDEXED.findall("\n".join(texts)))

    def copies(self, folder: str = "") -> list[list[Item]]:
        """All that it has there, in groups: one listed name, one command, or one rule's text."""
        groups: dict[object, list[Item]] = {}
        for number, item in enumerate(self.items):
            key: object = number
            if item.is_listed and self.tool.lists != "nothing":
                key = item.name
            elif item.is_typed and item.activation == "manual":
                key = item.activation, item.name
            elif not item.is_typed and item.activation != "manual":
                key = item.activation, words_of(item.text)
            if item.applies_in(folder):
                groups.setdefault(key, []).append(item)
        return list(groups.values())

    def listing(self, folder: str = "") -> reach.Listing:
        return reach.listing(self.tool, self._entries(folder))

    def listing_tokens(self, folder: str = "") -> int:
        return reach.listing_tokens(self.tool, self._entries(folder))

    def _entries(self, folder: str) -> list[tuple[str, str]]:
        return [(one.name, one.description) for one in self.listed(folder)]

    def tokens(self, folder: str = "") -> int:
        """Sent with every request."""
        return self.listing_tokens(folder) + sum(item.tokens for item in self.always_on(folder))


@lru_cache(maxsize=4096)
def words_key(text: str) -> str:
    words = words_of(text)
    return words and digest(words.encode(errors="surrogatepass"))


@lru_cache(maxsize=4096)  # each tool has the same texts
def words_of(text: str) -> str:
    """Equal for two texts that differ only in layout, or in where their links start."""
    text = text.replace("](mdc:", "](").replace("\\@", "@")
    return " ".join(text.replace("../", "").split())
