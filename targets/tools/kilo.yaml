title: Kilo Code
aliases: [kilocode, kilo-code]
evidence: observed
source: github.com/Kilo-Org/kilocode
project:
  skills: [.agents/skills, .kilo/skills, .claude/skills]
  always: {AGENTS.md: block, .kilo/rules: plain-rule, CLAUDE.md: block}
  manual: {.kilo/commands: opencode-command}
  hides: {AGENTS.md: [CLAUDE.md, CONTEXT.md], CLAUDE.md: [CONTEXT.md]}
home: {default: ~/.config/kilo, variable: XDG_CONFIG_HOME, below: kilo}
user:
  skills: [~/.kilo/skills]
  always: {$home/AGENTS.md: block}
  manual: {$home/commands: opencode-command}
  also: [~/.agents/skills, ~/.claude/skills]
inherits: [skill, block, command]
limits: {skill: 50000}
loading:
  prefers: [.kilo/skills]
  drops: [text-above, no-name, no-description]
  keys: [agent, model, subtask]
