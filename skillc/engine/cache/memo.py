"""What one build leaves for the next. It lies inside the snapshot, and is as disposable."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Raw, Struct, msgpack

from skillc.backends.renderer import Frame
from skillc.diagnostics import Diagnostic
from skillc.engine.scan.scanner import Unit
from skillc.ir import Record
from skillc.text import digest

T = TypeVar("T")


class Output(Record, frozen=True, array_like=True):
    path: str
    digest: str
    executable: bool = False
    asset: str = ""  # the file that it is a copy of
    private: int = 0  # the permission bits that it may not have


class RenderInputs(Record, frozen=True, array_like=True):
    """All that a skill's output depends on. Which part differs is why it is built again."""

    source: str
    settings: str
    site: str
    variables: dict[str, str]
    surroundings: str


class Built(Record, frozen=True):
    """One skill, rendered and checked."""

    recipe: RenderInputs
    listed: str  # the description that a model chooses by
    tokens: int  # of its text
    outputs: tuple[Output, ...] = ()
    sections: dict[str, str] = {}  # its part of each shared file
    links: tuple[str, ...] = ()  # the outputs that the links made by skillc must reach
    diagnostics: tuple[Diagnostic, ...] = ()
    frame: Frame | None = None
    # With these it stays in the index while its source is broken.
    source: str = ""
    location: str = ""  # empty: it is not listed
    priority: int = 0


class Cache(Struct, gc=False):
    source_folders: list[str] = []
    units: dict[str, Unit] = {}
    built: dict[str, Built] = {}  # by project or package, and name
    memos: dict[str, tuple[str, Raw]] = {}
    indexes: tuple[Output, ...] = ()


def decode_cache(data: bytes) -> Cache:
    return msgpack.decode(data, type=Cache) if data else Cache()


def fingerprint(value: object) -> str:
    return digest(msgpack.encode(value))


class Memos:
    """Results that depend on many skills at once, each kept while its inputs are equal."""

    def __init__(self, known: dict[str, tuple[str, Raw]]) -> None:
        self.known = known
        self.used: dict[str, tuple[str, Raw]] = {}

    def get(self, name: str, inputs: object, kind: Any, compute: Callable[[], T]) -> T:
        key, known = fingerprint(inputs), self.known.get(name)
        if known and known[0] == key:
            self.used[name] = known
            result: T = msgpack.decode(known[1], type=kind)
            return result
        result = compute()
        self.used[name] = (key, Raw(msgpack.encode(result)))
        return result
