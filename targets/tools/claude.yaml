title: Claude Code
aliases: [claude-code]
evidence: observed
source: code.claude.com/docs/en/skills
project:
  skills: [.claude/skills]
  always: {.claude/rules: paths-rule, AGENTS.md: block, .claude/CLAUDE.md: block, CLAUDE.md: block}
  files: {.claude/rules: paths-rule}
  manual: {.claude/skills: skill, .claude/commands: claude-command}
  hides:
    CLAUDE.md: [AGENTS.md]
    .claude/CLAUDE.md: [AGENTS.md]
    CLAUDE.local.md: [AGENTS.md]
  hides_above: true
  personal: [CLAUDE.local.md]
  imports: [CLAUDE.md, .claude/rules, .claude/CLAUDE.md]
glob_traits: [slash-anchors, excludes-in-order]
home: {default: ~/.claude, variable: CLAUDE_CONFIG_DIR}
user:
  skills: [$home/skills]
  always: {$home/rules: paths-rule}
  files: {$home/rules: paths-rule}
  manual: {$home/skills: skill, $home/commands: claude-command}
spelling: claude
reserved: [synced]
limits: {listing: 8000, listing_entry: 4, context: 200000}
loading:
  names_by_folder: true
  drops: [nested]
  everything: ["**"]
  imports: [AGENTS.md, CLAUDE.local.md]
  import_depth: 4
  stays_inside: true  # until the user approves more
  keys: [allowed-tools, disallowed-tools, disable-model-invocation, user-invocable, argument-hint, arguments,
    when_to_use, model, effort, context, agent, background, hooks, paths, shell]
