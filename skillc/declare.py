"""How a key is declared: once, as an annotated field of the record that holds it.

The frontends, the error messages, the JSON Schema and the converter all read these declarations.
"""

from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from msgspec import Struct, msgpack
from msgspec.structs import replace

Kind = Literal[
    "text",
    "flag",
    "integer",
    "number",
    "choice",
    "list",
    "map",
    "record",
    "data",  # any JSON value
    "text-or-map",
]


class Key(Struct, eq=False):
    """What an author may write for a field."""

    doc: str
    name: str = ""  # where it differs from the attribute
    aliases: tuple[str, ...] = ()
    required: bool = False
    short: bool = False  # a lone value in place of the record means this field
    prose: bool = False  # the author's sentences: they take variables and may hold ` #`
    commas: bool = False  # a list that may be typed as `a, b`
    brackets: bool = False  # and as `"[a, b]"`, in quotes
    keyed: bool = False  # a list of named records that may be typed as a mapping
    section: bool = False  # rendered by `sections.md.j2`
    follows: str = ""  # the key of a base class after which it is written
    # Values of any shape become text: flattened, or as the YAML that the author typed.
    collapse: Literal["", "flat", "yaml"] = ""
    # Returns a scalar's normal form, or raises a ValueError that says what was expected.
    check: Callable[[Any], Any] | None = None


class Shape(Struct, frozen=True):
    kind: Kind
    item: "Shape | None" = None  # of a list or a map
    record: Any = None
    choices: tuple[str, ...] = ()


class DeclaredKey(Struct, frozen=True):
    attribute: str
    name: str
    shape: Shape
    key: Key


_SCALARS: dict[object, Kind] = {
    str: "text",
    bool: "flag",
    int: "integer",
    float: "number",
    Any: "data",
}


def _shape(hint: Any) -> Shape:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in _SCALARS:
        return Shape(_SCALARS[hint])
    if origin is Literal:
        return Shape("choice", choices=arguments)
    if origin is tuple:
        return Shape("list", _shape(arguments[0]))
    if origin is dict:
        return Shape("map", _shape(arguments[1]))
    if origin is None:
        return Shape("record", record=hint)
    if NoneType in arguments or origin is not UnionType:
        return _shape(arguments[0])
    return Shape("text-or-map", Shape("text"))


@cache
def declared(record: type[Struct]) -> tuple[DeclaredKey, ...]:
    """The keys of a record, in order. Fields without a `Key` are skillc's own."""
    keys: list[DeclaredKey] = []
    for attribute, hint in get_type_hints(record, include_extras=True).items():
        if get_origin(hint) is Annotated:
            inner, key = get_args(hint)
            names = [earlier.name for earlier in keys]
            position = names.index(key.follows) + 1 if key.follows else len(keys)
            keys.insert(position, DeclaredKey(attribute, key.name or attribute, _shape(inner), key))
    return tuple(keys)


@cache
def spellings(record: type[Struct]) -> dict[str, DeclaredKey]:
    """The keys of a record, by each name that an author may use."""
    return {name: key for key in declared(record) for name in (key.name, *key.key.aliases)}


def map_prose(value: Any, change: Callable[[str], str], sign: str) -> Any:
    """A copy of a record, with `change` applied to each piece of its prose that holds `sign`."""
    if isinstance(value, str):
        return change(value) if sign in value else value
    if sign.encode() not in msgpack.encode(value):  # far quicker than looking at each part
        return value
    if isinstance(value, tuple):
        return tuple(map_prose(item, change, sign) for item in value)
    record: type = type(value)
    held = ((name, getattr(value, name)) for name in _prose_attributes(record))
    return replace(value, **{name: map_prose(part, change, sign) for name, part in held if part})


@cache
def _prose_attributes(record: type[Struct]) -> list[str]:
    return [key.attribute for key in declared(record) if key.key.prose]
