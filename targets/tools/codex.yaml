title: Codex
aliases: [codex-cli]
evidence: observed
source: github.com/openai/codex
project:
  skills: [.agents/skills, .codex/skills]
  always: {AGENTS.md: block, AGENTS.override.md: block}
  manual: {.agents/skills: skill, .codex/skills: skill}
  hides: {AGENTS.override.md: [AGENTS.md]}
home: {default: ~/.codex, variable: CODEX_HOME}
user:
  skills: [~/.agents/skills, $home/skills]
  always: {$home/AGENTS.md: block, $home/AGENTS.override.md: block}
  manual: {~/.agents/skills: skill, $home/skills: skill}
  hides: {$home/AGENTS.override.md: [$home/AGENTS.md]}
manual_file: {path: agents/openai.yaml, key: policy.allow_implicit_invocation, value: "false"}
lists: names
merges_copies: false
limits: {skill: 40000, block: 32768, names: 21000, name_entry: 45}
notes: {auto: "Codex lists names only. With `index: {inline: true}` it sees descriptions too."}
loading:
  drops: [bom, not-utf8, text-above, long-name, no-description, dot-folder, linked-file]
