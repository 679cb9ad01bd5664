"""What a subagent may do, and the names that give it no more than that in one tool."""

import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple, get_args

from skillc.backends.equipment.agent_formats import AgentFormat, agent_formats, source_format
from skillc.backends.equipment.agent_rules import ANY, as_rules, has_action, rule_for
from skillc.frontends.tool_names import Ability, Action, McpTool, in_a_source, vocabulary
from skillc.ir import Texts
from skillc.text import split_outside_brackets

ACTIONS: tuple[Action, ...] = get_args(Action)


class ToolList(NamedTuple):
    names: list[str]  # in the tool's own words
    abilities: list[Ability]  # all that the source allows
    lost: list[str]  # the author's names of which nothing is given


def listed(value: Any) -> list[str]:
    """The names in a list, or in a text with commas."""
    if isinstance(value, list):
        return [str(name) for name in value]
    names = split_outside_brackets(str(value or ""), ",")
    return [name.strip() for name in names if name.strip()]


def denied_by(keys: Mapping[str, Any], form: AgentFormat) -> list[Ability] | None:
    """None if no key takes anything away. To deny a part of a tool denies all of it."""
    names = []
    for entry in listed(keys.get(form.denies)):
        names += split_outside_brackets(entry, r"\s")
    denied: list[Ability] = []
    for name in names:
        bare = name.partition("(")[0]
        denied += in_a_source(bare) or vocabulary(form.vocabulary).abilities(bare)
        if fnmatchcase(vocabulary(form.vocabulary).mcp_tool, bare):
            denied.append(McpTool(ANY))
    for switch in form.switches:
        if str(keys.get(switch.key)).lower() == switch.value:
            denied += switch.withholds
    return denied if denied or names else None


def without(abilities: Iterable[Ability], denied: list[Ability]) -> list[Ability]:
    kept = []
    for ability in dict.fromkeys(abilities):
        if not any(_overlap(ability, other) for other in denied):
            kept.append(ability)
    return kept


def _overlap(ability: Ability, denied: Ability) -> bool:
    if isinstance(ability, McpTool) and isinstance(denied, McpTool):
        is_same_tool = not ability.tool or denied.tool in ("", ability.tool)
        return is_same_tool and denied.server in (ANY, ability.server)
    return ability == denied


def tool_list(
    tools: Texts | None,
    denied: list[Ability] | None,
    form: AgentFormat,
    servers: list[str],
    is_own: bool,
) -> ToolList | None:
    """None if it may use any. If the list `is_own`, it was written for this very tool."""
    if tools is None or ANY in tools:
        if denied is None:
            return None
        everything = without([*ACTIONS, *map(McpTool, servers)], denied)
        return ToolList(_names(everything, form, servers), everything, [])
    own_names = vocabulary(form.vocabulary).names if is_own else {}
    meanings = {name: own_names.get(name) or in_a_source(name) for name in tools}
    abilities = without((one for wanted in meanings.values() for one in wanted), denied or [])
    names, lost = _names(abilities, form, servers), []
    given = {one for name in names for one in vocabulary(form.vocabulary).abilities(name)}
    for name, wanted in meanings.items():
        if not wanted and (is_own or form is source_format()):
            names.append(name)
        elif not wanted:
            lost.append(name)
        elif isinstance(wanted[0], McpTool):
            if wanted[0] in abilities and not _is_reached(wanted[0], abilities, form, servers):
                lost.append(name)
        elif given.isdisjoint(wanted) and not set(abilities).isdisjoint(wanted):
            lost.append(name)
    return ToolList(list(dict.fromkeys(names)), abilities, lost)


def _names(abilities: list[Ability], form: AgentFormat, servers: list[str]) -> list[str]:
    sayable = []
    for ability in abilities:
        if not isinstance(ability, McpTool) or _can_name(ability, form, servers):
            sayable.append(ability)
    return vocabulary(form.vocabulary).names_within(sayable)


def _is_reached(
    wanted: McpTool, abilities: list[Ability], form: AgentFormat, servers: list[str]
) -> bool:
    """A whole server counts as reached where some single tools of it can be named."""
    related = [one for one in abilities if _overlap(wanted, one)]
    return bool(_names(related, form, servers))


def _can_name(wanted: McpTool, form: AgentFormat, servers: list[str]) -> bool:
    """Not where `docs_*` would also give the tools of the server `docs_admin`."""
    words = vocabulary(form.vocabulary)
    if not re.fullmatch(form.server_names, wanted.server):
        return False
    if not (wanted.tool or form.names_whole_servers):
        return False
    others = [McpTool(name, "tool") for name in servers if name != wanted.server]
    for pattern in words.names_within([wanted]):
        if any(fnmatchcase(name, pattern) for name in words.names_within(others)):
            return False
    return True


def as_in_a_source(abilities: list[Ability]) -> list[str]:
    """In skillc's words where they fit. A server's are not, as the project need not declare it."""
    portable = vocabulary("portable")
    names = portable.names_within([one for one in abilities if not isinstance(one, McpTool)])
    said = {one for name in names for one in portable.abilities(name)}
    rest = [one for one in dict.fromkeys(abilities) if one not in said]
    return names + vocabulary(source_format().vocabulary).names_within(rest)


def abilities_in(
    form: AgentFormat, tools: tuple[str, ...] | None, values: dict[str, Any]
) -> list[Ability] | None:
    """None if nothing limits them."""
    denied = denied_by(values, form)
    if tools and tools == form.all_tools:
        tools = None
    if form.limit == "permissions":
        tools = _permitted(form, values)
    if tools is None or ANY in tools:
        return None if denied is None else without(ACTIONS, denied)
    words = vocabulary(form.vocabulary)
    found: list[Ability] = []
    for name in tools:
        if name in words.aliases or not re.fullmatch(form.built_in, name):
            found += words.abilities(name)
    return without(found, denied or [])


def _permitted(form: AgentFormat, values: dict[str, Any]) -> tuple[str, ...] | None:
    """The last rule that matches decides. A tool that is denied in part is not counted."""
    rules: dict[str, Any] = {}
    if isinstance(older := values.get("tools"), dict):
        for name, is_on in older.items():
            rules["edit" if name in ("write", "patch") else name] = "allow" if is_on else "deny"
    rules |= as_rules(values.get(form.tools_key))
    if not any(has_action(rule, "deny") for rule in rules.values()):
        return None
    permitted = []
    for name in dict.fromkeys([*vocabulary(form.vocabulary).names, *rules]):
        if name != ANY and not has_action(rule_for(name, "allow", [*rules.items()]), "deny"):
            permitted.append(name)
    return tuple(permitted)


def denied_in_any_format(keys: dict[str, Any]) -> list[Ability] | None:
    """A limit counts for every tool, in whichever tool's words a source has it."""
    found = []
    for form in agent_formats().values():
        found.append(denied_by(keys, form))
        if form.limit == "permissions" and (given := abilities_in(form, None, keys)) is not None:
            found.append([*without(ACTIONS, given), McpTool(ANY)])
    limits = [denied for denied in found if denied is not None]
    return [ability for denied in limits for ability in denied] if limits else None


def limiting_keys(form: AgentFormat) -> set[str]:
    keys = {form.denies, *(switch.key for switch in form.switches)}
    return (keys | {form.tools_key} if form.limit == "permissions" else keys) - {""}
