registry: npm
package: cline
version: 3.0.76
command: cline
setup: [auth, -p, openai, -k, dummy-key, -m, mock-model, -b, "{url}/v1"]
# Without `--act` it asks again until the model calls `submit_and_exit`.
arguments: [--act, "{prompt}"]
invoke: [--act, "/{name} {arguments}"]
listing:
  after: "Available skills:"
  names_after: "Available skills:"
load: {tool: skills, arguments: {skill: "{name}"}}
read: {tool: read_files, arguments: {files: [{path: "{path}"}]}}
glob_rules: at once
