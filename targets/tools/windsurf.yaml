title: Windsurf
evidence: documented
source: docs.windsurf.com/windsurf/cascade/memories, docs.windsurf.com/windsurf/cascade/skills
project:
  skills: [.windsurf/skills, .agents/skills]
  always: {.windsurf/rules: windsurf-rule, AGENTS.md: block}
  files: {.windsurf/rules: windsurf-rule}
  manual: {.windsurf/workflows: markdown-command}
user:
  skills: [~/.codeium/windsurf/skills, ~/.agents/skills]
  always: {~/.codeium/windsurf/memories/global_rules.md: block}
  manual: {~/.codeium/windsurf/global_workflows: markdown-command}
merges_copies: false
limits: {rule: 12000, unit: characters}
notes: {always: "With `--user`, Windsurf allows 6,000 characters in `global_rules.md`."}
