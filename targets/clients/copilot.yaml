registry: npm
package: "@github/copilot"
version: 1.0.102
command: copilot
arguments: [-p, "{prompt}"]
environment:
  COPILOT_OFFLINE: "true"
  COPILOT_PROVIDER_BASE_URL: "{url}/v1"
  COPILOT_PROVIDER_API_KEY: dummy-key
  COPILOT_MODEL: mock-model
listing:
  after: "<available_skills>"
  entry: '<name>(?P<name>[^<]+)</name>\s*<description>(?P<shown>(?s:.*?))</description>'
  names_after: "Additional skills available (invoke by name):"
  room: 19000
load: {tool: skill, arguments: {skill: "{name}"}}
read: {tool: view, arguments: {path: "{path}"}}
rewrites: {"******": Copilot masks text that looks like a secret}
equipment:
  arguments: [--allow-all-tools]
  environment: {COPILOT_ALLOW_ALL: "true"}  # trusts the folder
  shell: {tool: bash, arguments: {command: "{command}", description: test}}
  write: {tool: create, arguments: {path: "{path}", file_text: "sample\n"}}
  call: [{tool: "{server}-{tool}"}]
  delegate:
    - tool: task
      arguments: {agent_type: "{name}", name: test, description: test, prompt: "{task}", mode: sync}
  server_tool: "{server}-{tool}"
  offers:
    {view: [read], edit: [edit], create: [write], bash: [shell], read_bash: [shell], stop_bash: [shell],
     list_bash: [shell], grep: [grep], glob: [glob], web_fetch: [fetch], web_search: [web-search]}
  harmless: [skill]
