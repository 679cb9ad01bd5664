"""Where each tool looks for hooks, and the hooks that it finds there.

A person's hook reads one tool's payload, so none is portable. skillc's own have the fact `by`.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from skillc import paths
from skillc.backends.equipment.hook_lines import calls_in
from skillc.backends.equipment.hook_styles import hook_styles
from skillc.backends.equipment.native import NativeHome, NativeItem
from skillc.backends.equipment.secrecy import without_secrets
from skillc.backends.tools import Tool
from skillc.edit import Document
from skillc.ir import Texts
from skillc.text import digest

_OBSTACLE = "it reads one tool's payload"
_ACTIONS = ("command", "bash", "powershell", "exec", "url", "prompt")
_LINE_IN_CODE = re.compile(r'^set -- .*|"set -- .*"', re.MULTILINE)


def homes(tool: Tool, for_user: bool = False) -> list[NativeHome]:
    style = hook_styles().get(tool.name)
    if not style:
        return []
    found = []
    if written := style.user_file if for_user else style.file:
        if style.endings and style.shape != "scripts":
            written = paths.parent(written)
        found.append(NativeHome(written, style.endings, is_written=True))
    return found + [NativeHome(path) for path in (style.user_also if for_user else style.also)]


def read(tool: Tool, path: str, text: str) -> list[NativeItem]:
    style = hook_styles().get(tool.name)
    if not style:
        return []
    if style.shape in ("plugin", "scripts"):
        return _in_code(tool, path, text)
    data = Document(text, path, "json").get(())
    if not isinstance(data, dict):
        return []
    top: Texts = ("hooks",)
    if not style.under and paths.base(path) == paths.base(style.file):
        top = ()
    found: list[NativeItem] = []
    for keys, event, matcher, action in _handlers(data.get("hooks") if top else data, top):
        runs = next((str(action[key]) for key in _ACTIONS if action.get(key)), "")
        if calls := calls_in(runs):
            found += _own(tool, calls, path, keys)
            continue
        facts = {"event": event, "matcher": matcher, "runs": without_secrets(runs)}
        facts = {key: value for key, value in facts.items() if value}
        # Hooks add up, so no two may have one name, here or in another file.
        name = f"{event}-{_digest(f'{path} {matcher} {runs}')[:6]}"
        found.append(NativeItem("hook", name, path, facts, keys, obstacle=_OBSTACLE))
    return found


def _digest(text: str) -> str:
    return digest(text.encode(errors="replace"))


def _mappings(items: Any) -> list[dict[str, Any]]:
    return [one for one in items if isinstance(one, dict)] if isinstance(items, list) else []


def _handlers(events: Any, top: Texts) -> Iterator[tuple[Texts, str, str, dict[str, Any]]]:
    """Each one's list, event, matcher and action, in any of the shapes."""
    for entry in _mappings(events):
        for action in _mappings([entry.get("action")]):
            yield top, str(entry.get("trigger", "")), str(entry.get("matcher") or ""), action
    for event, entries in events.items() if isinstance(events, dict) else ():
        for entry in _mappings(entries):
            for action in _mappings(entry.get("hooks", [entry])):
                yield (*top, event), event, str(entry.get("matcher") or ""), action


def _in_code(tool: Tool, path: str, text: str) -> list[NativeItem]:
    found: list[NativeItem] = []
    for line in _LINE_IN_CODE.findall(text):
        try:
            found += _own(tool, calls_in(json.loads(line) if line[0] == '"' else line), path, ())
        except ValueError:
            continue  # a person's code, which only looks alike
    facts = {"runs": f"its own code ({_digest(text)[:6]})"}
    return found or [NativeItem("hook", paths.base(path), path, facts, obstacle=_OBSTACLE)]


def _own(tool: Tool, calls: list[dict[str, list[str]]], path: str, keys: Texts) -> list[NativeItem]:
    """Without those that this tool passes over in another's file."""
    found = []
    for call in calls:
        if tool.name in ",".join(call.get("not-in", ())).split(","):
            continue
        facts = {"by": "skillc"}
        for key in ("event", "files", "match", "run", "deny", "skill"):
            if key in call:
                facts[key] = without_secrets(", ".join(call[key]))
        item = NativeItem("hook", call["hook"][0], path, facts, keys, obstacle=_OBSTACLE)
        does = [call.get(key) for key in ("run", "deny", "match")]  # which the facts may hide
        found.append(replace(item, digest=_digest(repr(does))))
    return found
