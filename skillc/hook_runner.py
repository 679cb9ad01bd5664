"""Runs a project's hooks for a coding tool, and answers in that tool's way.

skillc copies this file into a project, beside `tools.json`, which has each tool's payloads and
replies. It needs only Python 3.8, and imports little, since it starts before every shell command.

The arguments are the tool, the event, and `key=value` words, where `hook=NAME` opens each hook.
So all that a hook runs stands in the tool's own settings, which its user is asked to trust.
"""

from __future__ import annotations

import json
import os
import re
import signal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]
    Keys = dict[str, list[str]]

GUARD = "before_shell"
OPENING = "skillc hook "  # of every message
BLOCKED = 3  # the exit status for a tool that takes no reply; any other means a crash
PLACEHOLDER = r"""(["']?)(?<!\$)\{(?:file|command)\}\1"""
_PATCHED = r"(?m)^\*\*\* (?:Add File|Update File|Move to): (.+?)\s*$"
_GLOB_PART = r"(?<![^/])\*\*/|\*+|\[[!^]?\]?[^]]*\]|\\?."
_MOST_OUTPUT = 4000


def parse(words: list[str]) -> list[Keys]:
    hooks: list[Keys] = []
    for word in words:
        key, _, value = word.partition("=")
        if key == "hook":
            hooks.append({})
        value = re.sub("%(0A|2[345])", lambda found: chr(int(found[1], 16)), value)
        hooks[-1].setdefault(key, []).append(value)
    return hooks


def _one(hook: Keys, key: str) -> str:
    return hook.get(key, [""])[0]


def _values(data: Any, keys: list[str]) -> list[Any]:
    """A list stands for each of its items. Some tools send an object as JSON text."""
    if isinstance(data, list):
        return [value for item in data for value in _values(item, keys)]
    if not keys:
        return [data]
    if isinstance(data, str) and data.startswith("{"):
        data = json.loads(data)
    if isinstance(data, dict) and keys[0] in data:
        return _values(data[keys[0]], keys[1:])
    return []


def _texts(payload: Json, places: list[str]) -> list[str]:
    found = [value for place in places for value in _values(payload, place.split("."))]
    return list(dict.fromkeys(value for value in found if isinstance(value, str)))


def _commands(payload: Json, places: list[str]) -> list[str]:
    """Each is a line, or a program with a list of arguments."""
    commands = []
    for place in places:
        for value in _values(payload, place.split(".")):
            if isinstance(value, str):
                commands.append(value)
            elif isinstance(value, dict) and "command" in value:
                commands.append(" ".join([value["command"], *value.get("args", ())]))
    if not commands:
        raise ValueError("the tool sent no command")
    return list(dict.fromkeys(commands))


def _shows(sign: str, payload: Json) -> bool:
    if sign.startswith("!"):
        return not _shows(sign[1:], payload)
    return sign[1:] in os.environ if sign.startswith("$") else sign in payload


def _host(tool: str, dialects: Json, payload: Json) -> str:
    """Several tools run the hooks in another's file."""
    for guest in dialects[tool]["guests"]:
        for signs in dialects[guest]["signs"]:
            if all(_shows(sign, payload) for sign in signs.split()):
                return str(guest)
    return tool


def _glob_part(found: re.Match[str]) -> str:
    part = found[0]
    if part == "**/":
        return "(?:.*/)?"
    if part[0] == "*":
        return "[^/]*"
    if part[0] == "[" and len(part) > 2:
        return "[" + re.sub("^!", "^", part[1:]).replace("[", r"\[")
    return "[^/]" if part == "?" else re.escape(part[-1])


def is_selected(path: str, globs: list[str]) -> bool:
    """As in a `.gitignore`: the last glob that matches the file, or a folder above it, decides."""
    selected = all(glob.startswith("!") for glob in globs)
    for glob in globs:
        is_exclusion = glob.startswith("!")
        rest = glob[1:] if is_exclusion else glob
        above = "" if "/" in rest.rstrip("/") else "(?:.*/)?"
        below = "/.*" if rest.endswith("/") else "(?:/.*)?"
        pattern = above + re.sub(_GLOB_PART, _glob_part, rest.strip("/")) + below
        if re.fullmatch(pattern, path, re.DOTALL):
            selected = not is_exclusion
    return selected


def _root(hook: Keys, start: str) -> str:
    """A user's own hook belongs to no project, and runs in the repository of the session."""
    if "user" not in hook:
        return os.path.realpath(_one(hook, "folder") or ".")
    folder = start = os.path.realpath(start)
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return start
        folder = os.path.dirname(folder)
    return folder


def _edited(payload: Json, dialect: Json, start: str, root: str) -> list[str]:
    """The files that are in the project, and still there."""
    named = _texts(payload, dialect["files"])
    for patch in _texts(payload, dialect["patch"]):
        named += re.findall(_PATCHED, patch)
    found = []
    for name in named:
        path = os.path.realpath(os.path.join(start, name))
        if path.startswith(os.path.join(root, "")) and os.path.isfile(path):
            found.append(os.path.relpath(path, root).replace(os.sep, "/"))
    return list(dict.fromkeys(found))


def as_argument(path: str) -> str:
    """To many programs, these characters open an option, or a file of options."""
    return f"./{path}" if path.startswith(("-", "+", "@")) else path


def _execute(command: list[str], root: str, value: str = "") -> tuple[int, str]:
    import subprocess

    process = subprocess.Popen(
        command,
        cwd=root,
        env={**os.environ, "SKILLC_HOOK_VALUE": value},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    try:
        output = process.communicate()[0].decode(errors="replace").strip()
    except TimeoutError:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    if len(output) > _MOST_OUTPUT:
        output = f"{output[: _MOST_OUTPUT // 2]}\n[...]\n{output[-_MOST_OUTPUT // 2 :]}"
    return process.returncode, output


def _start_skill(hook: Keys, files: list[str], root: str) -> tuple[int, str]:
    command = ["skillc", "run", "--hook", _one(hook, "hook")]
    for path in files:
        command += ["--file", as_argument(path)]
    try:
        return _execute([*command, _one(hook, "skill")], root)
    except FileNotFoundError:
        return 127, f"It starts the skill {_one(hook, 'skill')}, and skillc is not installed."


def _is_due(event: str, payload: Json, dialect: Json) -> bool:
    names = _texts(payload, dialect["tool"])
    pattern = dialect["tools"].get(event)
    if pattern and names and not re.fullmatch(pattern, names[0]):
        return False
    if event in ("prompt", "stop") and any(payload.get(key) for key in dialect["repeats"]):
        return False
    # Some tools fire `prompt` again after each tool call, or with a stop hook's message.
    prompt = payload.get("prompt") or ""
    return event != "prompt" or (bool(prompt) and not prompt.startswith(OPENING))


def _fire(hook: Keys, event: str, payload: Json, dialect: Json) -> list[str]:
    """What the model is to be told."""
    start = payload.get("cwd") or os.getcwd()
    root = _root(hook, start)
    values = [""]  # what the hook fires for: each is a command, a file, or just the event
    files = []
    if event == GUARD:
        commands = _commands(payload, dialect["command"])
        values = [one for one in commands if re.search(_one(hook, "match"), one)]
    elif event == "after_edit":
        edited = _edited(payload, dialect, start, root)
        files = [path for path in edited if is_selected(path, hook.get("files", []))]
        values = [as_argument(path) for path in files]
    elif event == "prompt" and not re.search(_one(hook, "match"), payload["prompt"]):
        values = []
    if not values:
        return []
    if "deny" in hook:
        return [f"blocked this: {_one(hook, 'deny')}"]
    if "skill" in hook:
        results = [_start_skill(hook, files, root)]
    else:
        # The shell gets the value in a variable, so it never reads it as code.
        script, places = re.subn(PLACEHOLDER, '"$SKILLC_HOOK_VALUE"', _one(hook, "run"))
        results = [
            _execute(["sh", "-c", script], root, one) for one in (values if places else [""])
        ]
    messages = []
    for status, output in results:
        if status:
            verb = "blocked this" if event == GUARD else "failed"
            messages.append(f"{verb} (exit status {status}):\n{output}")
        elif output and event in ("session_start", "prompt"):
            messages.append(f"says:\n{output}")
    return messages


def _time_out(*_: object) -> None:
    raise TimeoutError("it ran out of time")


def _messages(hook: Keys, event: str, payload: Json, dialect: Json) -> list[str]:
    """A tool lets the call through when a hook crashes or is late, so here neither may happen."""
    has_alarm = hasattr(signal, "setitimer")
    try:
        if has_alarm:
            signal.signal(signal.SIGALRM, _time_out)
            signal.setitimer(signal.ITIMER_REAL, float(_one(hook, "timeout")))
        messages = _fire(hook, event, payload, dialect)
    except Exception as problem:
        outcome = ", so the call is blocked" if event == GUARD else ""
        messages = [f"could not finish{outcome}: {problem}"]
    if has_alarm:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return [f"{OPENING}{_one(hook, 'hook')} {message}" for message in messages]


def _answer(reply: str, text: str) -> int:
    if reply in ("", "status"):
        sys.stderr.buffer.write(text.encode(errors="replace") + b"\n")
        return BLOCKED if reply else 0
    answer = text if reply == "plain" else reply.replace("$text", json.dumps(text))
    sys.stdout.buffer.write(answer.encode(errors="replace") + b"\n")
    return 0


def main(tool: str, event: str, *words: str) -> int:
    with open(os.path.join(os.path.dirname(__file__), "tools.json"), "rb") as file:
        dialects = json.load(file)
    payload = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
    host = _host(tool, dialects, payload)
    if not _is_due(event, payload, dialects[host]):
        return 0
    messages = []
    for hook in parse(list(words)):
        if host not in _one(hook, "not-in").split(","):
            messages += _messages(hook, event, payload, dialects[host])
    if not messages:
        return 0
    return _answer(dialects[host]["replies"].get(event, ""), "\n\n".join(messages))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
