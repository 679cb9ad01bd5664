title: OpenCode
evidence: observed
source: opencode.ai/docs
project:
  skills: [.agents/skills, .opencode/skills, .claude/skills]
  always: {AGENTS.md: block, CLAUDE.md: block}
  manual: {.opencode/commands: opencode-command}
  hides: {AGENTS.md: [CLAUDE.md, CONTEXT.md], CLAUDE.md: [CONTEXT.md]}
home: {default: ~/.config/opencode, variable: XDG_CONFIG_HOME, below: opencode}
user:
  skills: [~/.agents/skills, $home/skills, ~/.claude/skills]
  always: {$home/AGENTS.md: block, ~/.claude/CLAUDE.md: block}
  manual: {$home/commands: opencode-command}
  hides: {$home/AGENTS.md: [~/.claude/CLAUDE.md]}
garbles_spellings: true  # `$1` is its first argument, and `$0` gives "undefined"
limits: {skill: 50000}
loading: {drops: [text-above, no-name, no-description], keys: [agent, model, subtask]}
