title: Cursor
evidence: documented
source: cursor.com/docs/skills, cursor.com/docs/rules, cursor.com/help/customization/rules
project:
  skills: [.agents/skills, .cursor/skills, .claude/skills, .codex/skills]
  always: {.cursor/rules: mdc-rule, AGENTS.md: block, CLAUDE.md: block}
  files: {.cursor/rules: mdc-rule}
  manual: {.agents/skills: skill, .cursor/skills: skill, .claude/skills: skill, .codex/skills: skill}
user:
  skills: [~/.agents/skills, ~/.cursor/skills, ~/.claude/skills, ~/.codex/skills]
  manual: {~/.agents/skills: skill, ~/.cursor/skills: skill, ~/.claude/skills: skill, ~/.codex/skills: skill}
loading: {keys: [disable-model-invocation, paths]}
