"""The keys that change how a skill runs, spelt for the tools that read one place.

They are first put as a source has them, and then as each reader does. A key that would grant more
than the source did, or that would stop the skill, is not written.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

from skillc.backends.approvals import translated_approvals, withheld_by
from skillc.backends.as_typed import text_value
from skillc.backends.registry import Registry
from skillc.backends.sites import Place
from skillc.backends.tools import Tool
from skillc.diagnostics import SkillcError
from skillc.frontends.key_styles import KeyStyle, key_styles, source_style, style_in, styles_of
from skillc.frontends.nodes import as_flat_text
from skillc.frontends.tool_names import Action, vocabulary
from skillc.frontends.yaml_tree import parse_yaml
from skillc.ir import Outline, Record, Skill, Texts
from skillc.scalars import FLAGS
from skillc.text import split_outside_brackets

ALLOWED, DISALLOWED, HINT = "allowed-tools", "disallowed-tools", "argument-hint"
MODEL, AGENT, CONTEXT, FORK = "model", "agent", "context", "fork"
_IN_THE_TEXT = ("arguments", "disable-model-invocation")  # the body and the activation have them


class KeyValue(NamedTuple):
    yaml: str  # what follows `key:`
    carries: Texts = ()  # the author's keys that it says in full


KeyValues = dict[str, KeyValue]


class ModelLimit(Record, frozen=True):
    """A command in place keeps its model from editing, the shell or the web."""

    key: str
    styles: Texts  # the names of those that can say so


def styles_at(place: Place) -> tuple[KeyStyle, ...]:
    return styles_of(place.form.name, place.readers if place.form.is_folder else None)


def author_style(skill: Outline) -> KeyStyle:
    return style_in(skill.origin.path) if skill.origin.in_place else source_style()


def acting_keys(skill: Outline) -> set[str]:
    """Those that would do something in its author's tool. A skill's folder is for any tool."""
    keys = set(author_style(skill).keys)
    return keys if skill.origin.folder is None else keys.union(source_style().keys)


class KeyTranslator:
    """For one skill, and one place after another."""

    def __init__(self, skill: Skill) -> None:
        self.skill = skill
        self.typed = dict(skill.extra)
        if skill.allowed_tools:
            self.typed[ALLOWED] = text_value(skill.allowed_tools)

    def entries_at(self, place: Place) -> KeyValues:
        """A template writes those of them that its form has room for."""
        if not self.typed:
            return {}
        entries = dict(self._as_in_a_source)
        for style in styles_at(place):
            self._fit_model(entries, style)
            if style.approves and style.approves not in entries and ALLOWED in entries:
                entries |= _approvals(entries[ALLOWED], source_style(), style)
            if style.forks:
                entries.pop(AGENT, None)
                entries |= self._agent_in(style)
        return entries

    def lost(self, place: Place, tool: Tool, written: str | None = None) -> Texts:
        """The author's keys that do nothing in a tool. `written` is a project's own rendering."""
        entries, styles = self.entries_at(place), styles_of(place.form.name, (tool.name,))
        heeded = [key for style in styles for key in style.keys]
        if not styles and place.form.is_folder:
            heeded = list(tool.loading.keys)
        if written is not None and not place.form.is_folder:
            heeded = [key for key in entries if f"\n{key}:" in written]
        carried = {key for name in heeded if name in entries for key in entries[name].carries}
        # A rule has room for no key at all, not even for one that only people read.
        wanted = self.typed if place.form.is_rule else acting_keys(self.skill)
        missing = [key for key in self.typed if key in wanted and key not in carried]
        return tuple(key for key in missing if self._asks_for_anything(key))

    def limit(self) -> ModelLimit | None:
        key = next(iter(self._withheld()), None)
        if not key or self.skill.origin.folder is not None:
            return None
        styles = []
        for name, style in key_styles().styles.items():
            keeps_agent = style is self._author and self._text(key) in style.agents
            if keeps_agent or DISALLOWED in style.keys:
                styles.append(name)
        return ModelLimit(key, tuple(styles))

    @cached_property
    def _author(self) -> KeyStyle:
        return author_style(self.skill)

    def _text(self, key: str) -> str:
        return _flat(self.typed.get(key, ""))

    def _asks_for_anything(self, key: str) -> bool:
        text, author = self._text(key), self._author
        if key in author.names_agent:
            return text not in author.default_agents
        if key in (AGENT, CONTEXT):
            return self._text(CONTEXT) == FORK
        if key == author.forks:
            return bool(FLAGS.get(text.lower()))
        if key == author.limits:
            return "*" not in _items(self.typed[key])
        is_default = text in ("", *key_styles().defaults.get(key, ()))
        return not is_default and key not in _IN_THE_TEXT

    @cached_property
    def _as_in_a_source(self) -> KeyValues:
        entries = {key: KeyValue(yaml, (key,)) for key, yaml in self.typed.items()}
        author, source = self._author, source_style()
        if author is source:
            return entries
        if author.approves in entries and ALLOWED not in entries:
            entries |= _approvals(entries[author.approves], author, source)
        if self.skill.origin.folder is not None:  # a tool may prefer the copy, so all stays
            return entries
        # What its own tool ignores must not act in another, unless it only informs or denies.
        for key in {*author.keys, *source.keys} - {HINT, DISALLOWED}:
            entries.pop(key, None)
        if MODEL in author.keys and (model := source.model_for(self._text(MODEL))):
            entries[MODEL] = KeyValue(text_value(model), (MODEL,))
        withheld = [action for actions in self._withheld().values() for action in actions]
        return entries | self._denial(withheld) | self._agent_as_in_a_source()

    def _withheld(self) -> dict[str, list[Action]]:
        """By key. A list of the only tools approves none of them. It denies the others."""
        author, withheld = self._author, dict[str, list[Action]]()
        if author.limits in self.typed:
            only = _items(self.typed[author.limits])
            withheld[author.limits] = withheld_by(only, vocabulary(author.vocabulary))
        for key in author.names_agent:
            withheld[key] = list(author.agents_without.get(self._text(key).lower(), ()))
        return {key: actions for key, actions in withheld.items() if actions}

    def _denial(self, actions: list[Action]) -> KeyValues:
        """It stands for no key in full, since the tools that it does not name stay."""
        names = vocabulary(source_style().vocabulary).names_within(actions)
        if not names:
            return {}
        names = list(dict.fromkeys([*names, *_items(self.typed.get(DISALLOWED, ""))]))
        carries = (DISALLOWED,) if DISALLOWED in self.typed else ()
        return {DISALLOWED: KeyValue(text_value(" ".join(names)), carries)}

    def _agent_as_in_a_source(self) -> KeyValues:
        author, agent, entries = self._author, self._text(AGENT), KeyValues()
        if not author.forks:
            return entries
        if FLAGS.get(self._text(author.forks).lower(), agent in author.subagents):
            entries[CONTEXT] = KeyValue(text_value(FORK), (author.forks,))
            if agent in author.agents:
                entries[AGENT] = KeyValue(text_value(author.agents[agent]), (AGENT,))
        return entries

    def _agent_in(self, style: KeyStyle) -> KeyValues:
        """Only a built-in agent is sure to be there, unless a source is written for this tool."""
        typed = {key: KeyValue(self.typed[key], (key,)) for key in self.typed.keys() & style.keys}
        typed.pop(MODEL, None)
        if style.forks in typed and not self.skill.origin.in_place:
            return typed
        if self._is_written_for(style, AGENT):
            return self._fork_in(style) | typed
        if style is self._author:
            if self._text(AGENT) not in style.agents:
                typed.pop(AGENT, None)
            return typed
        return self._fork_in(style)

    def _is_written_for(self, style: KeyStyle, key: str) -> bool:
        """Whether its value comes from `overrides`, and so is in that tool's own words."""
        for name, override in self.skill.overrides.items():
            if key in self.typed and override.frontmatter().get(key) == self.typed[key]:
                tool = Registry({}).find(name)  # `name` may be an alias
                if tool and tool.name in style.tools:
                    return True
        return False

    def _fork_in(self, style: KeyStyle) -> KeyValues:
        source = self._as_in_a_source
        if CONTEXT not in source or _flat(source[CONTEXT].yaml) != FORK:
            return {}
        entries = {style.forks: KeyValue(" true", source[CONTEXT].carries)}
        for own, name in style.agents.items():
            if AGENT in source and _flat(source[AGENT].yaml) == name:
                entries[AGENT] = KeyValue(text_value(own), source[AGENT].carries)
        return entries

    def _fit_model(self, entries: KeyValues, style: KeyStyle) -> None:
        if MODEL not in entries or not style.models or self._is_written_for(style, MODEL):
            return
        if style is self._author and (self.skill.origin.folder or style is source_style()):
            return  # its author knows which models that tool has
        name = _flat(entries[MODEL].yaml)
        if name in key_styles().defaults[MODEL] and not style.forks:
            return
        if not (own := style.model_for(name)):
            del entries[MODEL]
        elif own != name:
            entries[MODEL] = entries[MODEL]._replace(yaml=text_value(own))


def _approvals(entry: KeyValue, source: KeyStyle, target: KeyStyle) -> KeyValues:
    vocabularies = vocabulary(source.vocabulary), vocabulary(target.vocabulary)
    rules, is_whole = translated_approvals(_items(entry.yaml), *vocabularies)
    if not rules:
        return {}
    yaml = "".join(f"\n  -{text_value(rule)}" for rule in rules)
    if target.approves == ALLOWED:  # the specification has it as one string
        yaml = text_value(" ".join(rules))
    return {target.approves: KeyValue(yaml, entry.carries if is_whole else ())}


def _items(yaml: str) -> list[str]:
    return split_outside_brackets(_flat(yaml), r",\s")


@lru_cache(maxsize=1024)
def _flat(yaml: str) -> str:
    try:
        entries = parse_yaml(f"key:{yaml}\n", "").value
    except SkillcError:
        return yaml.strip()
    assert isinstance(entries, dict)
    return "" if entries["key"].is_null else as_flat_text(entries["key"]).strip()
