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
equipment:
  # The tools that are allowed, after `Skill`.
  arguments: [Bash, Write, Agent]
  for_each_server: ["mcp__{server}"]
  shell: {tool: Bash, arguments: {command: "{command}"}}
  write: {tool: Write, arguments: {file_path: "{path}", content: "sample\n"}}
  call: [{tool: "mcp__{server}__{tool}"}]
  delegate:
    - tool: Agent
      arguments: {subagent_type: "{name}", description: test, prompt: "{task}", run_in_background: false}
  server_tool: mcp__{server}__{tool}
  offers:
    {Read: [read], Edit: [edit], NotebookEdit: [edit], Write: [write], Bash: [shell], Grep: [grep],
     Glob: [glob], WebFetch: [fetch], WebSearch: [web-search]}
  harmless: [Skill, ToolSearch, DeferredToolPlaceholder]
