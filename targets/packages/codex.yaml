title: Codex plugin and marketplace
source: github.com/openai/codex, the plugin-creator skill
tool: codex
folders: plugins/$name/skills
layout: codex
servers: mcp.json.j2
# Its validator refuses `disable-model-invocation`, so only the tool's own file marks a manual skill.
manifests:
  plugins/$name/.codex-plugin/plugin.json: codex-plugin.json.j2
  .agents/plugins/marketplace.json: codex-marketplace.json.j2
