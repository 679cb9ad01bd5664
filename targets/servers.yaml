# The files in which each tool finds MCP servers. Of one name, the earlier file's wins.
# `ServerFile`, in skillc/backends/equipment/server_files.py, says what each key means.

tools:
  claude:
    - paths: [.mcp.json]
      user: [~/.claude.json]
      user_if_moved: $home/.claude.json
      stdio_type: stdio
      http_type: http
      variable: ${…}
      has_defaults: true
      expands: '\$\{[A-Za-z_]'
      trust: approve each when it asks
  codex:
    - paths: [.codex/config.toml]
      user: [$home/config.toml]
      key: mcp_servers
      headers: http_headers
      withholds_variables: true
      forwarding: {env: env_vars, headers: env_http_headers, bearer: bearer_token_env_var}
      trust: trust the project, and approve each call
  continue:
    - paths: [.continue/mcpServers/mcp.json]
      user: [$home/mcpServers/mcp.json]
      http_type: http
      withholds_variables: true  # and it fills in secrets only in its YAML files
      searches_upwards: false
  copilot:
    - paths: [.mcp.json, .github/mcp.json]
      first_hides_rest: true
      user: [$home/mcp-config.json]
      stdio_type: stdio
      http_type: http
      variable: ${…}
      has_defaults: true
      has_bare_variables: true
      expands: '\$\{?[A-Za-z_]'
      trust: trust the folder
    - title: VS Code
      paths: [.vscode/mcp.json]
      key: servers
      stdio_type: stdio
      http_type: http
      variable: ${env:…}
      expands: '\$\{[A-Za-z_]'
      searches_upwards: false
      root: ${workspaceFolder}
      trust: approve each when it asks
  cursor:
    - paths: [.cursor/mcp.json]
      user: [~/.cursor/mcp.json]
      stdio_type: stdio
      variable: ${env:…}
      expands: '\$\{[A-Za-z_/]'
      searches_upwards: false
      root: ${workspaceFolder}
  devin:
    - paths: [.devin/mcp_config.json]
      user: [$home/mcp_config.json]
      type_key: transport
      older_url: serverUrl
      http_type: http
      variable: ${env:…}
      expands: '\$\{(?:env|file):'
  gemini:
    - paths: [.gemini/settings.json]
      user: [$home/.gemini/settings.json]
      http_type: http
      older_url: httpUrl
      variable: ${…}
      has_defaults: true
      has_bare_variables: true
      expands: '\$\{?[A-Za-z_]'
      withholds_variables: true
      searches_upwards: false
      trust: trust the folder
  kilo:
    - &kilo
      paths: [kilo.jsonc, kilo.json]
      new: kilo.json
      key: mcp
      stdio_type: local
      http_type: remote
      args: ""
      env: environment
      expands: '\{(?:env|file):'
      refuses: '\{env:'
    - <<: *kilo
      paths: []
      user: [$home/kilo.jsonc, $home/kilo.json]
      variable: "{env:…}"
      refuses: ""
    - <<: *kilo
      paths: [opencode.jsonc, opencode.json]
      new: opencode.json
      is_written: false
  kiro:
    - paths: [.kiro/settings/mcp.json]
      user: [$home/settings/mcp.json]
      variable: ${…}
      expands: '\$\{[A-Za-z_]'
      trust: approve each variable
  opencode:
    - paths: [opencode.jsonc, opencode.json]
      user: [$home/opencode.jsonc, $home/opencode.json]
      new: opencode.json
      key: mcp
      stdio_type: local
      http_type: remote
      args: ""
      env: environment
      variable: "{env:…}"
      expands: '\{(?:env|file):'
  qwen:
    - paths: [.qwen/settings.json]
      user: [$home/settings.json]
      url: httpUrl
      variable: ${…}
      has_bare_variables: true
      expands: '\$\{?[A-Za-z_]'
      searches_upwards: false
      trust: run `qwen mcp approve --all` after each change
    - paths: [.mcp.json]
      is_written: false
      http_type: http
      misreads: '\$\{[A-Za-z_]'
      searches_upwards: false
  roo:
    - paths: [.roo/mcp.json]
      http_type: streamable-http
      variable: ${env:…}
      expands: '\$\{(?:env:|workspaceFolder)'
      searches_upwards: false
      root: ${workspaceFolder}
  trae:
    - paths: [.trae/mcp.json]
      expands: '\$\{workspaceFolder'
      searches_upwards: false
      root: ${workspaceFolder}
      trust: switch on project servers in its settings

# Keys of an entry that another tool can do without: labels, waiting times and approvals.
dispensable: [description, timeout, startup_timeout_sec, startup_timeout_ms, tool_timeout_sec, trust, autoApprove,
  alwaysAllow, default_tools_approval_mode, required, gallery, version]
# Keys with the value that they have when left out.
defaults: {enabled: "true", disabled: "false", tools: '["*"]'}
# Those of them that switch a server off with any other value.
switches: [enabled, disabled]
