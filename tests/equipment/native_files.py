"""Tools' own files with subagents, servers and hooks, as people write them."""

import json

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
TRACKER = {"command": "npx", "args": ["-y", "tracker-mcp"], "env": {"TOKEN": "${TRACKER_TOKEN}"}}
DOCS = {"type": "http", "url": "https://example.com/mcp"}


def agent_md(name="reviewer", prompt="Review the diff.", keys="tools: Read, Grep, Glob\n"):
    return f"---\nname: {name}\ndescription: Reviews a diff.\n{keys}---\n\n{prompt}\n"


def servers_json(**servers):
    return json.dumps({"mcpServers": servers}, indent=2) + "\n"


def claude_settings(command="./format.sh", **others):
    hook = {"matcher": "Write", "hooks": [{"type": "command", "command": command}]}
    return json.dumps({"hooks": {"PostToolUse": [hook]}, **others}, indent=2) + "\n"


def seen_by(project, tool):
    """Its subagents, servers and hooks, each as its kind, name and path."""
    view = project.run("targets", tool, "--json").json["project"]
    return [(one["kind"], one["name"], one["path"]) for one in view["equipment"]]
