title: GitHub Copilot
aliases: [github-copilot, copilot-cli]
evidence: observed
source: code.visualstudio.com/docs, docs.github.com/copilot
project:
  skills: [.agents/skills, .github/skills, .claude/skills]
  always:
    .github/instructions: copilot-instructions
    AGENTS.md: block
    .claude/rules: paths-rule
    CLAUDE.md: block
    .github/copilot-instructions.md: block
  files: {.github/instructions: copilot-instructions, .claude/rules: paths-rule}
  manual: {.agents/skills: skill, .github/skills: skill, .claude/skills: skill}
  # docs.github.com/copilot/reference/custom-instructions-support
  editions:
    on github.com: [.github/copilot-instructions.md]
    in code review: [.github/copilot-instructions.md, .github/instructions]
    in JetBrains: [.github/copilot-instructions.md, .github/instructions]
    in the cloud agent:
      [.github/copilot-instructions.md, .github/instructions, AGENTS.md, CLAUDE.md, GEMINI.md]
  # Only the CLI reads these, so they count against a layout but never serve it.
  also: [GEMINI.md]
  imports: [CLAUDE.md, AGENTS.md, .github/copilot-instructions.md]
home: {default: ~/.copilot, variable: COPILOT_HOME}
user:
  skills: [$home/skills]
  always: {$home/instructions: copilot-instructions}
  files: {$home/instructions: copilot-instructions}
  manual: {$home/skills: skill}
  also: [~/.agents/skills]  # unless COPILOT_HOME is set
spelling: copilot
globs_from_root: true
notes:
  always: VS Code also reads `.claude/CLAUDE.md`, and gets a second copy of a block there.
  manual: "`copilot -p` takes no slash commands, so it cannot start a manual skill."
limits: {listing: 15000, listing_entry: 90, names: 5000, name_entry: 2}
loading:
  also: [.claude/commands]
  flat: [.claude/commands]
  as_skills: [.claude/commands]
  prefers: [.github/skills]
  drops: [bad-yaml, text-above, long-name, long-description, hint-as-list, in-skill, dot-folder]
  space_in_names: "-"
  keys: [allowed-tools, disable-model-invocation, user-invocable, argument-hint, context, agent, model, tools,
    excludeAgent]
  everything: ["**", "**/*", "*"]
  import_depth: 8
  repeats_imports: true
  merges_texts: true
