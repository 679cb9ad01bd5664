"""A project as its configuration describes it: the root, its packages, and their tools."""

from typing import TYPE_CHECKING

from msgspec import Struct, msgpack
from msgspec.structs import replace

from skillc import paths
from skillc.backends.registry import PROJECT_FOLDER, Registry
from skillc.backends.templates import Templates
from skillc.backends.tools import Tool
from skillc.config import Config, IndexOptions
from skillc.diagnostics import Diagnostic, SkillcError, Span, UsageError, error
from skillc.engine.project.choosing import layers_in_force, profile_in_use, read_personal
from skillc.engine.project.packages import find_packages
from skillc.engine.request import Request
from skillc.equipment import Equipment
from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES, LITTER
from skillc.frontends.sources import Parsed, parse_config
from skillc.fs.decoding import decode
from skillc.fs.files import Files
from skillc.fs.merge_markers import unresolved_merge
from skillc.ir import Skill
from skillc.text import digest

if TYPE_CHECKING:
    from skillc.engine.project.in_place import InPlace

_INHERITED = ("targets", "variables", "locale", "max_risk_level", "index", "listing", "silence")
_ROOT_ONLY = ("packages", "libraries")
_OTHER_SOURCES = (*_ROOT_ONLY, "mcp", "hooks")  # with one of these, a project needs no skill-src


class Scope(Struct, frozen=True):
    """The root, one package, or a folder that only has sources in place."""

    folder: str
    config: Config
    tools: list[Tool]
    groups: list[Skill]  # the combinations and workflows of its configuration
    is_package: bool = True  # it has a configuration, and sees the root's skills
    equipment: tuple[Equipment, ...] = ()  # the servers and hooks of its configuration

    @property
    def source_paths(self) -> list[str]:
        written = (source.path.replace("\\", "/") for source in self.config.sources)
        return [paths.normal(self.folder, path) for path in written]


class Project:
    def __init__(self, files: Files, personal: bool = False, as_it_lies: bool = False) -> None:
        """With `personal`, the choices in `skillc.local.yaml` count too.

        With `as_it_lies`, nothing is compiled: a plain folder of skills is in place too.
        """
        self.files, self._as_it_lies = files, as_it_lies
        self.diagnostics: list[Diagnostic] = []
        self.custom = self._custom_files()
        self.registry, self.templates = Registry(self.custom), Templates(self.custom)
        self.scopes = [root := self._scope("", Config())]
        inherited = Config(**{key: getattr(root.config, key) for key in _INHERITED})
        problems: list[Diagnostic] = []
        for folder in find_packages(files, root.config, self.diagnostics):
            try:
                self.scopes.append(self._scope(folder, inherited))
            except SkillcError as problem:
                problems += problem.diagnostics
        if problems:
            raise SkillcError(*problems)
        self.personal = read_personal(files, self.diagnostics) if personal else None
        self.profile = profile_in_use(root.config, self.personal)
        configs = {scope.folder: scope.config for scope in self.scopes}
        self.layers = layers_in_force(configs, self.profile, self.personal, self.registry)
        self.in_place = [entry for scope in self.scopes for entry in self._in_place(scope)]
        self._add_plain_folders()

    def _in_place(self, scope: Scope) -> list["InPlace"]:
        sources = scope.config.sources
        if all(source.path == DEFAULT_SOURCES for source in sources):
            return []
        from skillc.engine.project.in_place import InPlace, Places, shipped_entry

        places, entries = Places(self.files, self.registry, scope.tools), []
        for number, (source, path) in enumerate(zip(sources, scope.source_paths, strict=True)):
            span = scope.config.origin.marks.get(f"sources.{number}")
            self.registry.tools((name, span) for name in source.targets)
            if self._as_it_lies and not path:  # the repository is itself a skill, or holds them
                entries.append(shipped_entry(path, source))
            if source.path == DEFAULT_SOURCES or paths.is_outside(path) or path == scope.folder:
                continue
            if found := places.find(path, scope.folder):
                entries.append(InPlace(path, *found, source, scope.folder))
            elif self._as_it_lies:
                entries.append(shipped_entry(path, source))
        return entries

    def _add_plain_folders(self) -> None:
        """What is made of `web/.agents/skills` goes into `web/`, although that is no package."""
        packages = {scope.folder: scope for scope in self.scopes}
        folders = {entry.folder for entry in self.in_place}
        for folder in sorted(folders - packages.keys()):
            outer = packages[paths.nearest(folder, packages)]
            config = Config(**{key: getattr(outer.config, key) for key in _INHERITED}, sources=())
            config = replace(config, index=IndexOptions(file=False), variables={})
            self.scopes.append(Scope(folder, config, outer.tools, [], is_package=False))

    def _inside(self, path: str, span: Span | None = None) -> tuple[str, str]:
        kind, real = self.files.probe(path)
        if paths.is_outside(real) or not LITTER.isdisjoint(real.lower().split("/")[:1]):
            message = f"{path} leads out of the project"
            raise SkillcError(error("unsafe-path", message, span, "keep it inside the project"))
        return kind, real

    def _custom_files(self) -> dict[str, str]:
        if self._inside(PROJECT_FOLDER)[0] != "folder":
            return {}
        names = ["forms.yaml", "built-ins.yaml"]
        for part in ("tools", "templates"):
            kind, real = self._inside(f"{PROJECT_FOLDER}/{part}")
            listing = self.files.listing(real) if kind == "folder" else {}
            names += [f"{part}/{name}" for name in listing if name.endswith((".yaml", ".j2"))]
        found = {name: self._inside(f"{PROJECT_FOLDER}/{name}") for name in names}
        return {name: self.files.read_text(real) for name, (kind, real) in found.items() if kind}

    def _scope(self, folder: str, config: Config) -> Scope:
        path, parsed = paths.join(folder, CONFIG_FILE), Parsed([], [])
        kind, real = self._inside(path)
        if not kind and real != path:
            message = f"{path} is a link to {real}, which does not exist"
            raise SkillcError(error("bad-config", message, Span(path), "mend or remove the link"))
        if kind:
            data = self.files.read_bytes(real)
            if problems := unresolved_merge(self.files, real, data):
                raise SkillcError(*problems)
            config, parsed = parse_config(decode(data, real), path, config)
            self.diagnostics += parsed.diagnostics
        elif self.files.probe(misnamed := path.replace(".yaml", ".yml")).kind:
            message = f"the configuration is named {CONFIG_FILE}"
            raise SkillcError(error("bad-config", message, Span(misnamed), "rename this file"))
        for key in (*_ROOT_ONLY, "profiles", "profile") if folder else ():
            if getattr(config, key):
                message = f"only the root can have `{key}`"
                raise SkillcError(error("bad-config", message, config.origin.span(key), "move it"))
        if not config.targets:
            message, advice = "`targets` names no tool", "to remove all output, run `skillc clean`"
            raise SkillcError(error("bad-config", message, config.origin.span("targets"), advice))
        marks = config.origin.marks
        named = [(name, marks.get(f"targets.{n}")) for n, name in enumerate(config.targets)]
        tools = self.registry.tools(named)
        return Scope(folder, config, tools, config_groups(parsed), equipment=parsed.equipment)

    def requested_tools(self, request: Request) -> list[Tool]:
        try:
            return self.registry.named(request.targets)
        except SkillcError as problem:
            raise UsageError(*problem.diagnostics) from None

    def source_folders(self, scope: Scope) -> list[str]:
        """But for those in place. A missing one is an error, or all its outputs would go."""
        config, roots = scope.config, []
        in_place = {entry.path for entry in self.in_place if entry.scope == scope.folder}
        for number, path in enumerate(scope.source_paths):
            if path in in_place:
                continue
            span = config.origin.marks.get(f"sources.{number}")
            written = config.sources[number].path
            kind, real = self._inside(path, span)
            if real == scope.folder or not real:
                message = f"the sources `{written}` hold the folders that skillc writes"
                advice = "keep the skills in a folder of their own"
                raise SkillcError(error("output-overlaps-source", message, span, advice))
            if kind == "folder":
                roots.append(real)
            elif not kind and real != path:
                raise missing_sources(f"{real}, which {path} links to,", span)
            elif not kind and written == DEFAULT_SOURCES and in_place:
                continue  # it is made with its first skill; the plan knows if it had any
            elif span or kind or not (scope.folder or config.origin.marks.keys() & _OTHER_SOURCES):
                raise missing_sources(path, span)
        return roots


def config_groups(parsed: Parsed) -> list[Skill]:
    """They have no file of their own, so each gets its digest here."""
    groups = []
    for skill in parsed.skills:
        origin = replace(skill.origin, digest=digest(msgpack.encode(skill)))
        groups.append(replace(skill, origin=origin))
    return groups


def missing_sources(path: str, span: Span | None = None) -> SkillcError:
    advice = "restore it; to remove what was built from it, run `skillc clean`"
    return SkillcError(
        error("missing-sources", f"the source folder {path} does not exist", span, advice)
    )
