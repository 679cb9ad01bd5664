# Where each kind of plugin keeps what is not a skill. `add` reads those that have a `manifest`.
# `Layout`, in skillc/frontends/plugin_layouts.py, says what each key means.

layouts:
  claude:
    tool: claude
    manifest: .claude-plugin/plugin.json
    marketplace: .claude-plugin/marketplace.json
    root: CLAUDE_PLUGIN_ROOT
    parts: {commands: commands, agents: agents, servers: .mcp.json, hooks: hooks/hooks.json}
    keys: {commands: commands, agents: agents, servers: mcpServers, hooks: hooks}
    dialect: claude-command
    server_prefix: plugin_…_
    skill_prefix: "…:"
    ignored_keys: [hooks, mcpServers, permissionMode]
    unavailable: '\$\{(?:CLAUDE_PLUGIN_DATA|user_config\.)[^}]*\}'
    hook_settings: .claude/settings.json
    project_root: ${CLAUDE_PROJECT_DIR}
    # Copilot and Cursor also run the hooks in that file, with another payload.
    hook_guard: '[ -z "$COPILOT_PROJECT_DIR$CURSOR_PROJECT_DIR" ] || exit 0; '
  agent-plugin:
    tool: claude  # its servers have the shape of Claude's
    manifest: plugin.json
    marker: agent-plugins.org/schemas/1.0.0/
    root: PLUGIN_ROOT
    starts_in_root: true
    parts: {servers: mcp.json}
    server_types: [stdio, streamable-http]
    expands_variables: false
    unavailable: '\$\{PLUGIN_DATA\}'
  codex:
    tool: codex
    root: PLUGIN_ROOT
    starts_in_root: true
    in_root: {cwd: .}
    parts: {servers: .mcp.json, hooks: hooks/hooks.json}
  gemini:
    tool: gemini
    root: extensionPath
    parts: {agents: agents, servers: gemini-extension.json, hooks: hooks/hooks.json}
