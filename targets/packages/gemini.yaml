title: Gemini CLI extension
source: github.com/google-gemini/gemini-cli, docs/extensions/reference.md
tool: gemini
folders: $name/skills
layout: gemini
alone:
  manual: {$name/commands: gemini-command}
  always: {$name/GEMINI.md: block}
manifests:
  $name/gemini-extension.json: gemini-extension.json.j2
