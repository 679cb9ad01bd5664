"""The part of a project that a tool gets to see: its instructions as they are on disk.

A cloned project is untrusted, so the copy is made from a list. It holds the Markdown and TOML
in the places of the shipped descriptors, and of a settings file only the one list that skillc
edits. Hooks, MCP servers, plugins, scripts and every other setting stay behind.
"""

import json
import re
from collections.abc import Iterable
from functools import cache
from itertools import chain

from skillc import paths
from skillc.backends import settings
from skillc.backends.registry import Registry, shipped_tool
from skillc.backends.tools import BLOCK_FORM, Form, Setting
from skillc.clients.recipes import recipe_names
from skillc.clients.turn import FileSet
from skillc.diagnostics import SkillcError
from skillc.fs.files import Files
from skillc.ir import SKILL_FILE
from skillc.view.model import Item

SHELL_COMMAND = re.compile(r"!`|!\{|(?:```|~~~)\s*!")
_INERT_KEY = re.compile(
    r"(?:name|description|license|compatibility|metadata|tags|paths|globs|applyTo|allowed-tools"
    r"|argument-hint):"
    # Any other must be one plain line, under a name that suggests nothing to start.
    r"|(?![\w-]*(?i:hook|mcp|command|exec|run|script|shell|agent|plugin|server))[\w-]+: +[\w\"']"
)


def may_run_commands(text: str, form: Form) -> bool:
    """By a shell command in its text, or by frontmatter, such as `hooks`, not known to be inert."""
    if form.kind in ("skill", "command") and SHELL_COMMAND.search(text):
        return True
    lines = text.lstrip("\ufeff \t\r\n").splitlines()
    if not lines or not lines[0].startswith("---"):
        return False
    if lines[0].rstrip() != "---":  # some parsers take the rest for a language to run it in
        return True
    has_key = False
    for line in lines[1:]:
        if line == "---":
            break
        if _INERT_KEY.match(line):
            has_key = True
        elif line.strip() and not line.startswith("#"):
            is_value = has_key and line.startswith((" ", "- "))
            if not is_value or re.match(r"\W*hooks\W*:", line):
                return True
    return False


@cache
def _places() -> dict[str, Form]:
    """Every place that a tool with a recipe reads in a project, and its form."""
    registry = Registry({})
    forms: dict[str, str] = {}
    for name in recipe_names():
        reads = shipped_tool(name).project
        others = chain(reads.also, reads.hides, *reads.hides.values(), reads.imports)
        forms |= dict.fromkeys(others, BLOCK_FORM) | reads.places()
    return {path: registry.form(form) for path, form in forms.items()}


class ProjectCopy:
    def __init__(self, files: Files, folders: Iterable[str], is_sandboxed: bool) -> None:
        """`folders` are the root and, for a package, its folder."""
        self._files, self._is_sandboxed = files, is_sandboxed
        self.shared: FileSet = {}  # files that are no one skill's
        self.by_skill: dict[str, FileSet] = {}
        self.places: set[str] = set()  # those that were looked in, with links followed
        self.left_out: set[str] = set()  # imports that are not prose
        # The text of each file that could run commands. Only a sandbox gets those.
        self.active: dict[str, str] = {}
        tools = [shipped_tool(name) for name in recipe_names()]
        self._markers = {tool.manual_file for tool in tools if tool.manual_file}
        places: dict[str, Form] = {}
        for folder in folders:
            places |= {paths.join(folder, path): form for path, form in _places().items()}
        # A link below another would lead somewhere else in the copy, so these are never links.
        above = paths.folders_above(places)
        for path, form in places.items():
            real = files.probe(path).real
            self.places |= {path, real}
            is_link = real != path and real in places and places[real].kind == form.kind
            if is_link and path not in above:
                self.shared[path] = paths.relative(real, paths.parent(path))
            elif form.is_shared:
                self.shared |= self._text(path, form)
            elif files.probe(path).kind == "folder" and not paths.is_outside(real):
                self._add_folder(path, form)
        for folder in folders:
            for setting in filter(None, (tool.project.setting for tool in tools)):
                self.shared |= self._setting(folder, setting)

    def files_for(self, names: Iterable[str]) -> FileSet:
        found = dict(self.shared)
        for name in names:
            found |= self.by_skill.get(name, {})
        return found

    def add(self, items: Iterable[Item]) -> None:
        """Texts that the places do not show by themselves: imported, nested or named otherwise."""
        for item in items:
            place = paths.join(item.folder, item.place)
            path = item.path
            if isinstance(self.shared.get(place), str) and not item.imported_by:  # it is a link
                path = self._files.probe(place).real + path.removeprefix(place)
            if place not in self.places or path in self.shared:
                continue
            if item.imported_by and not path.endswith((".md", ".txt")):  # it may hold settings
                self.left_out.add(item.path)
                continue
            found = self._text(path, Form(kind=item.form_kind))
            if item.kind == "instructions":
                self.shared |= found
            else:
                self.by_skill.setdefault(item.name, {}).update(found)

    def _add_folder(self, folder: str, form: Form) -> None:
        for entry in self._files.listing(folder):
            path = f"{folder}/{entry}"
            name = entry.removesuffix(form.suffix)
            if path in self.shared or (name == entry) != form.is_folder:
                continue
            found = self._text(f"{path}/{SKILL_FILE}" if form.is_folder else path, form)
            if found and form.is_folder:
                for marker in self._markers:
                    file = f"{path}/{marker.path}"
                    value = self._value(file, marker.key)
                    if isinstance(value, bool):
                        found[file] = _only(marker.key, value)
            self.by_skill.setdefault(name, {}).update(found)

    def _text(self, path: str, form: Form) -> FileSet:
        data = inside_bytes(self._files, path)
        if data is None:
            return {}
        text = data.decode(errors="replace")
        if may_run_commands(text, form):
            self.active |= dict.fromkeys((path, self._files.probe(path).real), text)
            if not self._is_sandboxed:
                return {}
        return {path: data}

    def _value(self, path: str, key: str) -> object:
        try:
            data = inside_bytes(self._files, path) or b""
            return settings.value_at(data.decode(errors="replace"), path, key)
        except SkillcError:
            return None  # nor could the tool read it

    def _setting(self, folder: str, setting: Setting) -> FileSet:
        path = paths.join(folder, setting.file)
        value = self._value(path, setting.key)
        if value is None:
            return {}
        items = value if isinstance(value, list) else [value]
        named = [paths.normal("", str(item)) for item in items]
        return {path: _only(setting.key, [one for one in named if one in setting.governs])}


def inside_bytes(files: Files, path: str) -> bytes | None:
    """None unless it is a file in the project, with links followed."""
    kind, real = files.probe(path)
    is_ours = kind == "file" and not paths.is_outside(real)
    return files.read_bytes(real) if is_ours else None


def _only(key: str, value: object) -> bytes:
    """A settings file with one dotted key. JSON is YAML too."""
    for part in reversed(key.split(".")):
        value = {part: value}
    return json.dumps(value).encode()
