title: Devin Desktop and CLI
evidence: reported
source: docs.devin.ai
project:
  skills: [.devin/skills, .windsurf/skills, .agents/skills, .claude/skills, .github/skills]
  always:
    .devin/rules: windsurf-rule
    .windsurf/rules: windsurf-rule
    AGENTS.md: block
    CLAUDE.md: block
    .cursor/rules: mdc-rule
  files: {.devin/rules: windsurf-rule, .windsurf/rules: windsurf-rule, .cursor/rules: mdc-rule}
  manual:
    .devin/skills: skill
    .windsurf/skills: skill
    .agents/skills: skill
    .claude/skills: skill
    .github/skills: skill
    .windsurf/rules: windsurf-rule
home: {default: ~/.config/devin, windows: $APPDATA/devin, variable: XDG_CONFIG_HOME, below: devin}
user:
  skills: [$home/skills, ~/.agents/skills]
  always: {$home/AGENTS.md: block}
  files: {~/.devin/rules: windsurf-rule}
  manual: {$home/skills: skill, ~/.agents/skills: skill}
manual_keys: {triggers: [user]}
merges_copies: false
limits: {rule: 12000, unit: characters}
loading: {keys: [triggers]}
