# The kinds of file that tools read. A descriptor pairs each place that a tool reads with a form.
#
#   kind      skill: a folder for each skill. rule, command: a file for each skill.
#             block: one marked block, in a file that people may write in too.
#   syntax    How the smoke checks parse it back, and `globs` is the key that they look for there.
#   unsafe    Text that the tool would expand or run. A skill that holds it gets a pointer instead.
#   spelling  Of arguments and the like, from spellings.yaml. In a skills folder, its readers decide.

skill: {kind: skill, template: skill.md.j2, spelling: source}
block: {kind: block, template: plain.md.j2, syntax: plain}

paths-rule: {kind: rule, template: paths-rule.md.j2, globs: paths}
mdc-rule: {kind: rule, suffix: .mdc, template: bare-globs-rule.md.j2, syntax: lines, globs: globs}
trae-rule: {kind: rule, template: bare-globs-rule.md.j2, syntax: lines, globs: globs}
copilot-instructions: {kind: rule, suffix: .instructions.md, template: apply-to.md.j2, globs: applyTo}
continue-rule: {kind: rule, template: continue.md.j2, globs: globs}
windsurf-rule: {kind: rule, template: windsurf-rule.md.j2, syntax: lines, globs: globs}
antigravity-rule: {kind: rule, template: antigravity-rule.md.j2, globs: globs, unsafe: ["@["]}
kiro-steering:
  kind: rule
  template: kiro-steering.md.j2
  globs: fileMatchPattern
  unsafe: ["#[[file:", "#[[folder:"]
plain-rule: {kind: rule, template: plain.md.j2, syntax: plain}

claude-command: {kind: command, template: skill.md.j2, spelling: claude-command}
continue-prompt: {kind: command, template: continue.md.j2}
gemini-command:
  kind: command
  suffix: .toml
  template: command.toml.j2
  longest_name: 50
  syntax: toml
  spelling: gemini
markdown-command: {kind: command, template: command.md.j2}
opencode-command: {kind: command, template: command.md.j2, spelling: opencode}
plain-command: {kind: command, template: plain.md.j2, syntax: plain}
