"""Subagents, MCP servers and hooks in a real tool. Stand-ins play all of their programs."""
