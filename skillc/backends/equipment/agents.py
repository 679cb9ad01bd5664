"""Where each tool looks for subagents, and what it makes of a file there."""

import re
from typing import Any

from msgspec.structs import replace

from skillc import paths
from skillc.backends.equipment.agent_access import (
    ACTIONS,
    abilities_in,
    as_in_a_source,
    denied_by,
    listed,
    without,
)
from skillc.backends.equipment.agent_formats import (
    AgentFormat,
    agent_formats,
    owner_of,
    source_format,
)
from skillc.backends.equipment.agent_rules import ANY, asking_rules
from skillc.backends.equipment.native import NativeHome, NativeItem
from skillc.backends.tools import Tool
from skillc.diagnostics import Span, quoted
from skillc.edit import Document
from skillc.edit.yaml_writer import on_one_line
from skillc.equipment import Agent, AgentOverride
from skillc.frontends import frontmatter
from skillc.frontends.equipment import from_record
from skillc.frontends.nodes import as_data, as_yaml
from skillc.ir import Origin, Record
from skillc.text import one_line, trim


class AgentFile(Record, frozen=True):
    values: dict[str, Any]
    prompt: str
    typed: dict[str, str]  # each value as `extra` has it
    marks: dict[str, Span] = {}


def homes(tool: Tool, for_user: bool = False) -> list[NativeHome]:
    form = agent_formats().get(tool.name)
    if form is None:
        return []
    if for_user:
        return [NativeHome(form.user_folder, form.endings, True)] if form.user_folder else []
    others = [agent_formats()[name] for name in form.also]
    return [NativeHome(one.folder, one.endings, one is form) for one in (form, *others)]


def parsed(form: AgentFormat, path: str, text: str) -> AgentFile:
    """The text of one subagent."""
    if form.syntax == "entries":
        return _from_values(form, Document(text, path).get(()))
    if form.syntax == "toml":
        return _from_values(form, Document(text, path, "toml").get(()))
    entries, body, _ = frontmatter.parse(text, path)
    values = {key: as_data(node) for key, node in entries.items()}
    typed = {key: as_yaml(node) for key, node in entries.items()}
    marks = {key: node.span for key, node in entries.items()} | {"instructions": body.span}
    return AgentFile(values, str(body.value), typed, marks)


def _from_values(form: AgentFormat, values: Any) -> AgentFile:
    values = values if isinstance(values, dict) else {}
    parts = [trim(str(values[key])) for key in form.prompt_keys if values.get(key)]
    typed = {key: " " + on_one_line(value) for key, value in values.items()}
    return AgentFile(values, "\n\n".join(parts), typed)


def read(tool: Tool, path: str, text: str) -> list[NativeItem]:
    reader = agent_formats().get(tool.name)
    if reader is None:
        return []
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    owner = owner_of(path) if owner_of(path) in reader.also else tool.name
    if reader.syntax != "entries":
        return [_item(reader, owner, path, parsed(agent_formats()[owner], path, text))]
    entries = Document(text, path).get((reader.entries_key,))
    items = []
    for values in entries if isinstance(entries, list) else ():
        item = _item(reader, owner, path, _from_values(reader, values))
        items.append(replace(item, keys=(reader.entries_key,)))
    return items


def as_declared(
    tool: Tool, item: NativeItem, text: str, settings_path: str, settings: str
) -> NativeItem:
    """A file that lacks a name or a description may get them from the tool's settings."""
    if not (given := declarations(tool, settings_path, settings).get(item.path)):
        return item
    form = agent_formats()[tool.name]
    own = parsed(form, item.path, text.removeprefix("\ufeff")).values
    # A declared file may hold only settings, such as a model.
    reader = replace(form, needs=tuple(key for key in form.needs if key not in form.prompt_keys))
    whole = _item(reader, tool.name, item.path, _from_values(form, given | own))
    return replace(whole, portable=None, obstacle=f"a part of it is in {settings_path}")


def declarations(tool: Tool, settings_path: str, settings: str) -> dict[str, dict[str, Any]]:
    """The name and description that the tool's settings give each subagent, by its file."""
    form, found = agent_formats()[tool.name], dict[str, dict[str, Any]]()
    assert form.declared
    entries = Document(settings, settings_path).get((form.declared.key,))
    for name, entry in entries.items() if isinstance(entries, dict) else ():
        if isinstance(entry, dict) and (written := entry.get(form.declared.path_key)):
            path = paths.normal(paths.parent(settings_path), str(written))
            given = {form.name_key: name, form.description_key: entry.get(form.description_key)}
            found.setdefault(path, given)
    return found


def _item(reader: AgentFormat, owner: str, path: str, file: AgentFile) -> NativeItem:
    form = agent_formats()[owner]
    name = _name(form, path, file)
    agent = _portable(owner, name, file)
    facts = {"description": agent.description, "prompt": file.prompt}
    if (tools := _tools_in_effect(reader, form, file, agent)) is not None:
        facts["tools"] = ", ".join(tools) or "none"
    for fact, key in (("model", reader.model_key), ("skills", reader.preloads)):
        if file.values.get(key):
            facts[fact] = ", ".join(listed(file.values[key]))
    item = NativeItem("agent", name, path, facts, flaw=flaw_in(reader, file))
    if file.values.get("mode") == "primary" or file.values.get("disable") is True:
        return replace(item, obstacle="it is not in use as a subagent")
    given = file.values.get(form.tools_key)
    if isinstance(given, list) and not all(isinstance(name, str) for name in given):
        return replace(item, obstacle="it has a limit that only its own tool knows")
    portable, found = from_record(agent, Origin(path, marks=file.marks, in_place=True))
    if errors := [one.message for one in found if one.severity == "error"]:
        return replace(item, obstacle=errors[0])
    # Its skills may be a plugin's or the user's, so the project need not have them.
    common = replace(portable.common, requires=())
    return replace(item, portable=replace(portable, common=common))


def flaw_in(form: AgentFormat, file: AgentFile) -> str:
    """Why the tool would drop the file, or fail on it."""
    tools = file.values.get("tools")
    if missing := [key for key in form.needs if not file.values.get(key)]:
        return f"it lacks {quoted(missing)}"
    if rejected := [key for key in file.values if form.rejects(key)]:
        return f"the tool rejects {quoted(rejected)}"
    if not re.fullmatch(form.names, str(file.values.get("name") or "unnamed")):
        return "the tool rejects its name"
    if form.only_keys and isinstance(tools, str):
        return "`tools` is not a list"
    if form.limit == "permissions" and not isinstance(tools, dict | None):
        return "`tools` is not a mapping"
    if len(file.prompt.strip()) < form.shortest:
        return f"its prompt has fewer than {form.shortest} characters"
    if form.fails_on and (found := re.search(form.fails_on, file.prompt)):
        return f"the tool fails on `{found[0]}` in its prompt"
    return ""


def _name(form: AgentFormat, path: str, file: AgentFile) -> str:
    if file.values.get(form.name_key) and not form.is_named_by_file:
        return str(file.values[form.name_key])
    base = paths.base(path)
    return base.removesuffix(next((one for one in form.endings if base.endswith(one)), ""))


def _tools_in_effect(
    reader: AgentFormat, form: AgentFormat, file: AgentFile, agent: Agent
) -> list[str] | None:
    if reader.limit == "none":
        denied = denied_by(file.values, reader)
        return None if denied is None else as_in_a_source(without(ACTIONS, denied))
    if form.limit == "permissions":
        return None if agent.tools is None else list(agent.tools)
    value = file.values.get(form.tools_key)
    return None if value is None else listed(value)


def _portable(owner: str, name: str, file: AgentFile) -> Agent:
    """What only its own tool understands goes under that tool's `overrides`."""
    form, values = agent_formats()[owner], file.values
    said = (*form.templates_keys, form.model_key, form.preloads)
    extra = {key: yaml for key, yaml in file.typed.items() if key not in said}
    extra = {key: yaml for key, yaml in extra.items() if form.fixed.get(key) != yaml}
    tools = None
    if form.limit in ("list", "commas") and extra.pop(form.tools_key, " null") != " null":
        tools = tuple(listed(values[form.tools_key]))
    model = next(iter(listed(values.get(form.model_key))), "")
    description = values.get(form.description_key) or values.get("description") or ""
    agent = Agent(
        name=name,
        description=one_line(str(description)),
        instructions=file.prompt,
        skills=tuple(listed(values.get(form.preloads))),
    )
    if form is source_format():
        return replace(agent, tools=tools, model=model, extra=extra)
    if tools == () and form.no_tools:
        tools = None
    if (abilities := abilities_in(form, tools, values)) is not None:
        agent = replace(agent, tools=tuple(as_in_a_source(abilities)))
    if form.limit in ("none", "permissions") and abilities is not None:
        tools = (ANY,)  # its own keys, which stay, say what it may do
    if form.limit == "permissions" and (asking := asking_rules(values.get(form.tools_key), form)):
        agent = replace(agent, extra={form.tools_key: " " + on_one_line(asking)})
    own = AgentOverride(tools=tools, model=model, extra=extra)
    overrides = {} if own == AgentOverride() else {owner: own}
    return replace(agent, model=source_format().model_for(model), overrides=overrides)
