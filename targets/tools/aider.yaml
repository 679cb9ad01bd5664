title: Aider
evidence: observed
source: aider.chat/docs/usage/conventions.html
# Aider loads only what `read:` names. Its index says where each skill is, for `/read`.
project:
  skills: [.agents/skills, .claude/skills]
  always: {.agents/aider.md: block, AGENTS.md: block}
  files: {.agents/skill-files: skill}
  manual: {.agents/skill-files: skill}
  index: [.agents/aider.md]
  setting:
    file: .aider.conf.yml
    key: read
    governs: [.agents/aider.md, AGENTS.md]
    adds: [.agents/aider.md]
user:
  skills: [~/.agents/skills]
  always: {~/.agents/aider.md: block}
  files: {~/.agents/skill-files: skill}
  manual: {~/.agents/skill-files: skill}
  index: [~/.agents/aider.md]
  setting:
    file: ~/.aider.conf.yml
    key: read
    governs: [~/.agents/aider.md]
    adds: [~/.agents/aider.md]
lists: nothing
inherits: []
notes:
  auto: Aider has no skills. It reads the index, and asks for a skill's file when it needs it.
  manual: Type `/read` and the skill's path.
# The index leaves a manual skill out.
loading: {keys: [disable-model-invocation]}
