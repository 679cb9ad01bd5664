# Where each tool logs its sessions, and what a loaded skill looks like there. All were observed.
# skillc/usage/formats.py explains the keys.
tools:
  claude:
    files: ["projects/*/*.jsonl", "projects/*/*/subagents/**/agent-*.jsonl"]
    is_filed_by_folder: true
    folder: cwd
    turn: {type: user|assistant, message.role: user|assistant}
    idle: {type: "summary|system|progress|attachment|mode|queue-operation|file-history-snapshot|last-prompt|cost-state|atis-latch|tools-used|api-request.*|.*-title|.*-mode|agent-.*"}
    marks: ['"Skill"', SKILL.md, <command-name>, '"commandName"']
    outcome: {toolUseResult.commandName: .+}
    ids: [uuid]
    loads:
      - {row: {type: assistant}, each: message.content, when: {name: Skill}, name: input.skill}
      - {row: {type: assistant}, each: message.content, when: {name: Read}, file: input.file_path}
      - {row: {type: assistant}, each: message.content, when: {name: Bash}, shell: input.command}
      - {row: {type: user}, text: message.content, pattern: &typed '\A(?:<command-message>[^<]*</command-message>\s*)?<command-name>/?([^<]+)<', typed: true}
      - {row: {type: user}, text: message.content.text, pattern: *typed, typed: true}

  codex:
    files: ["sessions/**/rollout-*", "archived_sessions/**/rollout-*"]
    folder: payload.cwd
    turn: {type: response_item, payload.type: message}
    idle: {type: session_meta|event_msg|turn_context|world_state}
    marks: [SKILL.md]
    ids: [payload.id, payload.call_id]
    loads:
      - {row: {type: response_item, payload.type: function_call, payload.name: "exec.*|.*shell.*"}, shell: payload.arguments}
      - {row: {type: response_item, payload.type: custom_tool_call, payload.name: "exec.*"}, shell: payload.input}
      - {row: {type: response_item, payload.role: user}, text: payload.content.text, pattern: '\A<skill>\s*<name>([^<]+)<', typed: true}

  copilot:
    files: ["session-state/*/events.jsonl", "session-state/*.jsonl"]
    folder: data.context.cwd
    turn: {type: user.message|skill.invoked}
    idle: {type: "session[.].*|system[.].*"}
    marks: ['"skill.', SKILL.md]
    outcome: {type: "skill.context_delivered.*"}
    ids: [id]
    loads:
      - {row: {type: "skill.invoked(_ref)?", data.trigger: user-invoked}, name: data.name, typed: true}
      - {row: {type: "skill.invoked(_ref)?"}, name: data.name}
      - {row: {type: tool.execution_start, data.toolName: view}, file: data.arguments.path}
      - {row: {type: tool.execution_start, data.toolName: bash|powershell}, shell: data.arguments.command}
    unlogged: [command]

  gemini:
    files: [".gemini/tmp/*/chats/**/*.json*"]
    folder_file: .project_root
    turn: {type: user|gemini}
    idle: {kind: .+}
    marks: [activate_skill, SKILL.md, displayContent, <activated_skill]
    outcome: {toolCalls.result.functionResponse.response.output: "(?s)<activated_skill .*"}
    ids: [id]
    loads:
      - {each: toolCalls, when: {name: activate_skill}, name: args.name}
      - {each: toolCalls, when: {name: read_file}, file: args.file_path}
      - {each: toolCalls, when: {name: run_shell_command}, shell: args.command}
      - {row: {type: user}, text: displayContent.text, pattern: '\A/(\S+)', typed: true}
    unlogged: [manual]

  qwen:
    files: ["projects/*/chats/**/*.jsonl", "projects/*/subagents/*/*.jsonl"]
    is_filed_by_folder: true
    folder: cwd
    turn: {type: user|assistant, message.role: user|model}
    idle: {type: system}
    marks: ['"skill"', SKILL.md, Base directory for]
    outcome: {message.parts.functionResponse.response.output: "(?s)Base directory for this skill: .*"}
    ids: [uuid]
    loads:
      - {row: {type: assistant}, each: message.parts.functionCall, when: {name: skill}, name: args.skill}
      - {row: {type: assistant}, each: message.parts.functionCall, when: {name: read_file}, file: args.file_path}
      - {row: {type: assistant}, each: message.parts.functionCall, when: {name: run_shell_command}, shell: args.command}
      - {row: {type: user}, text: message.parts.text, pattern: &based '(?m)^Base directory for this skill: .*[/\\]([^/\\\n]+)$', typed: true}
    unlogged: [command]

  opencode:
    home: {default: ~/.local/share/opencode, variable: XDG_DATA_HOME, below: opencode}
    files: ["opencode*.db"]
    storage: sqlite
    sessions_query: &sessions SELECT id, directory FROM session
    rows_query: &rows >-
      SELECT message.time_created, CAST(part.data AS BLOB) FROM part
      JOIN message ON message.id = part.message_id WHERE part.session_id = ?
    turn: &turn {type: text|tool}
    idle: &idle {type: step-start|step-finish|file}
    marks: &marks ['"skill"', SKILL.md, Base directory for]
    outcome: &outcome {state.output: "(?s)<skill_content .*"}
    ids: &ids [callID, state.time.start]
    loads: &loads
      - {row: {type: tool, tool: skill, state.status: completed}, name: state.input.name}
      - {row: {type: tool, tool: read, state.status: completed}, file: state.input.filePath}
      - {row: {type: tool, tool: bash, state.status: completed}, shell: state.input.command}
      - {row: {type: text}, text: text, pattern: *based, typed: true}
    unlogged: [command]

  kilo:
    home: {default: ~/.local/share/kilo, variable: XDG_DATA_HOME, below: kilo}
    files: ["kilo*.db"]
    storage: sqlite
    sessions_query: *sessions
    rows_query: *rows
    turn: *turn
    idle: *idle
    marks: *marks
    outcome: *outcome
    ids: *ids
    loads: *loads
    unlogged: [command, manual]

  cline:
    files: ["data/sessions/*/*.messages.json"]
    storage: document
    rows: messages
    folder_file: "{folder}.json"
    folder: cwd
    time: ts
    turn: {role: user|assistant, content.type: .+}
    marks: ['"skills"', SKILL.md, <command-name>]
    outcome: {content.content: "(?s)<command-name>.*"}
    ids: [id]
    loads:
      - {each: content, when: {type: tool_use, name: skills}, name: input.skill}
      - {each: content, when: {type: tool_use, name: read_files}, file: input.files.path}
      - {each: content, when: {type: tool_use, name: run_commands}, shell: input.commands}
    unlogged: [command, manual]
