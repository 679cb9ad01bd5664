title: Kiro
evidence: documented
source: kiro.dev/docs/steering
project:
  skills: [.kiro/skills]
  always: {.kiro/steering: kiro-steering, AGENTS.md: block}
  files: {.kiro/steering: kiro-steering}
  manual: {.kiro/steering: kiro-steering}
home: {default: ~/.kiro, variable: KIRO_HOME}  # documented for the CLI
user:
  skills: [$home/skills]
  always: {$home/steering: kiro-steering}
  # No `files`: `fileMatch` never fires from this folder (kirodotdev/Kiro#9176).
  manual: {$home/steering: kiro-steering}
