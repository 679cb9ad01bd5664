# How each tool takes a subagent. `AgentFormat`, in skillc/backends/equipment/agent_formats.py, says
# what each key means. A tool that is not here has no subagents that skillc can write.

formats:
  # Sources have this one.
  claude:
    folder: .claude/agents
    user_folder: $home/agents
    needs: [name, description]
    vocabulary: claude
    limit: commas
    denies: disallowedTools
    switches: [{key: permissionMode, value: plan, withholds: [edit, write, shell]}]
    preloads: skills
    style: claude
    inherits: true
  codex:
    folder: .codex/agents
    user_folder: $home/agents
    endings: [.toml]
    template: agent.toml.j2
    syntax: toml
    prompt_keys: [developer_instructions]
    needs: [name, description, developer_instructions]
    declared: {file: .codex/config.toml, key: agents, path_key: config_file}
    switches: [{key: sandbox_mode, value: read-only, withholds: [edit, write, shell]}]
    unheld: it has no list of tools, and `codex exec` does not enforce a subagent's read-only sandbox
    keys: [model_reasoning_effort]
    models: 'gpt-.+|o\d.*'
    inherits: true
    trust: trust the project when it asks
  copilot:
    folder: .github/agents
    user_folder: $home/agents
    endings: [.agent.md, .md]
    also: [claude]
    vocabulary: copilot
    limit: list
    built_in: '(read|edit|execute|search|web|vscode|agent)/.*'
    preloads: skills
    keys: [argument-hint, user-invocable, disable-model-invocation, target, handoffs]
    longest: 30000
    inherits: true
  cursor:
    folder: .cursor/agents
    user_folder: ~/.cursor/agents
    also: [claude, codex]
    switches: [{key: readonly, value: "true", withholds: [edit, write, shell]}]
    unheld: it has no list of tools, only `readonly`
    keys: [is_background]
  gemini:
    folder: .gemini/agents
    user_folder: $home/.gemini/agents
    needs: [name, description]
    names: '[a-z0-9_-]+'
    vocabulary: gemini
    limit: list
    server_names: '[^_]+'
    keys: [display_name, temperature, max_turns, timeout_mins]
    only_keys: [name, description, kind, tools, model, mcp_servers]
    models: 'gemini-.+'
    fails_on: '\$\{\w+\}'
    follows_links: false  # it will not read a file that git ignores
    trust: trust the folder, and accept each new or changed subagent in an interactive session
  opencode: &opencode
    folder: .opencode/agents
    user_folder: $home/agents
    fixed: {mode: subagent}
    is_named_by_file: true
    vocabulary: opencode-permissions
    limit: permissions
    tools_key: permission
    built_in: external_directory|doom_loop|background_process|apply_patch|plan_.*
    # These are its defaults, which a plain `allow` or `deny` would replace.
    rules:
      read: {"*": allow, "*.env": ask, "*.env.*": ask, "*.env.example": allow}
    rule_files: [opencode.json, opencode.jsonc]
    kept_rules: {external_directory: ask, doom_loop: ask}
    keys: [temperature, top_p, steps, hidden]
    style: opencode
    inherits: true
  kilo:
    <<: *opencode
    folder: .kilo/agents
    rule_files: [opencode.json, opencode.jsonc, kilo.json, kilo.jsonc]
    rules:
      read: {"*": allow, "*.env": ask, "*.env.*": ask, "*.env.example": allow}
      bash: ask
    fails_on: '\{env:[^}]+\}'
    fills_in: '\{file:[^}]+\}'
  qwen:
    folder: .qwen/agents
    user_folder: $home/agents
    needs: [name, description]
    names: '(?i:(?!(self|system|user|model|tool|config|default|main)$))[^\W_][\w-]{0,48}[^\W_]'
    vocabulary: qwen
    limit: list
    names_whole_servers: false
    no_tools: [no_tools]  # an empty list gives it all of them
    denies: disallowedTools
    switches: [{key: approvalMode, value: plan, withholds: [edit, write, shell]}]
    style: qwen
    shortest: 10
    fails_on: '\$\{[A-Za-z_]\w*\}'
  cline:
    folder: .cline/agents
    user_folder: $home/agents
    endings: [.yaml, .yml]
    needs: [name, description]
    vocabulary: cline
    limit: list
    model_key: modelId
  kiro:
    folder: .kiro/agents
    user_folder: $home/agents
    vocabulary: kiro
    limit: list
    all_tools: ["*"]  # without a list it has none
  trae:
    folder: .trae/agents
    vocabulary: claude
    limit: commas
    no_tools: [NoTools]
    trust: turn on subagents among its beta settings
  devin:
    folder: .devin/agents
    user_folder: $home/agents
    vocabulary: devin
    limit: list
    tools_key: allowed-tools
    no_tools: [no_tools]
  # Its modes, to which another mode can hand a task.
  roo:
    folder: .roomodes
    endings: []
    syntax: entries
    entries_key: customModes
    template: agent.mode.yaml.j2
    name_key: slug
    description_key: whenToUse
    prompt_keys: [roleDefinition, customInstructions]
    needs: [slug, name, roleDefinition]
    vocabulary: roo
    limit: list
    tools_key: groups
    all_tools: [read, edit, command, browser, mcp]
