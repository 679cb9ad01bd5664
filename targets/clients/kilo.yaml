registry: npm
package: "@kilocode/cli"
version: 7.7.7
command: kilo
binary: node_modules/@kilocode/cli-*/bin/kilo*
needs: [rg]
arguments: [run, --title, test, "{prompt}"]
invoke: [run, --title, test, --command, "{name}", "{arguments}"]
environment:
  KILO_DISABLE_DEFAULT_PLUGINS: "1"
  KILO_TELEMETRY_LEVEL: "off"
  KILO_CONFIG_CONTENT: |
    {"model": "mock/mock-model", "autoupdate": false, "enabled_providers": ["mock"],
     "provider": {"mock": {"npm": "@ai-sdk/openai-compatible",
       "options": {"baseURL": "{url}/v1", "apiKey": "dummy-key"},
       "models": {"mock-model": {"limit": {"context": 200000, "output": 8000}}}}}}
  KILO_DISABLE_MODELS_FETCH: "1"
  npm_config_offline: "true"
listing:
  after: "<available_skills>"
  entry: '<name>(?P<name>[a-z0-9-]+)</name>\s*<description>(?P<shown>.*)</description>'
load: {tool: skill, arguments: {name: "{name}"}}
read: {tool: read, arguments: {filePath: "{path}"}}
equipment:
  shell: {tool: bash, arguments: {command: "{command}", description: test}}
  write: {tool: write, arguments: {filePath: "{path}", content: "sample\n"}}
  call: [{tool: "{server}_{tool}"}]
  delegate: [{tool: task, arguments: {subagent_type: "{name}", description: test, prompt: "{task}"}}]
  server_tool: "{server}_{tool}"
  offers:
    {read: [read], edit: [edit, write], write: [edit, write], bash: [shell], background_process: [shell],
     grep: [grep], glob: [glob], webfetch: [fetch], websearch: [web-search]}
  harmless: [skill]
