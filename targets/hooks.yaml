# Each tool's hooks. The keys are declared in skillc/backends/equipment/hook_styles.py.
styles:
  claude:
    file: .claude/settings.json
    user_file: $home/settings.json
    also: [.claude/settings.local.json]
    packages: start
    start_variable: CLAUDE_PROJECT_DIR  # a hook starts where the model last went with `cd`
    guests: [cursor, devin, trae, copilot]
    events: &claude_events
      session_start: SessionStart
      prompt: UserPromptSubmit
      before_shell: PreToolUse
      after_edit: PostToolUse
      stop: Stop
    matchers: {before_shell: Bash|PowerShell, after_edit: Edit|Write|MultiEdit|NotebookEdit}
    trust: accept the folder when it asks
    dialect:
      command: [tool_input.command]
      files: [tool_input.file_path, tool_input.notebook_path]
      replies: &claude_replies
        session_start: '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": $text}}'
        prompt: '{"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": $text}}'
        before_shell: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": $text}}'
        after_edit: '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": $text}}'
        stop: '{"decision": "block", "reason": $text}'

  codex:
    file: .codex/hooks.json
    user_file: $home/hooks.json
    packages: both
    events: *claude_events
    matchers: {before_shell: Bash, after_edit: Edit|Write}
    trust: trust the project, then review them with `/hooks`, and again after each change
    dialect:
      command: [tool_input.command]
      patch: [tool_input.command]
      replies: *claude_replies

  qwen:
    file: .qwen/settings.json
    user_file: $home/settings.json
    packages: start
    events: *claude_events
    matchers: {before_shell: ^run_shell_command$, after_edit: ^(edit|write_file)$}
    ticks: 1000  # it takes 1000 and more for milliseconds
    dialect:
      command: [tool_input.command]
      files: [tool_input.file_path]
      replies: *claude_replies

  gemini:
    file: .gemini/settings.json
    user_file: $home/.gemini/settings.json
    packages: start
    events:
      session_start: SessionStart
      prompt: BeforeAgent
      before_shell: BeforeTool
      after_edit: AfterTool
      stop: AfterAgent
    matchers: {before_shell: ^run_shell_command$, after_edit: ^(replace|write_file)$}
    ticks: 1000
    trust: trust the folder
    dialect:
      command: [tool_input.command]
      files: [tool_input.file_path]
      replies:
        session_start: '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": $text}}'
        prompt: '{"hookSpecificOutput": {"hookEventName": "BeforeAgent", "additionalContext": $text}}'
        before_shell: '{"decision": "deny", "reason": $text}'
        after_edit: '{"hookSpecificOutput": {"hookEventName": "AfterTool", "additionalContext": $text}}'
        stop: '{"decision": "block", "reason": $text}'

  # The CLI and VS Code read the same files, so the payloads and replies here are those of both.
  copilot:
    shape: flat
    file: .github/hooks/skillc.json
    user_file: $home/hooks/skillc.json
    endings: [.json]
    also: [.github/copilot/settings.json, .github/copilot/settings.local.json, .claude/settings.json, .claude/settings.local.json]
    user_also: [$home/settings.json]
    version: "1"
    events:
      session_start: sessionStart
      prompt: userPromptSubmitted
      before_shell: preToolUse
      after_edit: postToolUse
      stop: agentStop
    matchers: {before_shell: bash|powershell, after_edit: edit|create|str_replace_editor|apply_patch}
    timeout_key: timeoutSec
    hears_errors: false
    trust: trust the folder; without a terminal, set COPILOT_ALLOW_ALL=true
    dialect:
      signs: [$COPILOT_PROJECT_DIR timestamp, timestamp !permission_mode]
      tool: [toolName, tool_name]
      tools:  # VS Code ignores matchers
        before_shell: (?i)bash|powershell|run_?in_?terminal|runTerminalCommand
        after_edit: (?i)edit|write|create|str_replace_editor|apply_?patch|editFiles|create_?file|(multi_)?replace_string_in_file|insert_edit_into_file|edit_notebook_file
      command: [toolArgs.command, tool_input.command]
      files: [toolArgs.path, tool_input.path, tool_input.filePath, tool_input.files, tool_input.replacements.filePath]
      patch: [toolArgs, toolArgs.input, tool_input, tool_input.input]
      repeats: [stop_hook_active, parentAgentId, parent_agent_id]
      replies:
        session_start: '{"additionalContext": $text, "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": $text}}'
        prompt: '{"additionalContext": $text, "hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": $text}}'
        before_shell: '{"permissionDecision": "deny", "permissionDecisionReason": $text, "hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": $text}}'
        after_edit: '{"additionalContext": $text, "hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": $text}}'
        stop: '{"decision": "block", "reason": $text, "hookSpecificOutput": {"hookEventName": "Stop", "decision": "block", "reason": $text}}'

  cursor:
    shape: flat
    file: .cursor/hooks.json
    user_file: ~/.cursor/hooks.json
    also: [.claude/settings.json, .claude/settings.local.json]
    user_also: [~/.claude/settings.json]
    version: "1"
    packages: start
    start_variable: CURSOR_PROJECT_DIR
    events:
      session_start: sessionStart
      prompt: beforeSubmitPrompt
      before_shell: beforeShellExecution
      after_edit: postToolUse
      stop: stop
    matchers: {after_edit: Write}
    trust: trust the workspace
    dialect:
      signs: [cursor_version]
      command: [command, tool_input.command]
      files: [tool_input.file_path, tool_input.path, file_path]
      repeats: [loop_count, stop_hook_active]
      replies:
        session_start: '{"additional_context": $text}'
        before_shell: '{"permission": "deny", "user_message": $text, "agent_message": $text}'
        after_edit: '{"additional_context": $text}'
        stop: '{"followup_message": $text}'

  opencode:
    shape: plugin
    file: .opencode/plugins/skillc-hooks.js
    user_file: $home/plugins/skillc-hooks.js
    endings: [.js, .ts]
    packages: both
    events: &plugin_events
      session_start: chat.message
      prompt: chat.message
      before_shell: tool.execute.before
      after_edit: tool.execute.after
      stop: session.idle
    matchers: {before_shell: bash, after_edit: edit|write|multiedit|patch|apply_patch}
    dialect: &plugin_dialect
      command: [args.command]
      files: [args.filePath]
      patch: [args.patchText]
      replies: {session_start: $text, prompt: $text, before_shell: $text, after_edit: $text, stop: $text}

  kilo:
    shape: plugin
    file: .kilo/plugins/skillc-hooks.js
    user_file: $home/plugins/skillc-hooks.js
    endings: [.js, .ts]
    packages: both
    events: *plugin_events
    matchers: {before_shell: bash|background_process, after_edit: edit|write|multiedit|patch|apply_patch}
    dialect: *plugin_dialect

  cline:
    shape: scripts
    file: .clinerules/hooks
    endings: [TaskStart, TaskResume, TaskCancel, TaskComplete, UserPromptSubmit, PreToolUse, PostToolUse, PreCompact]
    packages: start
    events: {session_start: TaskStart, before_shell: PreToolUse, after_edit: PostToolUse, stop: TaskComplete}
    hears_errors: false
    dialect:
      tool: [tool_call.name, tool_result.name, preToolUse.toolName, postToolUse.toolName]
      tools:
        before_shell: run_commands|execute_command
        after_edit: editor|apply_patch|write_to_file|replace_in_file
      command: [tool_call.input.commands, tool_call.input, tool_call.input.cmd, preToolUse.parameters.command]
      files: [tool_result.input.path, postToolUse.parameters.path]
      patch: [tool_result.input, tool_result.input.input]
      replies:
        before_shell: '{"cancel": true, "errorMessage": $text}'
        after_edit: '{"contextModification": $text}'

  trae:
    file: .trae/hooks.json
    version: "1"
    packages: start
    start_variable: TRAE_PROJECT_DIR
    events: *claude_events
    matchers: {before_shell: RunCommand, after_edit: Edit|Write}
    dialect:
      signs: [$TRAE_PROJECT_DIR !transcript_path]
      command: [tool_input.command]
      files: [tool_input.file_path]
      repeats: [loop_count, stop_hook_active]
      replies: *claude_replies

  devin:
    file: .devin/hooks.v1.json
    also: [.claude/settings.json, .claude/settings.local.json]
    user_also: [~/.claude/settings.json]
    under: ""
    start_variable: DEVIN_PROJECT_DIR
    events: *claude_events
    matchers: {before_shell: ^exec$, after_edit: ^(edit|write)$}
    dialect:
      signs: [$DEVIN_PROJECT_DIR !permission_mode]
      command: [tool_input.command]
      files: [tool_input.file_path]
      replies:
        session_start: '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": $text}}'
        prompt: '{"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": $text}}'
        before_shell: '{"decision": "block", "reason": $text}'
        after_edit: '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": $text}}'
        stop: '{"decision": "block", "reason": $text}'

  kiro:
    shape: listed
    file: .kiro/hooks/skillc.json
    user_file: $home/hooks/skillc.json
    endings: [.json]
    version: '"v1"'
    packages: start
    events: *claude_events
    matchers: {before_shell: shell, after_edit: write}
    dialect:
      command: [tool_input.command]
      files: [tool_input.path]
      replies: {session_start: plain, prompt: plain, before_shell: status}
