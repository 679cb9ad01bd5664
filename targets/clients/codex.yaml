registry: npm
package: "@openai/codex"
version: 0.177.4
command: codex
arguments: [exec, --skip-git-repo-check, "{prompt}"]
invoke: [exec, --skip-git-repo-check, "${name} {arguments}"]
environment: {MOCK_API_KEY: dummy-key}
home:
  # Newer models call their tools through code, which the recording model does not write.
  .codex/config.toml: |
    model = "gpt-5.5"
    model_provider = "mock"
    [model_providers.mock]
    name = "mock"
    base_url = "{url}/v1"
    env_key = "MOCK_API_KEY"
    wire_api = "responses"
listing:
  after: "### Available skills"
  entry: '^- (?P<name>.+?): (?P<shown>.*?) ?\(file: .*\)$'
  room: 20000
# Codex has no tool for skills: its model reads the file.
load: &cat {tool: exec_command, arguments: {cmd: "cat {shell_path}", login: false}}
read: *cat
refusal: "bwrap: "
equipment:
  # The flag stands for the review in `/hooks`, which a headless Codex does not offer.
  arguments: [--sandbox, workspace-write, --dangerously-bypass-hook-trust]
  for_each_server: [-c, 'mcp_servers.{name}.default_tools_approval_mode="approve"']
  home:
    .codex/config.toml: |
      [projects."{project}"]
      trust_level = "trusted"
  shell: {tool: exec_command, arguments: {cmd: "{command}", login: false}}
  write:
    tool: apply_patch
    form: text
    arguments: {input: "*** Begin Patch\n*** Add File: {path}\n+sample\n*** End Patch\n"}
  # A model finds both kinds only by a search.
  call:
    - {tool: tool_search, form: search, arguments: {query: "{server} {tool}"}}
    - {tool: "{tool}", namespace: "mcp__{server}"}
  delegate:
    - {tool: tool_search, form: search, arguments: {query: spawn_agent}}
    - {tool: spawn_agent, namespace: multi_agent_v1, arguments: {agent_type: "{name}", message: "{task}"}}
  delegates_in_background: true
  server_tool: mcp__{server}
  not_in_names: '\W'
  offers:
    {exec_command: [shell], write_stdin: [shell], apply_patch: [edit, write], view_image: [read],
     web_search: [web-search]}
  # Not `tool_search`, which leads to every server.
  harmless: [list_mcp_resources, list_mcp_resource_templates, read_mcp_resource]
