"""A subagent's file in a package, where no path of a project leads anywhere."""

import re

from msgspec.structs import replace

from skillc.backends.equipment.agent_formats import agent_formats
from skillc.backends.equipment.agent_keys import AgentKeys
from skillc.diagnostics import note, quoted, warning
from skillc.equipment import AgentOverride, Equipment
from skillc.frontends import frontmatter
from skillc.frontends.plugin_layouts import Layout
from skillc.packing.contents import PackageContents
from skillc.resolve.closure import with_requirements


def packed_agent(
    contents: PackageContents, item: Equipment, layout: Layout, package: str, held: list[str]
) -> tuple[str, str]:
    """Its file's name and text. `held` are the package's servers."""
    scope, agent, common = contents.scope, item.agent, item.common
    form = agent_formats()[contents.tool.name]
    assert agent
    ignored = layout.ignored_keys
    servers = {name: layout.server_prefix.replace("…", package) + name for name in held}
    own = [one for name, one in agent.overrides.items() if contents.is_among((name,))]
    extra = {key: yaml for key, yaml in agent.extra.items() if key not in ignored}
    tools = agent.tools and tuple(_renamed(tool, servers) for tool in agent.tools)
    packed = replace(agent, tools=tools, extra=extra)
    keys = AgentKeys(packed, own[0] if own else AgentOverride(), form, list(servers.values()))
    lost = [*(key for key in agent.extra if key in ignored), *keys.lost]
    if keys.tools:
        lost += keys.tools.lost
    if lost:
        message = f"in the `{contents.format.name}` package, `{item.key}` loses {quoted(lost)}"
        contents.report(note("nearest-form", message), item.key)
    for link in common.links:
        message = f"`{item.key}` links to `{link.written}`, which it cannot find in a package"
        contents.report(warning("unshipped-link", message, link.span, "`include` it"), item.key)
    parts = [common.instructions, *(part.text for part in common.fragments)]
    preloaded = []
    for name in sorted(with_requirements(scope.names.found(agent.skills), scope.resolution.needs)):
        if form.preloads and scope.skills[name].activation != "manual":
            preloaded.append(layout.skill_prefix.replace("…", package) + name)
        else:
            body = frontmatter.parse(contents.text_in_folder(name), name)[1]
            parts += [f"## {scope.say['skill_heading'].format(name)}", str(body.value)]
    text = "\n\n".join(filter(None, parts)) or common.description
    values = {"name": item.name, "description": common.description, "prompt": text}
    content = scope.project.templates.render(
        form.template, values | {"keys": keys.entries(preloaded)}
    )
    return item.name + form.endings[0], content


def _renamed(tool: str, servers: dict[str, str]) -> str:
    found = re.fullmatch(r"(mcp:|mcp__)(.+?)((?:/|__).*)?", tool)
    if found and found[2] in servers:
        return found[1] + servers[found[2]] + (found[3] or "")
    return tool
