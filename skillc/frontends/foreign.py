"""Recognises a key of skillc's that a skill written for other tools uses in another sense."""

import re
from collections.abc import Iterable
from typing import Any

from skillc import lazy
from skillc.contracts import default_problem
from skillc.frontends.nodes import Node

# As one bare word, none of these is a skill, a step, a command or a prompt.
_NO_ITEM = lazy.pattern(r"none|n/a|true|false|yes|no|required|optional|strict|\d+", re.I)
_LISTS = ("requires", "include", "steps", "tests", "validation", "dependencies", "permissions")
_NO_TOOL = lazy.pattern(
    r"\*|all|any|linux|macos|darwin|windows|ios|android|web|mobile|desktop", re.I
)
_PROGRAM = lazy.pattern(
    r"python[\d.]*|pip3?|uvx?|node(?:js)?|np[mx]|pnpm|yarn|bun|deno|go|cargo|java|ruby|php|dotnet"
    r"|bash|zsh|git|gh|curl|wget|jq|yq|rg|ripgrep|tmux|docker|kubectl|ffmpeg|pandoc|imagemagick"
    r"|[\w.-]+-(?:cli|mcp)|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+"
)


def other_meaning(key: str, node: Node, value: Any) -> str | None:
    """Why a value that was read from a file written for other tools is not meant for skillc."""
    if key in _LISTS and isinstance(node.value, str) and _NO_ITEM.fullmatch(node.value):
        return f"`{key}` takes a list, but has {node.described}"
    if key == "targets" and value and all(map(_NO_TOOL.fullmatch, value)):
        return "it names no coding tool"
    if key == "include" and any("*" in path or path.endswith("/") for path in value):
        return "it names globs or folders, not Markdown fragments"
    if key == "tests" and any(re.fullmatch(r"[\w./-]*\w[./]\w*", test.prompt) for test in value):
        return "it names files, not prompts"
    if key == "steps" and any(re.search(r"[\s=<>(]", step.condition().names[0]) for step in value):
        return "a `when` in it is not the name of a variable or a tool"
    if key == "execution_strategy" and not value.engine and value.entry_point.isalpha():
        return "it names no script"
    if key in ("inputs", "outputs"):
        return next(filter(None, map(default_problem, value)), None)
    return None


def names_programs(absent: Iterable[str]) -> bool:
    """Whether the unknown names under `requires` look like programs, as in `[python3, httpx]`."""
    return any(map(_PROGRAM.fullmatch, absent))
