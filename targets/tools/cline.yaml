title: Cline
evidence: observed
source: github.com/cline/cline
project:
  skills: [.agents/skills, .cline/skills, .claude/skills]
  always: {.clinerules: paths-rule, AGENTS.md: block, .cline/rules: paths-rule}
  files: {.clinerules: paths-rule, .cline/rules: paths-rule}
  manual: {.clinerules/workflows: plain-command, .cline/workflows: plain-command}
  index: [.clinerules/skillc-index.md, .cline/rules/skillc-index.md]
glob_traits: [groups, negation-matches]
home: {default: ~/.cline, variable: CLINE_DIR}
user:
  skills: [~/.agents/skills, $home/skills]
  always: {$home/rules: paths-rule}
  files: {$home/rules: paths-rule}
  manual: {$home/workflows: plain-command}
  index: [$home/rules/skillc-index.md]
lists: names
inherits: [skill]
root_only: [skill]
limits: {skill: 7500, unit: characters}
notes: {files: The CLI sends a rule with globs from the start; the extension waits for a match.}
loading: {drops: [bad-yaml, nested]}
