title: Gemini CLI
aliases: [gemini-cli]
evidence: observed
source: github.com/google-gemini/gemini-cli
project:
  skills: [.agents/skills, .gemini/skills]
  always: {AGENTS.md: block, GEMINI.md: block}
  manual: {.gemini/commands: gemini-command}
  imports: [GEMINI.md]
  setting:
    file: .gemini/settings.json
    key: context.fileName
    default: [GEMINI.md]
    governs: [AGENTS.md, GEMINI.md]
    adds: [AGENTS.md, GEMINI.md]
# The variable stands in for the home folder, so it moves `.agents` too.
home: {default: "~", variable: GEMINI_CLI_HOME}
user:
  skills: [$home/.agents/skills, $home/.gemini/skills]
  always: {$home/.gemini/GEMINI.md: block}
  manual: {$home/.gemini/commands: gemini-command}
drops_mentions: true
merges_copies: false
inherits: [block]
loading:
  picks_winner: true  # with a warning
  drops: [text-above, no-name, no-description, nested, dot-folder]
  repeats_imports: true
