title: Agent Plugins 1.0.0 package
source: github.com/agentplugins/agent-plugins-spec, spec/1.0.0.md
on_request: true
folders: skills
layout: agent-plugin
# A client skips a skill that breaks the Agent Skills specification.
strict: {reader: a client}
manifests:
  plugin.json: agent-plugin.json.j2
servers: agent-plugin-mcp.json.j2
