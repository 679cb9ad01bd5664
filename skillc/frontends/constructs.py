"""The parts of a text that a tool fills in as it loads it, parsed from that tool's spelling."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from skillc import lazy, paths
from skillc.frontends.spellings import SLOT, SOURCE, Spelling, spelling
from skillc.ir import Skill, Texts
from skillc.markdown import Code

Kind = Literal["arguments", "position", "named", "command", "file", "folder", "literal"]
ARGUMENT_KINDS = ("arguments", "position", "named")

_LETTER = "[A-Za-z0-9_]"  # as the tools have it: Chinese follows a placeholder with no space
# Neither a price, such as `$5.00`, `$10` or `$5/month`, nor a shell's `$$1`.
_NUMBERED = rf"\$(?<![\\$]\$)(?P<number>\d)(?!{_LETTER}|[.,]\d|/(?:mo|y|h|day|user|seat)|美?元)"
_ALL = rf"\$(?<!\\\$)ARGUMENTS(?:\[(?P<index>\d\d?)\]|(?!{_LETTER}))"
# One backslash escapes. Claude Code drops none of two or more, and three stand for a real one.
_LITERAL = rf"(?P<literal>(?<!\\)(?:\\\\)?\\\$(?=\d|ARGUMENTS)|\$(?<!\\\$)(?=\d(?!{_LETTER})))"
_INLINE_COMMAND = r"!(?<!\S!)`(?P<inline>[^`\n]+)`"
_FENCED_COMMAND = r"```!(?<![^\n]```!)[ \t]*\n(?P<fenced>(?s:.{1,9999}?))\n```(?![^\n])"
_OWN_FOLDER = r"(?P<folder>\$\{CLAUDE_SKILL_DIR\})|\{skill_dir\}(?<!\$.{11})(?=/(?P<own>[\w.-]+))"
PLUGIN_PATH = lazy.pattern(
    r"\$(?:\{CLAUDE_PLUGIN_ROOT\}|CLAUDE_PLUGIN_ROOT)(?P<quote>\"?)/(?P<plugin>[\w./-]*\w)"
)
FILE_MENTION = lazy.pattern(r"@(?<!\S@)(?P<file>(?>[\w.-]{0,255}[./][\w./-]*\w))(?!\()")
_SIGN = lazy.pattern(rf"\$(?:\d(?!{_LETTER})|ARGUMENTS|\{{CLAUDE_SKILL_DIR|\{{?CLAUDE_PLUGIN_ROOT)")
RUNS_ON = lazy.pattern(rf"{_LETTER}|\[")  # after `$name`, this would make it another
_COMMAND_SIGN = lazy.pattern(r"!(?:(?<!\S!)`|(?<=```!))")
_AWK = lazy.pattern(r"awk(?<![^\Wgm]awk)\b[^'\n]{0,200}'[^']*'")
_NAME = lazy.pattern(r"[A-Za-z_]\w*")
_OPENING_FENCE = lazy.pattern(r"```\w*\n")
_HINT = lazy.pattern(r"\[[^][]+\]|<[^<>]+>")
_STARTS = ("$", "\\$", r"\\\$", "!", "```!", "@", "{{args", "{skill_dir")
_BRACE = lazy.pattern(r"[{}]")


class Construct(Struct, frozen=True):
    kind: Kind  # `literal`: the `$` of a price or an awk field, with the backslashes that escape it
    start: int
    end: int
    value: str = ""  # a name, a command, a path, or the backslash that a literal keeps
    position: int = 0  # of an argument, from 0
    inner: "tuple[Construct, ...]" = ()  # in a command's `value`


class Setting(Struct, frozen=True):
    """What decides, besides the text, whether something in it is a construct."""

    is_command: bool = False  # only the user starts it
    is_rule: bool = False  # nobody starts it
    is_declared: bool = False  # it has `arguments` or `argument-hint`
    names: Texts = ()
    files: Texts = ()  # those that it mentions, and that exist
    assets: Texts = ()
    plugin_files: dict[str, str] = {}
    hinted: int = 0  # how many arguments its `argument-hint` shows


def argument_names(declared: str) -> Texts:
    """None in a list of mappings, which is another program's."""
    return () if ":" in declared else tuple(_NAME.findall(declared))


def setting_of(skill: Skill) -> Setting:
    return Setting(
        is_command=skill.activation == "manual",
        is_rule=skill.activation in ("always", "files"),
        is_declared="arguments" in skill.extra or "argument-hint" in skill.extra,
        names=argument_names(skill.extra.get("arguments", "")),
        files=skill.mentioned,
        assets=tuple(asset.path for asset in skill.assets),
        plugin_files=_own_plugin_files(skill) | skill.plugin_files,
        hinted=_hinted_count(skill.extra.get("argument-hint", "")),
    )


def _hinted_count(hint: str) -> int:
    """0 unless all of it is in brackets, since a bare word may or may not be an argument."""
    rest, count = _HINT.subn("", hint)
    return 0 if rest.strip(" \t\n\"'") else count


def _own_plugin_files(skill: Skill) -> dict[str, str]:
    """A skill that was copied out of its plugin still names its own files by way of that."""
    if "CLAUDE_PLUGIN_ROOT" not in skill.instructions or skill.origin.in_place:
        return {}
    found = {}
    for written, path in plugin_paths(skill.instructions, skill.name).items():
        if any(paths.is_within(asset.path, path) for asset in skill.assets):
            found[written] = path
    return found


def plugin_paths(text: str, name: str) -> dict[str, str]:
    """Each path from the plugin's folder, and what it would be from that of the skill `name`."""
    written = (found["plugin"] for found in PLUGIN_PATH.finditer(text))
    return {path: path.removeprefix(f"skills/{name}/") for path in written}


def may_have_constructs(skill: Skill, text: str) -> bool:
    """Quick, and false for most texts."""
    if skill.mentioned or skill.plugin_files or "arguments" in skill.extra:
        return True
    if "!" in text and _COMMAND_SIGN.search(text):
        return True
    if "{skill_dir}" in text or (skill.activation == "manual" and "{{args}}" in text):
        return True
    return "$" in text and bool(_SIGN.search(text))


def parse(text: str, own: Spelling, setting: Setting) -> list[Construct]:
    """In order. `own` is the spelling that the text is written in."""
    return list(_Parser(text, own, setting).constructs(0, len(text)))


@cache
def _pattern(own: Spelling, names: Texts) -> re.Pattern[str]:
    is_claudes = own.folder == spelling(SOURCE).folder
    parts = []
    if own.command.endswith("`"):
        parts.append(_INLINE_COMMAND)
    for kind, written in (("command", own.command), ("file", own.file)):
        if written.endswith("}"):
            parts.append(f"(?P<braced_{kind}>{re.escape(written.partition(SLOT)[0])})")
    if own.file.endswith(SLOT):
        parts.append(FILE_MENTION.pattern)
    if own.arguments.startswith("$"):
        parts.append(_ALL)
    if own.arguments.startswith("{") or is_claudes:  # older imports kept it in sources
        parts.append(r"(?P<args>\{\{args\}\})")
    if own.first:
        parts.append(_NUMBERED)
    if own.named.endswith("}"):
        lead = re.escape(own.named.partition(SLOT)[0])
        parts.append(lead + r"(?P<name>[A-Za-z_]\w*)(?::[^{}\n]*)?\}")
    elif own.named and names:
        parts.append(rf"\$(?<!\\\$)(?P<name>{'|'.join(names)})(?!{RUNS_ON.pattern})")
    if is_claudes:
        parts += [_FENCED_COMMAND, _OWN_FOLDER, PLUGIN_PATH.pattern, _LITERAL]
    return re.compile("|".join(parts) or "(?!)")


class _Parser:
    def __init__(self, text: str, own: Spelling, setting: Setting) -> None:
        self.text, self.own, self.setting = text, own, setting
        self.pattern = _pattern(own, setting.names)
        self.names = list(setting.names)
        self.awk = [found.span() for found in _AWK.finditer(text)] if "awk" in text else []
        uses = [found.start() for found in re.finditer(_ALL, text)]
        # A skill that has `$ARGUMENTS` only in code blocks, and declares none, is teaching it.
        is_used = bool(uses) and not all(map(self.code.is_fenced, uses))
        self.takes_arguments = setting.is_command or setting.is_declared or is_used
        self.takes_arguments &= not setting.is_rule
        self.positions = self._positions(bool(uses)) if self.takes_arguments else set()
        self.first = 1 if self._counts_from_one() else int(own.first or 0)

    @cached_property
    def code(self) -> Code:
        return Code(self.text)

    @cached_property
    def _closing_braces(self) -> dict[int, int]:
        """By where each opens."""
        closing, still_open = {}, []
        for brace in _BRACE.finditer(self.text):
            if brace[0] == "{":
                still_open.append(brace.start())
            elif still_open:
                closing[still_open.pop()] = brace.start()
        return closing

    def _is_in_awk(self, at: int) -> bool:
        earlier = bisect_left(self.awk, (at, at))
        return earlier > 0 and at < self.awk[earlier - 1][1]

    def _positions(self, uses_all: bool) -> set[int]:
        """Where each `$1` starts that is an argument, and no price, field or shell's parameter."""
        numbers = {}
        for found in re.finditer(_NUMBERED, self.text):
            if not self._is_in_awk(found.start()):
                numbers[found.start()] = int(found["number"])
        if self.own.first == "1":  # its own tool replaces them all
            return {start for start, number in numbers.items() if number}
        unfenced = {start: n for start, n in numbers.items() if not self.code.is_fenced(start)}
        if not (self.setting.is_declared or uses_all or 0 in unfenced.values()):
            return set()
        # Beside `$ARGUMENTS`, a number that stands only in code blocks is a script's own.
        meant = set((unfenced if uses_all else numbers).values())
        last = max(1, len(self.names) - 1)
        while last in meant and last + 1 in meant:
            last += 1
        return {start for start, number in numbers.items() if number in meant and number <= last}

    def _counts_from_one(self) -> bool:
        """As Claude Code once did: there is no `$0`, and the last hinted argument is `$N` of N."""
        numbers = {int(self.text[start + 1]) for start in self.positions}
        is_unnamed = not self.names and "$ARGUMENTS[" not in self.text
        return bool(numbers) and is_unnamed and numbers == set(range(1, self.setting.hinted + 1))

    def constructs(self, start: int, end: int, is_inner: bool = False) -> Iterator[Construct]:
        candidates = self._candidates
        for candidate in candidates[bisect_left(candidates, start) : bisect_left(candidates, end)]:
            found = self.pattern.match(self.text, candidate, end) if candidate >= start else None
            if not found or (is_inner and self._is_text_in_command(found)):
                continue
            if construct := self._construct(found):
                start = construct.end
                yield construct

    def _is_text_in_command(self, found: re.Match[str]) -> bool:
        """Commands and files do not nest. Another tool's `{{args}}` must not reach a shell."""
        if found.lastgroup == "args":
            return found[0] != self.own.arguments
        return found.lastgroup in ("inline", "fenced", "file", "braced_command", "braced_file")

    @cached_property
    def _candidates(self) -> list[int]:
        """Plain searches for how each construct starts are far quicker than the pattern."""
        starts = set()
        for sign in _STARTS:
            at = -1
            while (at := self.text.find(sign, at + 1)) >= 0:
                starts.add(at)
        return sorted(starts)

    def _construct(self, found: re.Match[str]) -> Construct | None:
        start, end = found.span()
        group = found.lastgroup or "all"
        if group in ("inline", "fenced"):
            is_sample = self._is_sample(start, end, group == "fenced")
            return None if is_sample else self._command(start, end, *found.span(group))
        if group.startswith("braced"):
            return self._braced(found, group == "braced_command")
        if group == "file":
            is_file = found[group] in self.setting.files and start not in self.code
            return Construct("file", start, end, found[group]) if is_file else None
        if group in ("folder", "own", "plugin"):
            return self._folder(found, group)
        if group == "literal" or (group == "number" and start not in self.positions):
            return self._literal(start, found[0])
        return self._argument(found, group) if self.takes_arguments else None

    def _is_sample(self, start: int, end: int, is_block: bool) -> bool:
        """Of a command in code. A block that holds nothing else is there to frame its output."""
        if is_block:  # it opens a block of its own, so the text before it decides
            return start - 1 in self.code
        line_above = self.text.rfind("\n", 0, max(start - 1, 0)) + 1
        is_alone = _OPENING_FENCE.fullmatch(self.text, line_above, start)
        return start in self.code and not (is_alone and self.text.startswith("\n```", end))

    def _argument(self, found: re.Match[str], group: str) -> Construct | None:
        start, end = found.span()
        if group == "name":
            if found[group] not in self.names:
                self.names.append(found[group])
            return Construct("named", start, end, found[group], self.names.index(found[group]))
        if group == "number":
            position = int(found[group]) - self.first
            return Construct("position", start, end, position=position)
        if group == "index":
            return Construct("position", start, end, position=int(found[group]))
        if group == "args" and not self.setting.is_command:
            return None
        return Construct("arguments", start, end)

    def _literal(self, start: int, typed: str) -> Construct | None:
        """None where it is unsure what the author meant, so that it stays as typed."""
        if typed.startswith("\\"):
            escaped = Construct("literal", start, start + len(typed), typed[2:-1])
            return escaped if self.takes_arguments else None  # else the backslash may be a shell's
        is_field = self._is_in_awk(start)
        may_be_argument = self.setting.is_command or self.setting.is_declared
        if may_be_argument and not is_field and re.compile(_NUMBERED).match(self.text, start):
            return None
        return Construct("literal", start, start + 1)

    def _folder(self, found: re.Match[str], group: str) -> Construct | None:
        start, end = found.span()
        if group == "plugin":
            path = self.setting.plugin_files.get(found[group])
            rest = f"{found['quote']}/{path}"
            return None if path is None else Construct("folder", start, end, rest)
        # In a sample of Python, `{skill_dir}` is a variable of that program.
        tops = {asset.partition("/")[0] for asset in self.setting.assets}
        if group == "own" and found[group].rstrip(".") not in tops:
            return None
        return Construct("folder", start, end)

    def _braced(self, found: re.Match[str], is_command: bool) -> Construct | None:
        last = self._closing_braces.get(found.end() - 1)
        if last is None:
            return None
        kind: Kind = "command" if is_command else "file"
        return replace(self._command(found.start(), last + 1, found.end(), last), kind=kind)

    def _command(self, start: int, end: int, first: int, last: int) -> Construct:
        inner = []
        for one in self.constructs(first, last, is_inner=True):
            inner.append(replace(one, start=one.start - first, end=one.end - first))
        return Construct("command", start, end, self.text[first:last], inner=tuple(inner))
