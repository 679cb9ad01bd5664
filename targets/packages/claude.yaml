title: Claude Code plugin and marketplace
source: code.claude.com/docs/en/plugins/marketplace-reference
tool: claude
folders: skills
manual_key: true
layout: claude
servers: mcp.json.j2
manifests:
  .claude-plugin/plugin.json: claude-plugin.json.j2
  .claude-plugin/marketplace.json: claude-marketplace.json.j2
reserved:
  - agent-skills
  - anthropic-agent-skills
  - anthropic-marketplace
  - anthropic-plugin-directory
  - anthropic-plugins
  - claude-code-marketplace
  - claude-code-plugins
  - claude-community
  - claude-for-financial-services
  - claude-for-legal
  - claude-plugin-directory
  - claude-plugins-community
  - claude-plugins-official
  - claude-tag-plugins
  - financial-services-plugins
  - first-party-plugins
  - healthcare
  - knowledge-work-plugins
  - life-sciences
