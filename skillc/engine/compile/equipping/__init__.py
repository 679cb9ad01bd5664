"""The equip stage: each tool's files and settings for subagents, MCP servers and hooks."""
