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
