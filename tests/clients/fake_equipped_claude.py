"""A stand-in for Claude Code with subagents, MCP servers and hooks."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import Request, urlopen

OWN_TOOLS = ["Agent", "Bash", "Read", "Write", "Grep", "Glob"]


def settings(path, key):
    return json.loads(Path(path).read_text()).get(key, {}) if Path(path).exists() else {}


def post(url, body, headers=()):
    with urlopen(Request(url, json.dumps(body).encode(), dict(headers))) as reply:
        return json.load(reply)


def fire(event, tool="", **payload):
    said = []
    for group in settings(".claude/settings.json", "hooks").get(event, []):
        for hook in group["hooks"] if re.fullmatch(group.get("matcher", ""), tool) else ():
            text = json.dumps({"tool_name": tool, **payload})
            done = subprocess.run(hook["command"], shell=True, input=text, **TEXT)
            said.append(done.stdout + done.stderr)
    return "".join(said)


def call_server(name):
    servers = json.loads(os.path.expandvars(json.dumps(settings(".mcp.json", "mcpServers"))))
    server, request = servers.get(name), {"id": 1, "method": "tools/call"}
    if not server:
        return "No such tool."
    if "url" in server:
        return json.dumps(post(server["url"], request, server.get("headers", {})))
    command, env = [server["command"], *server.get("args", [])], os.environ | server.get("env", {})
    return subprocess.run(command, env=env, input=json.dumps(request), **TEXT).stdout


def delegate(subagent_type, prompt, **_):
    path = Path(f".claude/agents/{subagent_type}.md")
    if not path.exists():
        return "No such agent."
    _, header, body = path.read_text().split("---\n", 2)
    listed = re.search('tools: "?([^"\n]*)', header)
    converse([body, prompt], listed[1].split(", ") if listed else OWN_TOOLS)
    return "It is done."


def use(tool, given):
    if tool == "Agent":
        return delegate(**given)
    if tool == "Write":
        (path := Path(given["file_path"])).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(given["content"])
        return "Written. " + fire("PostToolUse", tool, tool_input=given)
    if tool == "Bash":
        refusal = fire("PreToolUse", tool, tool_input=given)
        return refusal or subprocess.run(given["command"], shell=True, **TEXT).stdout
    return call_server(tool.split("__")[1])


def converse(messages, tools):
    tools = [name + "__skillc_ping" if name.count("__") == 1 else name for name in tools]
    while True:
        body = {"messages": messages, "tools": [{"name": name} for name in tools]}
        [block] = post(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", body)["content"]
        if block["type"] == "text":
            return
        messages.append(use(block["name"], block["input"]))


TEXT = {"capture_output": True, "text": True}

if __name__ == "__main__":
    fire("SessionStart")
    fire("UserPromptSubmit", prompt=sys.argv[2])
    converse([sys.argv[2]], OWN_TOOLS)
    fire("Stop")
