title: Trae
evidence: reported
source: docs.trae.ai/ide
project:
  skills: [.trae/skills]
  always: {.trae/rules: trae-rule}
  files: {.trae/rules: trae-rule}
  manual: {.trae/commands: markdown-command}
user:
  skills: [~/.trae/skills]
  manual: {~/.trae/commands: markdown-command}
loading: {keys: [scene]}
