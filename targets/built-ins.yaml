# What tools have built in: slash commands, their model's tools, and the values that their keys take.
# Only `skillc check` reads this. `BuiltIns`, in skillc/checks/lints/built_ins.py, says what each key means.

# code.claude.com/docs/en/{commands,skills,sub-agents,tools-reference,hooks,model-config}
claude:
  commands:
    winner: project  # observed, for commands, bundled skills and aliases alike
    kinds: [skill, command]
    names: [add-dir, advisor, agents, artifacts, auto-mode-setup, autocompact, autofix-pr, background, branch,
      btw, bug, cd, chrome, clear, color, compact, config, context, copy, design-login, desktop,
      diff, doctor, effort, exit, export, fast, feedback, focus, fork, goal, heapdump, help, hooks, ide, import,
      init, insights, install-github-app, install-slack-app, keybindings, list-agents, login, logout, loop, mcp,
      memory, mobile, model, output-style, passes, permissions, plugin, powerup, privacy-settings, radio,
      recap, reload-plugins, reload-skills, remote-control, remote-env, rename, resume, rewind, sandbox,
      schedule, scroll-speed, setup-bedrock, setup-vertex, skills, status, statusline, stop, subtask, tasks,
      team-onboarding, teleport, terminal-setup, theme, tui, ultrareview, usage, usage-credits, voice,
      web-setup, workflows]
    # `verify` is in neither list, since Claude Code writes a project's skill of that name itself.
    minor: [allowed-tools, android, app, batch, bg, checkpoint, checkup, claude-api, code-review, continue, cost,
      dataviz, debug, deep-research, design-sync, fewer-permission-prompts, ios, new, plan, proactive, quit, rc,
      release-notes, reset, review, routines, run, run-skill-generator, security-review, settings, share,
      simplify, stats, stickers, undo, update-config, upgrade]
  vocabulary: claude
  tools:
    known: [Agent, Artifact, AskUserQuestion, CronCreate, CronDelete, CronList, EndConversation, EnterPlanMode,
      EnterWorktree, ExitPlanMode, ExitWorktree, ListAgents, ListMcpResourcesTool, LSP, Monitor, NotebookEdit,
      PowerShell, PushNotification, ReadMcpResourceTool, RemoteTrigger, ReportFindings, ScheduleWakeup,
      SendMessage, SendUserFile, ShareOnboardingGuide, Skill, Task, TaskCreate, TaskGet, TaskList, TaskOutput,
      TaskStop, TaskUpdate, TodoWrite, ToolSearch, WaitForMcpServers, Workflow,
      LS]  # a former tool, and no slip for `LSP`
    others: '\*|[A-Z][\w*]*|mcp__\S+'
  skill:
    tool_lists: [allowed-tools, disallowed-tools]
    flags: [user-invocable, background]
    values:
      model: &models
        known: [sonnet, opus, haiku, fable, opusplan, best, default, inherit]
        others: .+
        ignores_case: true
      effort: &efforts {known: [low, medium, high, xhigh, max], others: '\d+', ignores_case: true}
      context: {known: [fork], others: inline}
      shell: {known: [bash, powershell], ignores_case: true}
      hooks: &events
        known: [SessionStart, Setup, InstructionsLoaded, UserPromptSubmit, UserPromptExpansion, MessageDisplay,
          PreToolUse, PermissionRequest, PostToolUse, PostToolUseFailure, PostToolBatch, PermissionDenied,
          Notification, SubagentStart, SubagentStop, TaskCreated, TaskCompleted, Stop, StopFailure, TeammateIdle,
          ConfigChange, CwdChanged, DirectoryAdded, FileChanged, WorktreeCreate, WorktreeRemove, PreCompact,
          PostCompact, SessionEnd, Elicitation, ElicitationResult]
        others: '[A-Z][A-Za-z]+'
  agent:
    tool_lists: [tools, disallowedTools]
    flags: [background]
    values:
      model: *models
      effort: *efforts
      hooks: *events
      permissionMode: {known: [default, acceptEdits, auto, dontAsk, bypassPermissions, plan, manual]}
      memory: {known: [user, project, local]}
      isolation: {known: [worktree], others: '[a-z]+'}

# developers.openai.com/codex/config-reference. People call its skills as `$name`, so they meet no command.
codex:
  agent:
    values:
      sandbox_mode: {known: [read-only, workspace-write, danger-full-access]}
      model_reasoning_effort: {known: [minimal, low, medium, high, xhigh], others: '[a-z]+'}

# docs.github.com/copilot/reference/custom-agents-configuration. It ignores unknown tools, so none is checked.
copilot:
  vocabulary: copilot
  tools: {known: [write]}
  rule:
    values:
      excludeAgent: {known: [code-review, cloud-agent], others: coding-agent}
  agent:
    flags: [user-invocable, disable-model-invocation]
    values:
      target: {known: [vscode, github-copilot]}

cursor:
  agent:
    flags: [readonly, is_background]

# github.com/google-gemini/gemini-cli: docs/reference/commands.md, SlashCommandResolver.ts, tool-names.ts
gemini:
  commands:
    winner: tool
    kinds: [skill, command]
    names: [about, agents, auth, bug, chat, clear, commands, compress, copy, directory, docs, editor, extensions,
      help, hooks, ide, init, mcp, memory, model, permissions, plan, policies, privacy, quit, restore, resume,
      rewind, settings, setup-github, skills, stats, terminal-setup, theme, tools, upgrade, vim]
  vocabulary: gemini
  tools:
    known: [activate_skill, ask_user, enter_plan_mode, exit_plan_mode, get_internal_docs, invoke_agent,
      list_directory, list_mcp_resources, read_many_files, read_mcp_resource, search_file_content, write_todos]
    others: '\*|[a-z]+_\S+'
  agent:
    tool_lists: [tools]
    values:
      kind: {known: [local, remote]}

# opencode.ai/docs/{commands,tui,agents}
opencode:
  commands:
    winner: project
    kinds: [command]
    names: [compact, exit, help, init, new, redo, sessions, share, themes, undo]
  skill:
    flags: [subtask]
  agent:
    flags: [hidden, disable]
    values:
      mode: {known: [subagent, primary, all]}

# github.com/QwenLM/qwen-code: CommandService.ts, BuiltinCommandLoader.ts, docs/users/features/sub-agents.md
qwen:
  commands:
    winner: project
    kinds: [skill, command]
    names: [agents, approval-mode, auth, bug, clear, compress, context, copy, directory, editor, export,
      extensions, help, ide, init, language, mcp, memory, model, permissions, quit, resume, settings,
      setup-github, skills, stats, status, summary, terminal-setup, theme, tools, vim]
    minor: [about, docs]
  agent:
    values:
      approvalMode: {known: [default, plan, auto-edit, yolo, bubble], others: '[\w-]+'}
