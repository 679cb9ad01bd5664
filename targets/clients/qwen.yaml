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
