"""The subagents, MCP servers and hooks that each tool loads from a tree."""
