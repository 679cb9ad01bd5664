registry: npm
package: "@google/gemini-cli"
version: 0.72.0
command: gemini
# In any other approval mode a headless Gemini has no `activate_skill`.
arguments: [-m, gemini-2.5-pro, --approval-mode, yolo, -p, "{prompt}"]
invoke: [-m, gemini-2.5-pro, -p, "/{name} {arguments}"]
environment:
  GOOGLE_GEMINI_BASE_URL: "{url}"
  GEMINI_API_KEY: dummy-key
  GEMINI_CLI_TRUST_WORKSPACE: "true"
home:
  .gemini/settings.json: |
    {"security": {"auth": {"selectedType": "gemini-api-key"}},
     "privacy": {"usageStatisticsEnabled": false}}
listing:
  after: "<available_skills>"
  entry: '<name>(?P<name>[^<]+)</name>\s*<description>(?P<shown>(?s:.*?))</description>'
load: {tool: activate_skill, arguments: {name: "{name}"}}
read: {tool: read_file, arguments: {file_path: "{path}"}}
rewrites: {"<!-- Import failed": "Gemini takes `@word` for an import, and drops it; use a code span"}
equipment:
  # What accepting the dialog about new agents records.
  digested: .gemini/agents/*.md
  home: {.gemini/acknowledgments/agents.json: '{"{start}": {digests}}'}
  shell: {tool: run_shell_command, arguments: {command: "{command}"}}
  write: {tool: write_file, arguments: {file_path: "{path}", content: "sample\n"}}
  call: [{tool: "mcp_{server}_{tool}"}]
  delegate: [{tool: invoke_agent, arguments: {agent_name: "{name}", prompt: "{task}"}}]
  finish: {tool: complete_task, arguments: {result: ok, response: ok}}
  server_tool: mcp_{server}_{tool}
  offers:
    {read_file: [read], read_many_files: [read], list_directory: [read, glob], replace: [edit],
     write_file: [write], run_shell_command: [shell], grep_search: [grep], glob: [glob], web_fetch: [fetch],
     google_web_search: [web-search]}
  harmless: [complete_task, activate_skill]
