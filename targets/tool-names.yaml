# What coding tools call the tools that they give their model.
# `Vocabulary`, in skillc/frontends/tool_names.py, says what each key means.

vocabularies:
  # skillc's own words, which belong to no tool.
  portable:
    names: {read: read, edit: [edit, write], shell: shell, search: [grep, glob], web: [fetch, web-search]}
    mcp_tool: "mcp:{server}/{tool}"
    mcp_server: ["mcp:{server}"]
  claude:
    names:
      {Read: read, Edit: edit, Write: write, Bash: shell, Grep: grep, Glob: glob, WebFetch: fetch,
       WebSearch: web-search}
    aliases: {MultiEdit: edit}
    mcp_tool: mcp__{server}__{tool}
    mcp_server: ["mcp__{server}", "mcp__{server}__*"]
  # Of agent and prompt files. The aliases are VS Code's older names, and those of single tools.
  copilot:
    names: {read: read, edit: [edit, write], execute: shell, search: [grep, glob], web: [fetch, web-search]}
    aliases:
      {editFiles: [edit, write], edit/editFiles: [edit, write], createFile: write, edit/createFile: write,
       shell: shell, bash: shell, terminal: shell, runCommands: shell, runInTerminal: shell,
       runCommands/runInTerminal: shell, execute/runInTerminal: shell, fetch: fetch, web/fetch: fetch,
       read_file: read, view: read, grep_search: grep, grep: grep, glob: glob, search/textSearch: grep,
       search/fileSearch: glob, readFile: read, read/readFile: read, codebase: [grep, glob], search/codebase: [grep, glob]}
    mcp_tool: "{server}/{tool}"
    mcp_server: ["{server}/*"]
  gemini:
    names:
      {read_file: read, replace: edit, write_file: write, run_shell_command: shell, grep_search: grep, glob: glob,
       web_fetch: fetch, google_web_search: web-search}
    mcp_tool: mcp_{server}_{tool}
    mcp_server: ["mcp_{server}_*"]
  qwen:
    names:
      {read_file: read, edit: edit, write_file: write, run_shell_command: shell, grep_search: grep, glob: glob,
       web_fetch: fetch, web_search: web-search}
    aliases:
      {Read: read, ReadFile: read, Edit: edit, Write: write, WriteFile: write, Bash: shell, Shell: shell,
       Grep: grep, Glob: glob, WebFetch: fetch, WebSearch: web-search}
    mcp_tool: mcp__{server}__{tool}
    mcp_server: ["mcp__{server}", "mcp__{server}__*"]
  opencode:
    names: {read: read, edit: edit, write: write, bash: shell, grep: grep, glob: glob, webfetch: fetch}
    mcp_tool: "{server}_{tool}"
  # Of an agent's `permission`, where one name covers every way to change a file.
  opencode-permissions:
    names:
      {read: read, edit: [edit, write], bash: shell, grep: grep, glob: glob, webfetch: fetch,
       websearch: web-search}
    aliases: {write: [edit, write]}
    mcp_tool: "{server}_{tool}"
    mcp_server: ["{server}_*"]
  cline:
    names:
      {read_files: read, editor: [edit, write], run_commands: shell, search_codebase: grep,
       fetch_web_content: fetch}
  kiro:
    names: {read: [read, grep, glob], write: [edit, write], shell: shell, web: [fetch, web-search]}
    mcp_tool: "@{server}/{tool}"
    mcp_server: ["@{server}"]
  devin:
    names: {read: read, edit: edit, write: write, exec: shell, grep: grep, glob: glob, webfetch: fetch}
    mcp_tool: mcp__{server}__{tool}
  # Its groups of tools. `mcp` is every server at once.
  roo:
    names: {read: [read, grep, glob], edit: [edit, write], command: shell}
