registry: npm
package: "@continuedev/cli"
version: 1.5.47
command: cn
arguments: [--config, "{home}/.continue/config.yaml", -p, "{prompt}"]
invoke: [--config, "{home}/.continue/config.yaml", --prompt, "{path}", -p, "{prompt} {arguments}"]
home:
  .continue/config.yaml: |
    name: test
    version: 1.0.0
    schema: v1
    models:
      - {name: mock, provider: openai, model: mock-model, apiKey: dummy-key, apiBase: "{url}/v1"}
listing:
  after: "available skills listed below"
  entry: '^name: (?P<name>[a-z0-9-]+)\ndescription: (?P<shown>.*)'
load: {tool: Skills, arguments: {skill_name: "{name}"}}
read: {tool: Read, arguments: {filepath: "{path}"}}
glob_rules: never
