"""The keys of a source, in whichever form, to a `Skill`."""

from functools import lru_cache
from typing import Any, Literal

from msgspec.structs import replace

from skillc import paths
from skillc.config import Combination, Workflow
from skillc.declare import spellings
from skillc.diagnostics import Diagnostic, Span, error, has_errors, nearest, note, warning
from skillc.frontends import activation_keys, consistency
from skillc.frontends.activation_keys import MANUAL_KEY
from skillc.frontends.foreign import other_meaning
from skillc.frontends.nodes import Node
from skillc.frontends.reader import Reader, passed_on, unknown_key
from skillc.frontends.spans import marks_below
from skillc.frontends.yaml_tree import repeated_key
from skillc.ir import Origin, Skill, SomeOutline
from skillc.names import NAME_LIMIT, is_in_other_script, is_reserved_on_windows, slug
from skillc.scalars import FLAGS
from skillc.text import one_line, trim

NOT_CARRIED = "not-carried"  # the code for what only a file's own tool can do
# An unknown key is an error (strict), an error if it looks like a typo (companion), or passed on.
Strictness = Literal["strict", "companion", "lenient"]
_SPECIFICATION_KEYS = ("name", "description", "instructions")
_NEAR_MISS = 0.86
_UNDER_EXTRA = "if that is right, move it under `extra`"


class SkillBuilder:
    """Gathers one skill's keys from one or more files. The first to give a key wins."""

    def __init__(self, origin: Origin, default_name: str) -> None:
        self.origin = origin
        self.default_name = default_name
        self.reader = Reader()
        self.report = self.reader.diagnostics.append
        self.values: dict[str, Any] = {}
        self.extra: dict[str, Node] = {}

    def add(self, entries: dict[str, Node], strictness: Strictness) -> None:
        keys = spellings(Skill)
        given: dict[str, Node] = {}
        # A `skill.yaml` with keys that are not ours was written for something else too.
        has_unknown = strictness == "companion" and not entries.keys() <= keys.keys()
        may_be_foreign = strictness == "lenient" or has_unknown
        for name, node in entries.items():
            if strictness == "lenient" and name not in keys:
                name = self._respelled(name, node, entries)
            key = keys.get(name)
            if self.reader.gave_up():
                break
            if key is None:
                self._add_unknown(name, node, strictness)
            elif name == "triggers" and "model" in _devin_roles(node):
                self.extra.setdefault("triggers", node)
            elif name == "triggers" and _devin_roles(node):
                self.extra[MANUAL_KEY] = Node("true", node.span, plain=True)
            elif key.name == "extra" and isinstance(node.value, dict):
                self.extra = node.value | self.extra
            elif key.name in given and may_be_foreign:
                self._pass_on(name, node, f"`{key.name}` is already given", node.key, "keep one")
            elif key.name in given:
                self.report(repeated_key(key.name, node, given[key.name]))
            elif not node.is_null and key.attribute not in self.values:
                given[key.name] = node
                self._add_known(name, node, may_be_foreign)

    def _respelled(self, name: str, node: Node, entries: dict[str, Node]) -> str:
        key = activation_keys.canonical(name)
        if not key or key in entries:
            return name
        message, advice = f"`{name}` is read as `{key}`", "tools know only that spelling"
        self.report(replace(warning("activation-key", message, node.key, advice), cause="spelling"))
        return key

    def _add_known(self, name: str, node: Node, may_be_foreign: bool) -> None:
        key, found = spellings(Skill)[name], self.reader.diagnostics
        before = len(found)
        self.reader.field(key, node, self.values, key.name)
        if not may_be_foreign or name in _SPECIFICATION_KEYS:
            return
        if len(found) > before and has_errors(found[before:]):
            if key.name == "globs" and _holds_only_text(node):  # mistyped, and no other tool's
                return
            first = found[before]
            reason, span, advice = first.message, first.span, first.help
        elif meaning := other_meaning(key.name, node, self.values[key.attribute]):
            reason, span, advice = meaning, node.span, _UNDER_EXTRA
        else:
            return
        del found[before:]
        self.values.pop(key.attribute, None)
        self._pass_on(name, node, reason, span, advice)

    def _pass_on(self, name: str, node: Node, reason: str, span: Span | None, advice: str) -> None:
        message = f"`{name}` is passed on as another tool's key: {reason}"
        self._report_foreign(message, span, advice)
        self.extra.setdefault(name, node)

    def _add_unknown(self, name: str, node: Node, strictness: Strictness) -> None:
        meant = None if strictness == "strict" else _near_miss(name)
        if name != MANUAL_KEY and (strictness == "strict" or (meant and strictness == "companion")):
            self.report(unknown_key(name, node, Skill))
            return
        if instead := activation_keys.suggestion(name):
            message = f"`{name}` is no key of a skill, so it does not change when this is loaded"
            advice = f"did you mean {instead}?"
            self.report(warning("activation-key", message, node.key, advice))
        elif meant:
            message = f"`{name}` is passed on as another tool's key"
            advice = f"did you mean `{meant}`?"
            self._report_foreign(message, node.key, advice)
        self.extra.setdefault(name, node)

    def _report_foreign(self, message: str, span: Span | None, advice: str) -> None:
        """A tool's own file was not written for skillc, so there such a key is no mistake."""
        report = note if self.origin.in_place else warning
        self.report(report("foreign-key", message, span, advice))

    def finish(self, **own: Any) -> tuple[Skill, list[Diagnostic]]:
        values, reader = self.values, self.reader
        self._infer_activation()
        if self.extra:
            values["extra"] = {name: passed_on(name, node) for name, node in self.extra.items()}
            reader.marks |= {f"extra.{name}": n.key or n.span for name, n in self.extra.items()}
        values["description"] = one_line(values.get("description", ""))
        values["instructions"] = trim(values.get("instructions", ""))
        origin = replace(self.origin, marks=reader.marks)
        values["name"], spelling = self._written_name(origin)
        skill = Skill(**values, **own, spelling=spelling, origin=origin)
        found = reader.diagnostics
        found += consistency.check(skill, self.extra, has_errors(found))
        return (broken(skill) if has_errors(found) else skill), found

    def _infer_activation(self) -> None:
        manual = self.extra.get(MANUAL_KEY)
        if manual and not manual.is_null and str(manual.value).lower() not in (*FLAGS, "0"):
            message = f"`{MANUAL_KEY}` takes true or false, but has {manual.described}"
            self.report(error("wrong-value", message, manual.span, "write `true`"))
        if manual and FLAGS.get(str(manual.value).lower()):
            del self.extra[MANUAL_KEY]
            self.values["activation"] = "manual"
        elif self.values.get("globs"):
            self.values.setdefault("activation", "files")

    def _written_name(self, origin: Origin) -> tuple[str, str]:
        """The name in outputs, and the author's spelling if that differs."""
        typed = self.values.get("name", "").strip() or self.default_name
        # The author's own ASCII name, even a folder's, is better than a transliteration.
        usable = [one for one in (typed, self.default_name) if slug(one)]
        chosen = min(usable, key=is_in_other_script, default=typed)
        name = slug(chosen)
        if not name:
            message = f"`{typed}` has no letter or digit, which tools need for a folder"
            self.report(error("bad-name", message, origin.span(), "give it another `name`"))
        elif is_reserved_on_windows(name):
            message = f"Windows reserves the name `{name}`"
            self.report(error("bad-name", message, origin.span(), "choose another"))
        elif len(chosen) > NAME_LIMIT:
            message = f"tools drop a name over {NAME_LIMIT} characters, so it is written `{name}`"
            self.report(warning("long-name", message, origin.span(), "choose a shorter one"))
        return name or typed, "" if typed == name else typed


@lru_cache(maxsize=1024)  # a collection repeats the same few foreign keys
def _near_miss(name: str) -> str | None:
    alike = (key for key in spellings(Skill) if key[0] == name[:1].lower())
    close = [key for key in alike if abs(len(key) - len(name)) < 3]
    return nearest(name, close, _NEAR_MISS) if close else None


def _devin_roles(node: Node) -> set[str]:
    """In Devin, `triggers: [user, model]` says who may start a skill. Empty for other lists."""
    items = node.value if isinstance(node.value, list) else []
    roles = {str(item.value) for item in items}
    return roles if roles <= {"user", "model"} else set()


def broken(skill: SomeOutline) -> SomeOutline:
    return replace(skill, origin=replace(skill.origin, broken=True))


def placeholder(origin: Origin) -> Skill:
    """Stands for a source that could not be read at all."""
    return broken(Skill(name=slug(default_name(origin)) or origin.path, origin=origin))


def default_name(origin: Origin) -> str:
    if origin.folder is not None:
        return paths.base(origin.folder)
    return paths.base(origin.path).rpartition(".")[0]


def from_group(
    group: Combination | Workflow, path: str, marks: dict[str, Span], at: str
) -> tuple[Skill, list[Diagnostic]]:
    """A combination or workflow, as the skill that it compiles to."""
    builder = SkillBuilder(Origin(path), group.name)
    own = marks_below(marks, at)
    builder.reader.marks = {mark.replace("skills", "requires", 1): own[mark] for mark in own}
    builder.values = {"description": group.description, "priority": group.priority}
    if isinstance(group, Combination):
        return builder.finish(kind="combination", requires=group.skills)
    return builder.finish(kind="workflow", flow=group.steps, inputs=group.inputs)


def _holds_only_text(node: Node) -> bool:
    items = node.value if isinstance(node.value, list) else [node]
    return all(isinstance(item.value, str) for item in items)
