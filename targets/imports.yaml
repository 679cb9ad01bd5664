# Where tools and other generators keep their files, and how each is read.

# Among copies of one text, the earlier place is the original. The first skills folder of every
# other tool is added from its descriptor. A place with no `tool` is another generator's sources.
places:
  .skills: {skills: true, lone_files: true, manifest: skills.yaml}
  .rulesync/skills: {skills: true, dialect: rulesync-skill}
  .rulesync/commands: {dialect: rulesync-command}
  .rulesync/rules: {dialect: rulesync-rule}
  .ruler/skills: {skills: true}
  .ruler: {dialect: plain, skip: [agents]}

  .agents/skills: {tool: codex, skills: true}
  .claude/skills: {tool: claude, skills: true}
  .cursor/skills: {tool: cursor, skills: true}
  .github/skills: {tool: copilot, skills: true}
  .codex/skills: {tool: codex, skills: true}
  .gemini/skills: {tool: gemini, skills: true}
  .opencode/skills: {tool: opencode, skills: true}
  .opencode/skill: {tool: opencode, skills: true}
  .cline/skills: {tool: cline, skills: true}
  .clinerules/skills: {tool: cline, skills: true}
  .kilo/skills: {tool: kilo, skills: true}
  .kilocode/skills: {tool: kilo, skills: true}
  .qwen/skills: {tool: qwen, skills: true}
  .roo/skills: {tool: roo, skills: true}
  .agent/skills: {tool: antigravity, skills: true}

  .claude/commands: {tool: claude, dialect: claude-command, loaded_as: listed-command, separator: ":"}
  .cursor/commands: {tool: cursor, dialect: command}
  .github/prompts: {tool: copilot, dialect: copilot-prompt, endings: [.prompt.md]}
  .continue/prompts: {tool: continue, dialect: continue-prompt, unread: [.prompt, .yaml, .yml]}
  .gemini/commands: {tool: gemini, dialect: gemini-command, endings: [.toml], separator: ":"}
  .opencode/commands: {tool: opencode, dialect: opencode-command}
  .kilo/commands: {tool: kilo, dialect: opencode-command}
  .qwen/commands: {tool: qwen, dialect: qwen-command, unread: [.toml], separator: ":"}
  .roo/commands: {tool: roo, dialect: roo-command}
  .trae/commands: {tool: trae, dialect: command}
  .clinerules/workflows: {tool: cline, dialect: command}
  .cline/workflows: {tool: cline, dialect: command}
  .windsurf/workflows: {tool: windsurf, dialect: command}

  .cursor/rules: {tool: cursor, dialect: cursor, endings: [.mdc]}
  .github/instructions:
    {tool: copilot, dialect: copilot, loaded_as: copilot-cli, endings: [.instructions.md]}
  .claude/rules: {tool: claude, dialect: paths}
  .continue/rules: {tool: continue, dialect: continue, unread: [.yaml, .yml]}
  .trae/rules: {tool: trae, dialect: trae}
  .clinerules: {tool: cline, dialect: cline, endings: [.md, .txt], name: cline-rules, skip: [hooks]}
  .cline/rules: {tool: cline, dialect: cline, endings: [.md, .txt]}
  .windsurf/rules: {tool: windsurf, dialect: windsurf}
  .devin/rules: {tool: devin, dialect: windsurf}
  .agents/rules: {tool: antigravity, dialect: antigravity, nested: false}
  .agent/rules: {tool: antigravity, dialect: windsurf, nested: false}
  .kiro/steering: {tool: kiro, dialect: kiro, nested: false}
  .qwen/rules: {tool: qwen, dialect: qwen}
  .roo/rules: {tool: roo, dialect: plain, endings: [.md, .txt]}
  .kilo/rules: {tool: kilo, dialect: plain}
  .kilocode/rules: {tool: kilo, dialect: plain}
  .cursorrules: {tool: cursor, dialect: plain, name: cursorrules}
  .github/copilot-instructions.md:
    tool: copilot
    dialect: plain
    name: copilot-instructions
    stays: Copilot Chat on github.com reads no other file
  .windsurfrules: {tool: windsurf, dialect: plain, name: windsurfrules}
  .roorules: {tool: roo, dialect: plain, name: roorules}

# A file that is named on the command line and lies in no place, by the first ending that fits.
loose:
  .mdc: cursor
  .instructions.md: copilot
  .prompt.md: copilot-prompt
  .cursorrules: plain
# A plain `.md` there is read by the first of these keys that it has.
by_key:
  trigger: windsurf
  inclusion: kiro
  applyTo: copilot
  alwaysApply: cursor
  paths: markdown
  globs: markdown

# People write in these, so they are never imported.
shared_files: [AGENTS.md, CLAUDE.md, .claude/CLAUDE.md, GEMINI.md, QWEN.md]

# People use these in any repository, so skillc takes nothing from them even where they are no target.
always_guarded: [claude, codex, copilot, gemini]

# skillc lists these, and never writes them. By tool and path, the key; none for a whole file or folder.
permission_rules:
  claude: {.claude/settings.json: permissions}
  codex: {.codex/rules: "", .codex/config.toml: approval_policy}
  cursor: {.cursor/cli.json: permissions}
  gemini: {.gemini/policies: "", .gemini/settings.json: tools.allowed}
  kilo: {kilo.json: permission, kilo.jsonc: permission}
  opencode: {opencode.json: permission, opencode.jsonc: permission}
  qwen: {.qwen/settings.json: permissions}
ignore_files:
  aider: [.aiderignore]
  cline: [.clineignore]
  continue: [.continueignore]
  cursor: [.cursorignore, .cursorindexingignore]
  gemini: [.geminiignore]
  kilo: [.kilocodeignore]
  kiro: [.kiroignore]
  qwen: [.qwenignore]
  roo: [.rooignore]
  windsurf: [.codeiumignore]

# Every home of subagents, servers or hooks is, or lies in, one of these.
equipment_signs: [.mcp.json, .roomodes, "opencode.json*", "kilo.json*", ".*/agents", ".*/hooks*", ".*/plugins", ".*/mcp*",
  ".claude/settings*", .codex/config.toml, .gemini/settings.json, .github/copilot, .kiro/settings, .qwen/settings.json]

# Where a repository keeps the skills that it ships to other people, if not at its root. No tool loads them from there.
shipped: [skills, "plugins/*/skills"]
# Any other skill that git lists is shipped too, unless it lies below one of these, or of `samples`.
not_shipped: [".*", test, tests, __tests__, "test[-_]*", "*[-_]tests", e2e, evals, "*fixture*", example, examples, samples,
  dist, build]

# The signs of a skill that was installed from elsewhere: by `npx skills`, apm and `gh skill`.
installer_locks:
  skills-lock.json: {key: skills, origin_key: sourceType}
  .agents/.skill-lock.json: {key: skills, origin_key: sourceType}
  apm.lock.yaml: {key: dependencies, origin_key: source, paths_key: deployed_files}
  apm.lock: {key: dependencies, origin_key: source, paths_key: deployed_files}
installer_keys: [github-tree-sha]
# A link into one of these leads nowhere until the packages are installed.
package_folders: [node_modules, .venv]

# Below a folder of one of these names, a tool's files are samples, or are meant for another project.
samples: [template, templates, fixture, fixtures, __fixtures__, testdata, test-data, assets, vendor, third_party,
  node_modules]

# What rulesync and ruler put around the texts that they join, as patterns for whole lines.
seams:
  - '<!-- (Generated by Ruler|Source: .*) -->'
  - '---|Source: \S+'
  - 'Please also reference the following rules as needed\..*\n+rules\[\d+\].*(\n  .*)*'
  - '# Additional Conventions Beyond the Built-in Functions\n+As this project.*'
# Folders of rulesync's outputs that are no tool's own. Only a copy of an imported rule goes.
copies: [.agents/memories, .opencode/memories]

# Other generators' lists of tools, and the names that they give to skillc's.
generators:
  .rulesync: {file: rulesync.jsonc, key: targets}
  .ruler: {file: .ruler/ruler.toml, key: default_agents}
tool_names:
  agentsmd: codex
  claudecode: claude
  claudecode-legacy: claude
  codexcli: codex
  copilotcli: copilot
  geminicli: gemini
  qwencode: qwen

# Besides the places above, what shows that a tool is in use.
signs:
  aider: [.aider.conf.yml]
  claude: [.claude, CLAUDE.md]
  cline: [.cline]
  codex: [.codex, AGENTS.md]
  continue: [.continue]
  cursor: [.cursor]
  gemini: [.gemini, GEMINI.md]
  kilo: [.kilo, .kilocode]
  kiro: [.kiro]
  opencode: [.opencode, opencode.json, opencode.jsonc]
  qwen: [.qwen, QWEN.md]
  roo: [.roo]
  trae: [.trae]
  windsurf: [.windsurf]

# `Dialect`, in skillc/frontends/native_dialects.py, says what each key means.
dialects:
  plain: {syntax: plain, otherwise: always}
  markdown: {globs: [globs, paths], otherwise: offered, spelling: source}
  cursor:
    syntax: lines
    link_scheme: "mdc:"
    globs: [globs]
    globs_at_root: true
    modes: {alwaysApply: {"true": always, "false": chosen}}
    otherwise: chosen
  trae:
    syntax: lines
    globs: [globs]
    modes: {alwaysApply: {"true": always, "false": chosen}}
    refuses: [scene]
  copilot:
    syntax: lines
    globs: [applyTo]
    everything: ["**", "**/*", "*"]
    otherwise: chosen
  # VS Code offers a file without `applyTo` by its description, but the CLI always sends it.
  copilot-cli: {syntax: lines, globs: [applyTo], everything: ["**", "**/*", "*"]}
  paths: {globs: [paths]}
  qwen: {globs: [paths], globs_at_root: true}
  cline: {globs: [paths], globs_at_root: true, empty_globs: ignored}
  continue:
    globs: [globs]
    globs_at_root: true
    modes:
      invokable: {"true": manual, "false": unsaid}
      alwaysApply: {"true": always, "false": chosen}
    refuses: [regex]
  windsurf:
    syntax: lines
    globs: [globs, glob]
    modes: &triggers
      trigger: {always_on: always, glob: files, model_decision: auto, manual: manual}
  antigravity: {syntax: lines, globs: [globs, glob], modes: *triggers, otherwise: ignored}
  kiro:
    globs: [fileMatchPattern]
    modes: {inclusion: {always: always, filematch: files, auto: auto, manual: manual}}
    otherwise: always
  rulesync-rule:
    globs: [globs]
    everything: ["**", "**/*"]
    sections: [cursor, copilot, claudecode]
    modes:
      localRoot: {"true": personal, "false": unsaid}
      root: {"true": always, "false": unsaid}
      alwaysApply: {"true": always, "false": offered}
    targets: targets

  command: {otherwise: manual}
  claude-command: {otherwise: manual, spelling: source}
  listed-command:
    syntax: lines
    modes: {disable-model-invocation: {"true": manual, "false": auto}}
    otherwise: auto
  copilot-prompt:
    modes: {agent: {agent: manual}, mode: {agent: manual}}
    otherwise: manual
    spelling: vscode
    refuses: [tools, model]
  continue-prompt: {modes: {invokable: {"true": manual}}, otherwise: manual}
  toml-command: {syntax: toml, otherwise: manual}
  gemini-command: {syntax: toml, otherwise: manual, spelling: gemini}
  qwen-command: {otherwise: manual, spelling: gemini}
  opencode-command: {otherwise: manual, spelling: opencode, refuses: [agent, model, subtask]}
  roo-command: {otherwise: manual, refuses: [mode]}
  rulesync-command: {otherwise: manual, spelling: source, sections: [claudecode], targets: targets}
  rulesync-skill: {otherwise: auto, spelling: source, sections: [claudecode], targets: targets}
