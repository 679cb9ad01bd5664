title: Roo Code
aliases: [roo-code]
evidence: documented
source: github.com/RooCodeInc/Roo-Code
project:
  skills: [.agents/skills, .roo/skills]
  always: {.roo/rules: plain-rule, AGENTS.md: block}
  manual: {.roo/commands: markdown-command}
  hides: {.roo/rules: [.roorules, .clinerules], .roorules: [.clinerules], AGENTS.md: [AGENT.md]}
user:
  skills: [~/.agents/skills, ~/.roo/skills]
  always: {~/.roo/rules: plain-rule}
  manual: {~/.roo/commands: markdown-command}
loading: {prefers: [.roo/skills], drops: [no-name, no-description, long-name, long-description], keys: [mode]}
