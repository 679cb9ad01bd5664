registry: npm
package: "@anthropic-ai/claude-code"
version: 2.1.358
command: claude
binary: node_modules/@anthropic-ai/claude-code-*/claude*
arguments: [-p, "{prompt}", --allowedTools, Skill]
invoke: [-p, "/{name} {arguments}"]
environment:
  ANTHROPIC_BASE_URL: "{url}"
  ANTHROPIC_API_KEY: dummy-key
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
listing:
  after: "available for use with the Skill tool"
  entry: '^- (?P<name>\S+?)(?: \([^)]*\))?(?:: (?P<shown>.*))?$'
load: {tool: Skill, arguments: {skill: "{name}"}}
read: {tool: Read, arguments: {file_path: "{path}"}}
