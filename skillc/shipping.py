"""The scripts that a subagent, server or hook starts, so that they can go where it goes."""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from skillc import lazy, limits, paths
from skillc.credentials import holds_private_key
from skillc.diagnostics import over_limit
from skillc.equipment import AgentSettings, Declared, Equipment, HookSettings, ServerSettings
from skillc.fs.files import Files
from skillc.ir import Asset, Texts

# A subagent's frontmatter that starts programs, as the tools spell it. `<<` may merge any in.
RUNNING_KEYS = ("hooks", "mcpServers", "mcp_servers", "mcp-servers", "<<")
_WORD = lazy.pattern(r"(?<![^\s\"'=(\[,;&|])[\w.@][\w./@+-]*(?![^\s\"';)&|\],}\\])")
_SCRIPT = lazy.pattern(r"\.(?:py|[cm]?[jt]s|sh|bash|zsh|ps1|rb|pl|php|lua|jar)$")
_DATA = lazy.pattern(r"\.(?:jsonc?|ya?ml|toml|ini|cfg|conf|xml|txt|md|csv|db|sqlite3?|log)$")
_STARTERS = r"(?:ba|z|da|pw)?sh|python[\d.]*|node|tsx|ts-node|deno|bun|ruby|perl|php|lua|java|run"
_STARTERS += r"|cd|source|\.|exec|env|timeout|xargs|--directory|--project|--cwd|--prefix"
# A line of shell up to a word that it starts, unlike the `./src` of `pytest ./src`.
_BEFORE_PROGRAM = lazy.pattern(
    rf"(?:^|[;&|(\n]|\b(?:then|do|else|if)\s|(?<![^\s/;&|(\"'])(?:{_STARTERS})[\s=])"
    r"\s*(?:(?:--with\s+\S+|-(?!m\s)\S+|\w+=\S*|\d+)\s+)*[\"']?\Z"
)
# Tools would take a copy of these for the project's own.
_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
Rewrite = Callable[[str], str]
Resolve = Callable[[str], tuple[str, str, str | None]]  # kind, real path, why it is left out


def with_commands(item: Equipment, rewrite: Rewrite) -> Equipment:
    """The item, with each text that may name a program rewritten, in its overrides too."""
    extra = _running_rewritten(item.common.extra, rewrite)
    return replace(
        item,
        common=replace(item.common, extra=extra),
        agent=item.agent and _record_rewritten(item.agent, rewrite),
        server=item.server and _record_rewritten(item.server, rewrite),
        hook=item.hook and _record_rewritten(item.hook, rewrite),
    )


def _record_rewritten(record: Declared, rewrite: Rewrite) -> Declared:
    overrides = {}
    for tool, settings in record.overrides.items():
        overrides[tool] = replace(settings, **_changes(settings, rewrite))
    return replace(record, **_changes(record, rewrite), overrides=overrides)


def _changes(
    settings: AgentSettings | ServerSettings | HookSettings, rewrite: Rewrite
) -> dict[str, object]:
    if isinstance(settings, AgentSettings):
        return {"extra": _running_rewritten(settings.extra, rewrite)}
    if isinstance(settings, HookSettings):
        return {"run": rewrite(settings.run)}
    env = {name: rewrite(value) for name, value in settings.env.items()}
    args = tuple(map(rewrite, settings.args))
    return {"command": rewrite(settings.command), "args": args, "env": env}


def _running_rewritten(extra: dict[str, str], rewrite: Rewrite) -> dict[str, str]:
    return {key: rewrite(text) if key in RUNNING_KEYS else text for key, text in extra.items()}


class Shipment:
    """Gathers the files that commands name below `root`. Their copies go below `home`."""

    def __init__(
        self, files: Files, resolve: Resolve, root: str, home: str, start: str = "."
    ) -> None:
        """Commands reach `home` from `start`."""
        self.reached = f"{start}/{home}"
        self.files, self.resolve, self.root, self.home = files, resolve, root, home
        self.parts: dict[str, list[Asset]] = {}  # by the file or folder that is taken whole
        self.has_all = False
        self.left_out: list[str] = []  # scripts that commands name, and that no clone has

    def assets(self) -> tuple[Asset, ...]:
        found = {asset.path: asset for part in self.parts.values() for asset in part}
        return tuple(found[path] for path in sorted(found))

    def with_scripts_of(self, item: Equipment) -> Equipment:
        return with_commands(item, self._with_programs if item.hook else self.with_scripts)

    def _with_programs(self, line: str) -> str:
        """A hook works on the project that it runs in, so the code that it only checks stays."""

        def moved(word: re.Match[str]) -> str:
            is_started = _BEFORE_PROGRAM.search(line[: word.start()])
            is_own = is_started or _DATA.search(word[0])
            return self._moved(word[0]) if is_own and self._take_script(word[0]) else word[0]

        return _WORD.sub(moved, line)

    def with_scripts(self, text: str) -> str:
        """A script brings its folder, where its modules and data are, unless that is the root."""
        if " " in text and self._take_script(text):  # one argument
            return self._moved(text)

        def moved(word: re.Match[str]) -> str:
            return self._moved(word[0]) if self._take_script(word[0]) else word[0]

        return _WORD.sub(moved, text)

    def _moved(self, word: str) -> str:
        return f"{self.reached}/{paths.relative(paths.normal(self.root, word), self.root)}"

    def take_all(self, hidden_too: Texts) -> None:
        self.has_all = True
        for name in sorted(self.files.listing(self.root)):
            if not name.startswith(".") or name in hidden_too:
                self.take(paths.join(self.root, name))

    def take(self, path: str) -> bool:
        """False if nothing is there that every clone has."""
        if path not in self.parts:
            assets: list[Asset] = []
            for asset in self._assets(path):
                assets.append(asset)
                if len(assets) > limits.FILES_PER_SKILL:
                    raise over_limit(f"{path} has over {limits.FILES_PER_SKILL:,} files", None)
            if assets:
                self.parts[path] = assets
        return path in self.parts

    def _take_script(self, word: str) -> bool:
        is_path = "/" in word or _SCRIPT.search(word)
        if not is_path or paths.is_absolute(word) or len(word) > 255:
            return False
        path = paths.normal(self.root, word)
        if path == self.root or paths.is_outside(path) or not paths.is_within(path, self.root):
            return False
        kind = self.files.probe(path).kind
        if kind == "folder":
            return word.startswith("./") and self.take(path)
        if kind != "file":
            return False
        if self.resolve(path)[2] is not None:
            if _SCRIPT.search(word):
                self.left_out.append(word)
            return False
        if _DATA.search(word):
            return self.take(path)
        folder = paths.parent(path)
        is_alone = folder == self.root or self.files.probe(folder).real != folder
        return self.take(path if is_alone else folder)

    def _assets(self, path: str) -> Iterator[Asset]:
        kind, real, reason = self.resolve(path)
        if reason is not None or paths.base(path) in _INSTRUCTIONS:
            return
        if kind == "folder" and real == path:  # a linked one may lead in a circle
            for name in sorted(self.files.listing(path)):
                yield from self._assets(f"{path}/{name}")
        elif kind == "file":
            digest, executable, data = self.files.hash(real)
            if holds_private_key(paths.base(real), data):
                return
            copy = paths.join(self.home, paths.relative(path, self.root))
            yield Asset(copy, real, digest, executable, self.files.private.get(real, 0))
