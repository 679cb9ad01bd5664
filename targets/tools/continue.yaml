title: Continue
evidence: observed
source: github.com/continuedev/continue
project:
  skills: [.continue/skills, .claude/skills]
  always: {.continue/rules: continue-rule, AGENTS.md: block, CLAUDE.md: block}
  files: {.continue/rules: continue-rule}
  manual: {.continue/prompts: continue-prompt}
  hides: {AGENTS.md: [AGENT.md, CLAUDE.md, CODEX.md], AGENT.md: [CLAUDE.md, CODEX.md], CLAUDE.md: [CODEX.md]}
glob_traits: [excludes-last]
home: {default: ~/.continue, variable: CONTINUE_GLOBAL_DIR}
user:
  skills: [$home/skills]
  always: {$home/rules: continue-rule}
  files: {$home/rules: continue-rule}
  manual: {$home/prompts: continue-prompt}
merges_copies: false
inherits: []
notes:
  files: Only the IDE extensions load rules by glob; the CLI never sends them.
  manual: The IDE extensions offer `/NAME`. The CLI takes `--prompt ./.continue/prompts/NAME.md`.
loading:
  drops: [bad-yaml, bom, no-name, no-description, nested, linked-folder]
  keys: [regex]
