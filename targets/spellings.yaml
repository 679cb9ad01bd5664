# How tools spell what they fill in as they load a text. `…` is the name, command or path.
# `Spelling`, in skillc/frontends/spellings.py, says what each key means. What is left out becomes words.

spellings:
  words: {}
  # Claude Code's, as sources have it. A text is not changed for it.
  source:
    arguments: $ARGUMENTS
    first: "0"
    named: $…
    command: "!`…`"
    file: "@…"
    folder: ${CLAUDE_SKILL_DIR}
  claude:
    arguments: $ARGUMENTS
    first: "0"
    named: $…
    command: "!`…`"
    file: "@…"
    folder: ${CLAUDE_SKILL_DIR}
    escapes: true
  # A command has no folder, and Claude Code leaves the variable as it is.
  claude-command:
    arguments: $ARGUMENTS
    first: "0"
    named: $…
    command: "!`…`"
    file: "@…"
    escapes: true
  # People write these for any tool. Only Copilot CLI is known to fill them in.
  copilot: {arguments: $ARGUMENTS, first: "0", borrowed_from: claude}
  vscode: {named: "${input:…}"}
  gemini:
    arguments: "{{args}}"
    command: "!{…}"
    file: "@{…}"
    expands: '[!@]\{|\{\{args\}\}'
  # It replaces `$1` even after a backslash, and runs a command wherever one stands.
  opencode:
    arguments: $ARGUMENTS
    first: "1"
    command: "!`…`"
    file: "@…"
    expands: '\$\d|\$ARGUMENTS|!`[^`]+`'
