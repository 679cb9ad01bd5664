# The frontmatter that changes how a skill runs, as each tool spells it.
# `KeyStyle`, in skillc/frontends/key_styles.py, says what each key means.
# A tool that has no style here acts on the `loading.keys` of its descriptor, in a skills folder.

# These values ask for what a tool does anyway.
defaults:
  model: [inherit]
  user-invocable: ["true"]
  background: ["false"]
  shell: [bash]

styles:
  # Sources have this one.
  claude:
    tools: [claude]
    forms: [skill, claude-command]
    places: [.claude/commands, .claude/skills]
    keys: [allowed-tools, disallowed-tools, argument-hint, model, effort, context, agent, background, hooks,
      shell, user-invocable, when_to_use]
    vocabulary: claude
    approves: allowed-tools
    models: '(opus|sonnet|haiku|fable|opusplan|default|best)(\[1m\])?|claude-.+'
    model_aliases: {opus: '(?i).*claude.*opus.*', sonnet: '(?i).*claude.*sonnet.*', haiku: '(?i).*claude.*haiku.*'}
  # It sends any `model` to its provider as typed. A command without `*` is a prefix to it.
  qwen:
    tools: [qwen]
    forms: [skill]
    places: [.qwen/skills]
    keys: [allowedTools, argument-hint, model, hooks, user-invocable, when_to_use]
    vocabulary: qwen
    approves: allowedTools
    models: '(?i)qwen.*|fast'
  # A model or an agent that it does not know stops the command.
  opencode:
    tools: [opencode, kilo]
    forms: [opencode-command]
    places: [.opencode/commands, .kilo/commands]
    keys: [agent, model, subtask]
    forks: subtask
    models: '[\w.-]+/\S+'
    names_agent: [agent]
    agents: {explore: Explore, general: general-purpose, plan: Plan}
    subagents: [explore, general]
    default_agents: [build, code]
    agents_without: {plan: [edit, write], explore: [edit, write], ask: [edit, write]}
  copilot:
    tools: [copilot]
    forms: [skill]
    keys: [allowed-tools, argument-hint, context, user-invocable]
  copilot-prompt:
    places: [.github/prompts]
    keys: [argument-hint, model, tools, agent, mode]
    vocabulary: copilot
    limits: tools
    names_agent: [agent, mode]
    agents_without: {ask: [edit, write, shell], plan: [edit, write, shell], edit: [shell]}
  # Its `allowed-tools`, `model` and `agent` take names of its own.
  devin: {tools: [devin], forms: [skill], keys: [argument-hint]}
  roo: {tools: [roo], forms: [markdown-command], keys: [argument-hint]}
