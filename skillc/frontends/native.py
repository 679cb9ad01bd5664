"""A tool's own rule, command or prompt, as a skill that is loaded at the same moments."""

from collections.abc import Iterable
from typing import NamedTuple, NoReturn, cast

from msgspec.structs import replace

from skillc.diagnostics import SkillcError, Span, error, quoted, suggest
from skillc.frontends.activation_keys import MANUAL_KEY
from skillc.frontends.constructs import Setting
from skillc.frontends.key_styles import style_in
from skillc.frontends.native_dialects import Dialect, Mode, imports
from skillc.frontends.native_header import read_parts
from skillc.frontends.native_text import as_source_text, with_plain_links
from skillc.frontends.nodes import Node, as_flat_text
from skillc.frontends.skills import NOT_CARRIED as NOT_CARRIED
from skillc.frontends.skills import SkillBuilder
from skillc.frontends.spellings import spelling
from skillc.glob_meaning import from_root_matcher
from skillc.glob_typing import mended
from skillc.ir import METADATA_KEYS, Activation, Origin, Skill
from skillc.scalars import FLAGS
from skillc.text import split_outside_brackets

IGNORED = "ignored-by-tool"
# These mean in a tool's file what they mean in a source. Any other key goes under `extra`.
SHARED_KEYS = (
    *("description", "license", "compatibility", "metadata", "allowed-tools", MANUAL_KEY),
    *METADATA_KEYS,
)


class NativeRule(NamedTuple):
    """A rule or command, as its tool understands it."""

    activation: Activation
    globs: list[Node]  # as a source would say them
    description: str
    entries: dict[str, Node]  # but for the keys that decide the activation
    body: str


def parse_rule(text: str, path: str, dialect: Dialect) -> NativeRule:
    entries, body = read_parts(text, path, dialect.syntax, dialect.globs)
    entries = _flattened(entries, dialect)
    lists = [entries.pop(key) for key in dialect.globs if key in entries]
    globs = [item for node in lists for item in node.items]
    description = as_flat_text(entries["description"]).strip() if "description" in entries else ""
    mode = _mode(entries, dialect, path, has_empty_list=bool(lists) and not globs)
    activation = _activation(mode, [str(glob.value) for glob in globs], bool(description), dialect)
    if globs and dialect.globs_at_root:
        globs = _as_in_a_source(globs)
    return NativeRule(activation, globs, description, entries, body)


def _as_in_a_source(globs: list[Node]) -> list[Node]:
    typed = []
    for node in globs:
        try:
            typed.append(mended(str(node.value)))
        except ValueError:  # reported when the rule becomes a skill
            return globs
    return [Node(glob, globs[0].span) for glob in from_root_matcher(tuple(typed))]


def read_rule(text: str, path: str, dialect: Dialect, name: str = "rule") -> Skill:
    """Raises if a skill cannot express all of the file. The description may be empty."""
    rule = parse_rule(text, path, dialect)
    _check_keys(rule, [*dialect.refuses, *dialect.modes])
    check_carried(rule, path, dialect)
    return as_skill(rule, path, dialect, name)


def as_skill(rule: NativeRule, path: str, dialect: Dialect, name: str) -> Skill:
    activation, globs = rule.activation, rule.globs
    entries, is_described = dict(rule.entries), bool(rule.description)
    own = {key: entries.pop(key) for key in SHARED_KEYS if key in entries}
    top = Span(path, 1)
    is_declared = "argument-hint" in entries or "arguments" in entries
    setting = Setting(activation == "manual", activation in ("always", "files"), is_declared)
    body, names = as_source_text(rule.body, spelling(dialect.spelling), setting)
    body = with_plain_links(body, path, dialect.link_scheme)
    if names:
        entries["arguments"] = Node([Node(one, top) for one in names], top)
    own |= {"activation": Node(activation, top), "globs": Node(globs, top)}
    if activation == "auto":  # the tool ignores the globs of such a rule
        del own["globs"]
    if not is_described:  # a skill without one is an error
        own["description"] = Node(name, top)
    if dialect.targets in entries:
        own["targets"] = _targets(entries.pop(dialect.targets))
    label = entries.pop("name", None)
    builder = SkillBuilder(Origin(path), name)
    builder.add(own | {"instructions": Node(body, top), "extra": Node(entries, top)}, "lenient")
    skill, found = builder.finish()
    if errors := [one for one in found if one.severity == "error"]:
        raise SkillcError(*errors)
    return _labelled(skill if is_described else replace(skill, description=""), label)


def _refuse(reason: str, span: Span | None, advice: str, code: str = NOT_CARRIED) -> NoReturn:
    raise SkillcError(error(code, reason, span, advice))


def _flattened(entries: dict[str, Node], dialect: Dialect) -> dict[str, Node]:
    """Lifts the keys of each section to the top level, except those that would clash there."""
    flat = {name: node for name, node in entries.items() if not node.is_null}
    for name in dialect.sections:
        section = flat.get(name)
        if section and isinstance(section.value, dict):
            del flat[name]
            clashing = {}
            for key, node in section.value.items():
                if node.value and as_flat_text(flat.setdefault(key, node)) != as_flat_text(node):
                    clashing[key] = node
            if clashing:
                flat[name] = Node(clashing, section.span)
    return flat


def check_carried(rule: NativeRule, path: str, dialect: Dialect) -> None:
    """For a file that stays where it is. A build translates or reports the keys of its style."""
    style = style_in(path)
    _check_keys(rule, [key for key in dialect.refuses if key not in style.keys])
    for key in style.names_agent:  # nobody knows the limits of a custom one
        if key in rule.entries and not style.has_agent(as_flat_text(rule.entries[key])):
            _check_keys(rule, [key])
    if not rule.body and "description" not in rule.entries:
        _refuse("it has no text", Span(path), "write some, or remove the file")


def _check_keys(rule: NativeRule, refused: Iterable[str]) -> None:
    for key in refused:
        if key in rule.entries and rule.entries[key].value:
            advice = "if it can do without that, remove the key and import it again"
            _refuse(f"no source can hold what `{key}` does", rule.entries[key].key, advice)


def _mode(entries: dict[str, Node], dialect: Dialect, path: str, has_empty_list: bool) -> Mode:
    said = []
    if has_empty_list:
        said.append((dialect.empty_globs, "its list of globs is empty", Span(path)))
    for key, meanings in dialect.modes.items():
        if node := entries.pop(key, None):
            value = as_flat_text(node).lower()
            value = str(FLAGS[value]).lower() if value in FLAGS else value
            if value not in meanings and key in style_in(path).names_agent:
                entries[key] = node
                continue
            if value not in meanings:
                advice = suggest(value, meanings, f"skillc knows {quoted(meanings)}")
                _refuse(f"{node.described} is no known value of `{key}`", node.key, advice)
            said.append((meanings[value], f"of `{key}`", node.key or node.span))
    said.append((dialect.otherwise, f"it has no {quoted(dialect.modes)}", Span(path)))
    mode, cause, span = next(one for one in said if one[0] != "unsaid")
    if mode == "ignored":
        _refuse(f"its tool never loads it, since {cause}", span, "mend or remove it", IGNORED)
    if mode == "personal":
        _refuse(f"it is one person's, because {cause}", span, "sources are shared with everyone")
    return mode


def _activation(mode: Mode, globs: list[str], is_described: bool, dialect: Dialect) -> Activation:
    without_globs: dict[Mode, Activation] = {
        "chosen": "auto" if is_described else "manual",
        "scoped": "always",
        "offered": "auto",
    }
    if mode not in without_globs:
        return cast(Activation, mode)
    if not globs:
        return without_globs[mode]
    is_narrowed = any(glob.startswith("!") for glob in globs)
    return "files" if is_narrowed or set(globs).isdisjoint(dialect.everything) else "always"


def _targets(node: Node) -> Node:
    names = split_outside_brackets(as_flat_text(node))
    ours = dict.fromkeys(imports().tool_names.get(name, name) for name in names)
    return Node([Node(name, node.span) for name in ours if "*" not in names], node.span)


def _labelled(skill: Skill, label: Node | None) -> Skill:
    """The file names the skill. A `name` inside it is only what a tool's menu shows."""
    text = as_flat_text(label) if label else ""
    if text in ("", skill.name):
        return skill
    return replace(skill, metadata={"display-name": text} | skill.metadata)
