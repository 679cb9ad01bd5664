"""A text in memory, read and changed by key path.

Every edit is read back. Unless that gives the old data with just this change, it is refused.
"""

import json
from collections.abc import Callable
from typing import Any, Literal

from skillc.diagnostics import SkillcError, Span, over_limit
from skillc.edit.syntax import Bare, CannotEdit, Keys, Syntax, bad_settings, nested

Format = Literal["json", "yaml", "toml", "frontmatter"]
_BY_SUFFIX: dict[str, Format] = {
    "json": "json",
    "jsonc": "json",
    "toml": "toml",
    "md": "frontmatter",
    "mdc": "frontmatter",
}
_Edit = Callable[[Syntax], None]
_ABSENT: Any = object()
_DISTURBS = "that cannot be done without disturbing the rest"


class Document:
    """An edit returns a new document. Keys are a tuple of mapping keys and list indexes.

    Values are JSON data. The format is that of the path's suffix, or else YAML.
    """

    def __init__(self, text: str, path: str, format: Format | None = None) -> None:
        self.text, self.path = text, path
        self.format = format or _BY_SUFFIX.get(path.rpartition(".")[2].lower(), "yaml")
        try:
            self._data = self._syntax().read()
        except RecursionError:
            raise over_limit(f"{path} nests too deep", Span(path)) from None

    def get(self, keys: Keys, default: Any = None) -> Any:
        """The result is not a copy, and must not be changed."""
        value = self._data
        for key in keys:
            if not _has(value, key):
                return default
            value = value[key]
        return value

    def has(self, keys: Keys) -> bool:
        return self.get(keys, _ABSENT) is not _ABSENT

    def lacks_root(self) -> bool:
        """Whether this is JSON that is empty or only comments, and so reads as `{}`."""
        return self._syntax().lacks_root()

    def as_typed(self, keys: Keys) -> Any:
        """Like `get`, but a one-line value comes as its source text, for `set` to put back."""
        syntax = self._syntax()
        entry = syntax.nearest(keys)
        source = syntax.buffer.text[entry.value_start : entry.end]
        if entry.keys != keys or entry.form == "lines" or "\n" in source:
            return self.get(keys)
        return Bare(source)

    def set(self, keys: Keys, value: Any) -> "Document":
        """Missing mappings are made. Of a mapping or list, only the parts that differ change."""
        depth = len(keys)  # of the first key that holds nothing yet
        while depth > 1 and self.get(keys[: depth - 1]) is None:
            depth -= 1
        if depth < len(keys):
            if any(isinstance(key, int) and key for key in keys[depth:]):
                raise self._refusal("set", keys, f"there is no {_shown(keys[:depth])}")
            return self.set(keys[:depth], nested(keys[depth:], value))
        old = self.get(keys, _ABSENT)
        if old is _ABSENT:
            return self._insert(keys, value)
        if _same(old, self._meaning(keys, value)):
            return self
        # In TOML a table that is emptied key by key may vanish, and `[[a]]` takes only tables.
        has_name = bool(keys) and isinstance(keys[-1], str)
        if isinstance(old, dict) and isinstance(value, dict) and (value or not has_name):
            return self._update_mapping(keys, old, value)
        are_lists = isinstance(old, list) and isinstance(value, list | tuple)
        if are_lists and value and (_are_mappings(value) or not _are_mappings(old)):
            return self._update_list(keys, old, list(value))
        meaning = self._meaning(keys, value)
        return self._edited("set", keys, meaning, lambda syntax: syntax.set(keys, value))

    def append(self, keys: Keys, value: Any) -> "Document":
        """A missing list is made."""
        items = self.get(keys)
        return self.set((*keys, len(items) if isinstance(items, list) else 0), value)

    def extend(self, keys: Keys, new: list[tuple[str | None, Any]]) -> "Document":
        """Adds new keys to a mapping, or, with None for each key, items to a list."""
        holder = self.get(keys)
        if self.format != "json" or not holder or not new:
            document = self
            for key, value in new:
                document = (
                    document.append(keys, value)
                    if key is None
                    else document.set((*keys, key), value)
                )
            return document
        members = [(len(holder) if key is None else key, value) for key, value in new]

        def insert_all(syntax: Syntax) -> None:
            """Each goes right after the old last one, which stays put, so one parse serves all."""
            for key, value in reversed(members):
                syntax.insert((*keys, key), value)

        if isinstance(holder, list):
            grown = holder + self._meaning(keys, [value for _, value in new])
        else:
            grown = holder | self._meaning(keys, dict(new))
        return self._edited("set", keys, grown, insert_all)

    def wrap_in_list(self, keys: Keys) -> "Document":
        """For a key that takes one value or a list: a lone value becomes a list's only item."""
        value = self.get(keys)
        if value is None or isinstance(value, list):
            return self
        return self._edited("set", keys, [value], lambda s: s.wrap_in_list(s.nearest(keys)))

    def remove(self, keys: Keys) -> "Document":
        """Comments on lines of their own stay. TOML loses a table that only its content implied."""
        if not self.has(keys):
            return self
        return self._edited("remove", keys, _ABSENT if keys else {}, lambda s: s.delete(keys))

    def _insert(self, keys: Keys, value: Any) -> "Document":
        holder, key = self.get(keys[:-1]), keys[-1]
        kind, name = (list, "list") if isinstance(key, int) else (dict, "mapping")
        if not isinstance(holder, kind):
            raise self._refusal("set", keys, f"{_shown(keys[:-1])} is not a {name}")
        if isinstance(holder, list) and key != len(holder):
            raise self._refusal("set", keys, "the list has no such item")
        meaning = self._meaning(keys, value)
        return self._edited("set", keys, meaning, lambda syntax: syntax.insert(keys, value))

    def _update_mapping(self, keys: Keys, old: dict[str, Any], new: dict[str, Any]) -> "Document":
        document = self
        for key, item in new.items():
            document = document.set((*keys, key), item)
        for key in old:
            if key not in new:
                document = document.remove((*keys, key))
        return document

    def _update_list(self, keys: Keys, old: list[Any], new: list[Any]) -> "Document":
        """Items that stay keep their lines, and so their comments."""
        wanted = self._meaning(keys, new)
        gone, staying = [], 0
        for number, item in enumerate(old):
            if staying < len(new) and _same(item, wanted[staying]):
                staying += 1
            else:
                gone.append(number)
        document = self
        if len(old) == len(new) and sum(map(_same, old, wanted)) > staying:
            for number, item in enumerate(new):
                document = document.set((*keys, number), item)
            return document
        for item in new[staying:]:
            document = document.append(keys, item)
        for number in reversed(gone):
            document = document.remove((*keys, number))
        return document

    def _syntax(self, text: str | None = None) -> Syntax:
        text = self.text if text is None else text
        if self.format == "toml":
            from skillc.edit.toml_syntax import Toml  # tomlkit is slow to load

            return Toml(text, self.path)
        from skillc.edit.json_syntax import Json  # most builds edit no document
        from skillc.edit.yaml_syntax import Frontmatter, Yaml

        kinds: dict[str, type[Syntax]] = {"json": Json, "yaml": Yaml, "frontmatter": Frontmatter}
        return kinds[self.format](text, self.path)

    def _meaning(self, keys: Keys, value: Any) -> Any:
        """The data that a value will be read as."""
        if isinstance(value, dict):
            return {key: self._meaning(keys, item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._meaning(keys, item) for item in value]
        if isinstance(value, str) and not isinstance(value, Bare):
            return value
        syntax = self._syntax("")
        try:
            return self._syntax(syntax.ASSIGNMENT % syntax.written(value)).read()["x"]
        except CannotEdit as reason:
            raise self._refusal("set", keys, str(reason)) from None
        except SkillcError:
            raise self._refusal("set", keys, f"it cannot hold `{value}`") from None

    def _edited(self, verb: str, keys: Keys, new: Any, edit: _Edit) -> "Document":
        """Makes an edit, and checks that it changed only the value at `keys`, to `new`."""
        expected = _with(self._data, keys, new)
        syntax = self._syntax()
        try:
            edit(syntax)
            changed = Document(syntax.buffer.saved().encode().decode(), self.path, self.format)
        except UnicodeError:
            raise self._refusal(verb, keys, "the text holds half a character") from None
        except CannotEdit as reason:
            raise self._refusal(verb, keys, str(reason)) from None
        except (SkillcError, RecursionError):
            raise self._refusal(verb, keys, _DISTURBS) from None
        if verb == "remove":
            expected = _without_vanished(expected, keys[:-1], changed)
        if not _same(changed._data, expected):
            raise self._refusal(verb, keys, _DISTURBS)
        return changed

    def _refusal(self, verb: str, keys: Keys, reason: str) -> SkillcError:
        message = f"skillc cannot {verb} {_shown(keys)} in {self.path}: {reason}"
        return bad_settings(message, Span(self.path), "make the change yourself")


def _has(holder: Any, key: str | int) -> bool:
    if isinstance(key, int):
        return isinstance(holder, list) and 0 <= key < len(holder)
    return isinstance(holder, dict) and key in holder


def _are_mappings(items: list[Any] | tuple[Any, ...]) -> bool:
    return all(isinstance(item, dict) for item in items)


def _with(data: Any, keys: Keys, value: Any) -> Any:
    """A copy of the data with one value set, added or, if it is `_ABSENT`, removed."""
    if not keys:
        return value
    data, key = data.copy(), keys[0]
    if len(keys) > 1:
        data[key] = _with(data[key], keys[1:], value)
    elif value is _ABSENT:
        del data[key]
    elif isinstance(data, list) and key == len(data):
        data.append(value)
    else:
        data[key] = value
    return data


def _without_vanished(expected: Any, keys: Keys, changed: Document) -> Any:
    """In TOML, nothing is left of `a` once `[a.b]` or the last `[[a]]` is gone."""
    while changed.format == "toml" and keys and not changed.has(keys):
        holder = expected
        for key in keys:
            holder = holder[key]
        if holder:
            break
        expected, keys = _with(expected, keys, _ABSENT), keys[:-1]
    return expected


def _same(one: Any, other: Any) -> bool:
    """Unlike `==`, it tells `true` from `1`."""
    return _canonical(one) == _canonical(other)


def _canonical(data: Any) -> str:
    return json.dumps(data, sort_keys=True, default=repr)


def _shown(keys: Keys) -> str:
    return "`" + ".".join(map(str, keys)) + "`" if keys else "the top level"
