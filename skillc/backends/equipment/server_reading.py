"""The entries of a tool's settings, as portable servers."""

import json
import re
from typing import Any

from msgspec.structs import replace

from skillc import lazy
from skillc.backends.equipment.native import SWITCHED_OFF, NativeItem
from skillc.backends.equipment.server_files import (
    BEARER,
    BEARER_HEADER,
    NAME_MARK,
    ServerFile,
    formats,
)
from skillc.backends.equipment.server_launcher import is_launcher, launched
from skillc.diagnostics import Span, quoted
from skillc.equipment import Server
from skillc.frontends.equipment import from_record
from skillc.frontends.equipment_checks.servers import credentials_of
from skillc.ir import Origin
from skillc.server_text import NAME, VARIABLE, Reference, references_in

_TYPES = ("stdio", "local", "http", "remote", "streamable-http")
_OTHER_TRANSPORT = "its transport is neither stdio nor streamable HTTP"
_HIDDEN = "(hidden)"
# Too little to refuse a server for, but some services put a key of any shape in the URL's path.
_RANDOM = lazy.pattern(r"(?<![A-Za-z0-9])(?=[A-Za-z]*\d)[A-Za-z0-9]{20,}|[0-9a-f-]{36}")


def read_entries(file: ServerFile, path: str, entries: dict[str, Any]) -> list[NativeItem]:
    items = [_read_entry(file, path, name, entry) for name, entry in entries.items()]
    programs = [one for one in entries.values() if isinstance(one, dict) and "command" in one]
    if file.refuses and re.search(file.refuses, _as_json(programs)):
        flaw = "the tool drops the whole file for a variable in one of its programs"
        return [replace(item, flaw=item.flaw or flaw) for item in items]
    return items


def _read_entry(file: ServerFile, path: str, name: str, entry: Any) -> NativeItem:
    item = NativeItem("mcp", name, path, keys=(file.key, name))
    try:
        reading = _Reading(file, entry)
        server = reading.server(name)
    except ValueError:
        flaw = "it has no command or URL in the shape that the tool takes"
        return replace(item, flaw=flaw, obstacle=flaw)
    item = replace(item, facts=_facts(server), flaw=_flaw(file, entry))
    if secrets := credentials_of(server):
        return replace(item, obstacle=f"it has a literal credential in {quoted(secrets)}")
    if obstacle := item.flaw or reading.obstacle():
        return replace(item, obstacle=obstacle)
    # No line is named, since a report would quote it, and it may hold another server's secret.
    portable, found = from_record(server, Origin(path, marks={"name": Span(path)}))
    if found:
        return replace(item, obstacle=found[0].message)
    return replace(item, portable=portable)


class _Reading:
    """Takes the keys that it knows. Raises `ValueError` where one has the wrong shape."""

    def __init__(self, file: ServerFile, entry: Any) -> None:
        if not isinstance(entry, dict):
            raise ValueError(entry)
        self._file, self._unread = file, dict(entry)
        self._obstacles: list[str] = []

    def server(self, name: str) -> Server:
        kind = self._unread.pop(self._file.type_key, None)
        if kind and kind not in _TYPES:
            self._obstacles.append(_OTHER_TRANSPORT)
        if "command" in self._unread:
            return self._program(name)
        key = self._file.older_url if self._file.older_url in self._unread else self._file.url
        if key not in self._unread:  # where streamable HTTP has a key of its own, `url` is SSE
            key = "url"
            self._obstacles.append(_OTHER_TRANSPORT)
        url = self._portable(_text(self._unread.pop(key, None)))
        headers = self._mapping(self._file.headers)
        if forwarding := self._file.forwarding:
            for header, variable in self._mapping(forwarding.headers).items():
                headers[header] = str(Reference(variable))
            if token := self._unread.pop(forwarding.bearer, None):
                headers[BEARER_HEADER] = f"{BEARER}{Reference(_text(token))}"
        return Server(name=name, url=url, headers=headers)

    def _program(self, name: str) -> Server:
        if self._file.args:
            line = [_text(self._unread.pop("command")), *self._list(self._file.args)]
        else:
            line = self._list("command")
        env = self._mapping(self._file.env)
        if forwarding := self._file.forwarding:
            env |= {one: str(Reference(one)) for one in self._list(forwarding.env)}
        if is_launcher(line):
            exported, line = launched([*line[:4], *map(self._portable, line[4:])])
            for used in references_in(*exported.values(), *line):
                if env.get(used.name) == str(Reference(used.name)):
                    del env[used.name]  # it is only there for the launcher
            env |= exported
        else:
            line = list(map(self._portable, line))
        command, *args = line
        return Server(name=name, command=command, args=tuple(args), env=env)

    def _list(self, key: str) -> list[str]:
        values = self._unread.pop(key, None) or []
        if not isinstance(values, list):
            raise ValueError(key)
        return list(map(_text, values))

    def _mapping(self, key: str) -> dict[str, str]:
        values = self._unread.pop(key, None) or {}
        if not isinstance(values, dict):
            raise ValueError(key)
        return {name: self._portable(_text(value)) for name, value in values.items()}

    def _portable(self, text: str) -> str:
        file = self._file
        if file.root and text.startswith(file.root):
            text = "." + text.removeprefix(file.root)
        spellings = []
        if file.variable:
            name = f"({NAME}(?::-[^}}]*)?)" if file.has_defaults else f"({NAME})"
            spellings.append(re.escape(file.variable).replace(NAME_MARK, name))
        if file.has_bare_variables:
            spellings.append(rf"\$({NAME})")
        variable = re.compile("|".join(spellings) or "(?!)")
        literal = variable.sub(" ", text)
        if file.would_expand(literal) or VARIABLE.search(literal):
            self._obstacles.append("it has a placeholder that other tools would read otherwise")
        return variable.sub(lambda found: f"${{{found[found.lastindex or 0]}}}", text)

    def obstacle(self) -> str:
        known, own = formats(), []
        for key, value in self._unread.items():
            is_default = value in (None, [], {}) or _as_json(value) == known.defaults.get(key)
            if key not in known.dispensable and not is_default:
                own.append(key)
        if own:
            return f"other tools have no {quoted(own)}"
        return next(iter(self._obstacles), "")


def _as_json(value: Any) -> str:
    return json.dumps(value, default=str)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):
        return _as_json(value)
    raise ValueError(value)


def _flaw(file: ServerFile, entry: dict[str, Any]) -> str:
    known, text = formats(), _as_json(entry)
    if any(key in entry and _as_json(entry[key]) != known.defaults[key] for key in known.switches):
        return SWITCHED_OFF
    if file.refuses and re.search(file.refuses, text):
        return "the tool refuses a variable in a project's file"
    if file.misreads and re.search(file.misreads, text):
        return "the tool leaves variables in this file as text"
    return ""


def _facts(server: Server) -> dict[str, str]:
    """Of `env` and `headers`, only the names: any value may be a secret."""
    secrets = credentials_of(server)
    words = {"command": server.command, "url": server.url}
    words |= {f"args.{number}": word for number, word in enumerate(server.args)}
    shown = [_HIDDEN if mark in secrets else word for mark, word in words.items() if word]
    facts = {"url" if server.url else "command": _RANDOM.sub(_HIDDEN, " ".join(shown))}
    for key in ("env", "headers"):
        if names := getattr(server, key):
            facts[key] = ", ".join(sorted(names))
    return facts
