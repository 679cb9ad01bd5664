"""Each tool's formats for subagents, MCP servers and hooks, to write and to read."""
