title: Qwen Code
aliases: [qwen-code]
evidence: observed
source: github.com/QwenLM/qwen-code
project:
  skills: [.agents/skills, .qwen/skills]
  always: {.qwen/rules: paths-rule, AGENTS.md: block, QWEN.md: block}
  files: {.qwen/rules: paths-rule}
  manual: {.agents/skills: skill, .qwen/skills: skill}
  imports: [QWEN.md]
glob_traits: [groups, negation-matches]
home: {default: ~/.qwen, variable: QWEN_HOME}
user:
  skills: [~/.agents/skills, $home/skills]
  always: {$home/rules: paths-rule}
  files: {$home/rules: paths-rule}
  manual: {~/.agents/skills: skill, $home/skills: skill}
inherits: [block, rule]
root_only: [rule]
# A tool's result loses its middle past 25,000 characters, and it adds a few lines to a skill.
limits: {skill: 24500, unit: characters}
loading:
  prefers: [.qwen/skills]
  drops: [text-above, no-name, no-description, nested]
  keys: [allowedTools, disable-model-invocation, user-invocable, priority, hooks, paths]
