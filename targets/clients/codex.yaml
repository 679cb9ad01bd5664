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
