registry: npm
package: "@qwen-code/qwen-code"
version: 0.24.4
command: qwen
# Nothing less than `--yolo` approves the `skill` tool.
arguments: [--auth-type, openai, --yolo, -p, "{prompt}"]
invoke: [--auth-type, openai, -p, "/{name} {arguments}"]
environment: {OPENAI_BASE_URL: "{url}/v1", OPENAI_API_KEY: dummy-key, OPENAI_MODEL: mock-model}
home:
  .qwen/settings.json: |
    {"privacy": {"usageStatisticsEnabled": false}, "memory": {"enableManagedAutoMemory": false}}
listing:
  after: "<available_skills>"
  entry: '<name>\n(?P<name>[a-z0-9-]+)\n</name>\n<description>\n(?P<shown>.*)'
load: {tool: skill, arguments: {skill: "{name}"}}
read: {tool: read_file, arguments: {file_path: "{path}"}}
equipment:
  shell: {tool: run_shell_command, arguments: {command: "{command}"}}
  write: {tool: write_file, arguments: {file_path: "{path}", content: "sample\n"}}
  call: [{tool: tool_call, arguments: {name: "mcp__{server}__{tool}", arguments: {}}}]
  delegate:
    - tool: agent
      arguments: {subagent_type: "{name}", description: test, prompt: "{task}", run_in_background: false}
  server_tool: mcp__{server}__{tool}
  offers:
    {read_file: [read], edit: [edit], notebook_edit: [edit], write_file: [write], run_shell_command: [shell],
     grep_search: [grep], glob: [glob], web_fetch: [fetch], web_search: [web-search]}
  harmless: [skill]
