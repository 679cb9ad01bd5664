"""What a library's item runs, in the words that the lock keeps as a project's consent to it.

The words are compared in every later release, so they are the keys as the library has them.
"""

from collections.abc import Iterator

from msgspec import json, to_builtins

from skillc.equipment import Agent, Equipment
from skillc.ir import EQUIPMENT_KINDS, Skill, Texts
from skillc.lockfile import Pin
from skillc.names import slug
from skillc.resolve.closure import with_requirements
from skillc.shipping import RUNNING_KEYS

NEEDS_CONSENT = "needs-consent"
_HARMLESS = ("name", "description", "tags", "silence", "requires")
_HOOK_KEYS = ("hooks", "<<")  # in a skill's frontmatter. `<<` may merge the other in.
_NOTHING = ("{}", "[]", "null")


def is_item_key(word: str) -> bool:
    """Whether it is about subagents, servers or hooks, as `mcp:tracker` is."""
    return word.partition(":")[0] in EQUIPMENT_KINDS and ":" in word


def as_key(word: str) -> str:
    return word if is_item_key(word) else slug(word)


def named_in(words: Texts) -> set[str]:
    """The keys that are spelt out. A glob or a tag names nothing."""
    named = set()
    for word in words:
        if not any(sign in word for sign in "*?[") and (is_item_key(word) or ":" not in word):
            named.add(as_key(word))
    return named


def runs_code(item: Equipment) -> bool:
    return item.common.kind != "agent" or bool(commands_of(item))


def commands_of(item: Equipment) -> Texts:
    return tuple(f"{key}: {_as_json(value)}" for key, value in _deciding_keys(item))


def hooks_of(skill: Skill) -> Texts:
    """The lines of the hooks in its frontmatter, which some tools run while it is in use."""
    lines = []
    for start, extra in _frontmatters(skill):
        for key in _HOOK_KEYS:
            if key in extra and extra[key].strip() not in _NOTHING:
                lines += f"{start}{key}:{extra[key]}".split("\n")
    return tuple(lines)


def _frontmatters(record: Skill | Agent) -> Iterator[tuple[str, dict[str, str]]]:
    """Its own keys and those of each override, after what their key paths start with."""
    yield "", record.extra
    for tool, override in record.overrides.items():
        yield f"overrides.{tool}.", override.extra


def _as_json(value: object) -> str:
    return json.format(json.encode(value), indent=0).decode()


def _deciding_keys(item: Equipment) -> Iterator[tuple[str, object]]:
    if item.agent:
        for start, extra in _frontmatters(item.agent):
            yield from ((start + key, extra[key]) for key in RUNNING_KEYS if key in extra)
    elif record := item.server or item.hook:
        values = {"event": item.hook.event} if item.hook else {}
        values |= to_builtins(record)
        yield from ((key, values[key]) for key in sorted(values) if key not in _HARMLESS)
    elif "hooks" in item.common.extra:
        for event, groups in json.decode(item.common.extra["hooks"]).items():
            yield from ((event, group) for group in groups)


def starts_a_skill(item: Equipment) -> bool:
    """Whether it is a hook that does so, in any tool."""
    versions = (item.hook, *item.hook.overrides.values()) if item.hook else ()
    return any(one.skill for one in versions)


def started_skills(item: Equipment, pin: Pin) -> Texts:
    """A hook may start a skill of its library, and so whatever that skill's files say."""
    if not starts_a_skill(item):
        return ()
    started = with_requirements([item.key], pin.needs) & pin.skills.keys()
    names = sorted(name for name in started if ":" not in name)
    return tuple(f"skill {name}: {pin.skills[name].digest}" for name in names)


def changes_between(old: Texts, new: Texts) -> list[str]:
    """As the lines of a diff."""
    lines = [f"- {line}" for line in old if line not in new]
    return lines + [f"{' ' if line in old else '+'} {line}" for line in new]
