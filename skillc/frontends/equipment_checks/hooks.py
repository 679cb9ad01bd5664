"""Checks between the keys of one hook."""

from collections.abc import Iterator

from skillc import lazy
from skillc.diagnostics import Diagnostic, error, quoted
from skillc.equipment import Equipment, Hook
from skillc.ir import Origin, Skill

_ACTIONS = ("run", "deny", "skill")
_EVENTS_OF_KEY = {
    "files": ("after_edit",),
    "match": ("before_shell", "prompt"),
    "deny": ("before_shell",),
}
_EVENT_OF_PLACEHOLDER = {"{file}": "after_edit", "{command}": "before_shell"}
_PLACEHOLDER = lazy.pattern(r"(?<!\$)\{(?:file|command)\}")
# A word with its quotes, or what ends a command.
_TOKEN = lazy.pattern(r"""(?s)(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s;&|()<>'"\\])+|[;&|()\n'"]""")
_WHOLE_ARGUMENT = lazy.pattern(r"""[\w./=:-]*(["']?)\{(?:file|command)\}\1[\w./-]*""")
_LOOKS_LIKE_PLACEHOLDER = lazy.pattern(r"\{[a-z_]+\}")
_BEFORE_PROGRAM = lazy.pattern(r"\w+=.*|[!{]|if|then|elif|else|do|while|until|exec|env|sudo|time")
_RUNS_TEXT = lazy.pattern(
    r"(?:^|[\s/])(?:(?:eval|ssh|trap|let|watch)\s.*"
    r"|(?:(?:ba|da|k|z)?sh|python[\d.]*|node|perl|ruby|pwsh)\s(?:.*\s)?(?:-\w*[ce]|--eval)\s"
    r"|(?:awk|sed)\s(?:-\S+\s)*)$"
)
_PIPED_TO_SHELL = lazy.pattern(r"\|\s*(?:(?:ba|da|k|z)?sh)\s*(?:$|[;&|)\n])")

Problem = tuple[str, str, str]  # the key, the message and the advice


def check_hook(hook: Hook, origin: Origin) -> list[Diagnostic]:
    found: dict[str, Diagnostic] = {}  # an override repeats the problems of the keys that it keeps
    for tool in ("", *hook.overrides):
        version = Equipment(Skill(), hook=hook).overridden(tool).hook or hook
        problems = list(_problems(version))
        if tool:
            problems += _too_many([key for key in _ACTIONS if getattr(hook.overrides[tool], key)])
        for key, message, advice in problems:
            span = origin.span(f"overrides.{tool}.{key}" if tool else key)
            found.setdefault(message, error("bad-hook", message, span, advice))
    return list(found.values())


def _too_many(actions: list[str]) -> list[Problem]:
    if len(actions) < 2:
        return []
    return [
        (actions[1], f"a hook does one thing, but has {quoted(actions)}", "make a hook of each")
    ]


def _problems(hook: Hook) -> Iterator[Problem]:
    actions = [key for key in _ACTIONS if getattr(hook, key).strip()]
    if not actions:
        yield "name", "this hook does nothing", f"give it one of {quoted(_ACTIONS)}"
    yield from _too_many(actions)
    for key, events in _EVENTS_OF_KEY.items():
        if getattr(hook, key) and hook.event not in events:
            yield key, f"`{key}` does not fit the event `{hook.event}`", f"it fits {quoted(events)}"
    for key in ("run", "deny", "match"):
        if "\0" in getattr(hook, key):
            yield key, f"`{key}` holds a null character, which no command can be given", "remove it"
    for placeholder in _PLACEHOLDER.findall(hook.run):
        event = _EVENT_OF_PLACEHOLDER[placeholder]
        if hook.event != event:
            yield "run", f"`{hook.event}` has no `{placeholder}`", f"only `{event}` has"
    yield from _command_problems(hook.run)


def _command_problems(command: str) -> Iterator[Problem]:
    """The model chooses a placeholder's value, so it may stand only where it is plainly data."""
    advice = "pass it to a script, as in `sh check.sh {file}`"
    hides_words = any(mark in command for mark in ("<<", "`", "(("))
    is_opaque = hides_words or _PIPED_TO_SHELL.search(command)
    before: list[str] = []
    for word in _TOKEN.findall(command):
        if word in ";&|()\n":
            before = []
            continue
        if found := _PLACEHOLDER.search(word):
            is_program = all(map(_BEFORE_PROGRAM.fullmatch, before)) and "=" not in word
            if not _WHOLE_ARGUMENT.fullmatch(word):
                yield "run", f"`{found[0]}` must be an argument, not part of a longer text", advice
            elif is_program or is_opaque or _RUNS_TEXT.search(" ".join(before) + " "):
                yield "run", f"`{found[0]}` could be run as code here", advice
        elif _LOOKS_LIKE_PLACEHOLDER.fullmatch(word):
            known = f"there are {quoted(_EVENT_OF_PLACEHOLDER)}; quote it if it is plain text"
            yield "run", f"`{word}` is not a placeholder", known
        before.append(word)
