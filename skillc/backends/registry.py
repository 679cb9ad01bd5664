"""The descriptors and forms: skillc's own, and a project's. Each is read when first needed."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import chain

from msgspec.structs import replace

from skillc import lazy, paths, resources
from skillc.backends.tools import Form, Reads, Tool
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, has_errors, quoted, suggest
from skillc.frontends.nodes import Node
from skillc.frontends.reader import Reader
from skillc.frontends.yaml_tree import parse_yaml
from skillc.names import PORTABLE_NAME, folded

PROJECT_FOLDER = "skillc-targets"
# No descriptor may send output to where it would be run, or into skillc's own state.
_OFF_LIMITS = lazy.pattern(r"(?:^|/)(?:\.git|\.hg|\.svn|\.skillc|git~1)[. ]*(?:/|$)|[\\:\x00-\x1f]")
_INSTALLED_CODE = {"site-packages", "node_modules", ".venv"}


def is_safe_place(path: str) -> bool:
    is_plain = bool(path) and path == paths.normal("", path) and not paths.is_outside(path)
    return is_plain and not _OFF_LIMITS.search(folded(path))


def _entries(text: str, path: str) -> dict[str, Node]:
    tree = parse_yaml(text, path)
    if not isinstance(tree.value, dict):
        message = f"this file takes `key: value` lines, but has {tree.described}"
        raise SkillcError(error("bad-target", message, tree.span))
    return tree.value


@cache
def _shipped(path: str) -> dict[str, Node]:
    return _entries(resources.read(f"targets/{path}"), f"targets/{path}")


@cache
def main_names() -> list[str]:
    return [name.removesuffix(".yaml") for name in resources.listing("targets/tools")]


def shipped_names() -> list[str]:
    return [*main_names(), *_shipped("more-tools.yaml")]


@cache
def shipped_tool(name: str) -> Tool:
    if name in main_names():
        return _read_tool(name, Node(_shipped(f"tools/{name}.yaml"), Span(name)), Tool(title=name))
    return _read_tool(name, _shipped("more-tools.yaml")[name], Tool(title=name))


def _read_tool(name: str, node: Node, base: Tool) -> Tool:
    reader = Reader()
    values = reader.fields(Tool, node)
    if like := values.get("like"):
        if like in shipped_names():
            base = replace(shipped_tool(like), aliases=(), title=name)
        else:
            reader.diagnostics.append(unknown_target(like, shipped_names(), reader.marks["like"]))
    if has_errors(reader.diagnostics):
        raise SkillcError(*reader.diagnostics)
    return replace(base, **values, name=name)


def unknown_target(name: str, known: list[str], span: Span | None) -> Diagnostic:
    advice = suggest(name, known, "`skillc targets --all` lists them all")
    notes = [f"the main targets are {quoted(main_names())}"]
    return error("unknown-target", f"`{name}` is not a tool that skillc knows", span, advice, notes)


class Registry:
    def __init__(self, custom: dict[str, str]) -> None:
        """`custom` is the text of each file in the project's own folder, by its path there."""
        self.custom = custom
        self._tools: dict[str, Tool] = {}
        self._forms: dict[str, Form] = {}

    @cached_property
    def _own_names(self) -> list[str]:
        found = (re.fullmatch(r"tools/(.+)\.yaml", path) for path in self.custom)
        return [match[1] for match in found if match]

    def names(self) -> list[str]:
        return list(dict.fromkeys([*shipped_names(), *self._own_names]))

    def all(self) -> list[Tool]:
        return [self._load(name) for name in self.names()]

    def find(self, name: str) -> Tool | None:
        name = name.lower()
        if name in main_names() or name in self._own_names or name in shipped_names():
            return self._load(name)
        # Other generators spell `claude-code` as `claudecode`.
        for tool in map(self._load, [*self._own_names, *main_names()]):
            if any(name in (alias, alias.replace("-", "")) for alias in tool.aliases):
                return tool
        return None

    def tools(self, names: Iterable[tuple[str, Span | None]]) -> list[Tool]:
        """In the order of their names, so that the order in `targets` changes nothing."""
        found = [(name, span, self.find(name)) for name, span in names]
        if unknown := [(name, span) for name, span, tool in found if tool is None]:
            raise SkillcError(*(unknown_target(name, self.names(), span) for name, span in unknown))
        by_name = {tool.name: tool for _, _, tool in found if tool}
        return [by_name[name] for name in sorted(by_name)]

    def named(self, names: Iterable[str]) -> list[Tool]:
        """The same, for names that have no place in a file."""
        return self.tools((name, None) for name in names)

    def _load(self, name: str) -> Tool:
        if name not in self._tools:
            self._tools[name] = self._own(name) if name in self._own_names else shipped_tool(name)
        return self._tools[name]

    def _own(self, name: str) -> Tool:
        span = Span(f"{PROJECT_FOLDER}/tools/{name}.yaml", 1)
        base = shipped_tool(name) if name in shipped_names() else Tool(title=name)
        tool = _read_tool(name, parse_yaml(self.custom[f"tools/{name}.yaml"], span.path), base)
        if problems := list(self._problems(tool)):
            raise SkillcError(*(error("bad-target", problem, span) for problem in problems))
        # A project says where its own files go, never where the user's do.
        return replace(tool, user=base.user, home=base.home)

    def _problems(self, tool: Tool) -> Iterator[str]:
        reads = tool.project
        if not PORTABLE_NAME.fullmatch(tool.name):
            yield "a descriptor's file name takes lower-case letters, digits and `-`"
        if not reads.skills:
            yield "a descriptor needs at least one folder under `project.skills`"
        for path in [*_paths(reads), *([tool.manual_file.path] if tool.manual_file else [])]:
            if not is_safe_place(path) or _INSTALLED_CODE & set(folded(path).split("/")):
                yield f"`{path}` must be a plain path in the project, where no program would run it"
        for path, form in reads.places().items():
            if form not in self._form_nodes:
                yield f"`{form}` is not a form; the forms are {quoted(self._form_nodes)}"
            elif self.form(form).is_shared and not self._takes_block(path):
                yield f"`{path}` cannot take a block: only a Markdown or text file can"
        for where in reads.editions:
            if not re.fullmatch(r"[\w .-]+", where):
                yield f"an edition takes plain words, such as `in code review`, but not {where!a}"
        if reads.setting and not self._is_shipped_setting(reads):
            yield "only the settings of built-in tools can be edited"

    def _takes_block(self, path: str) -> bool:
        shipped = (shipped_tool(name).project.always for name in shipped_names())
        return path.endswith((".md", ".mdc")) or any(path in always for always in shipped)

    def _is_shipped_setting(self, reads: Reads) -> bool:
        return any(shipped_tool(name).project.setting == reads.setting for name in main_names())

    @cached_property
    def _form_nodes(self) -> dict[str, Node]:
        own = _entries(self.custom.get("forms.yaml", ""), f"{PROJECT_FOLDER}/forms.yaml")
        return _shipped("forms.yaml") | own

    def form(self, name: str) -> Form:
        if name not in self._forms:
            reader = Reader()
            self._forms[name] = Form(**reader.fields(Form, self._form_nodes[name], name), name=name)
            if has_errors(reader.diagnostics):
                raise SkillcError(*reader.diagnostics)
        return self._forms[name]


def _paths(reads: Reads) -> list[str]:
    hidden = (path for group in reads.hides.values() for path in group)
    others = [*reads.also, *reads.personal, *reads.imports, *chain(*reads.editions.values())]
    return [*reads.places(), *reads.hides, *hidden, *others]
