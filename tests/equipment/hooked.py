"""A built project's hooks, started as each tool starts them."""

import json
import os
import subprocess

import yaml

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "qwen": ".qwen/settings.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".github/hooks/skillc.json",
    "cursor": ".cursor/hooks.json",
    "trae": ".trae/hooks.json",
    "devin": ".devin/hooks.v1.json",
    "kiro": ".kiro/hooks/skillc.json",
}
GUARD = {"event": "before_shell", "match": "push .*--force", "deny": "Open a pull request."}
LOG = 'printf "%s\\n" {file} >> log'


def built(project, hooks, targets=("claude",), **more):
    config = {"targets": list(targets), "hooks": hooks, **more}
    project.write({"skillc.yaml": yaml.safe_dump(config), "skill-src/.keep": ""})
    return project.build()


def lines_in(data):
    if isinstance(data, dict) and "command" in data:
        return [data["command"]]
    parts = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return [line for part in parts for line in lines_in(part)]


def fire(project, path, payload, at=".", **env):
    """The one hook in a tool's settings."""
    [line] = lines_in(json.loads(project.read(FILES.get(path, path))))
    return subprocess.run(
        ["/bin/sh", "-c", line],
        cwd=project.root / at,
        input=payload if isinstance(payload, str) else json.dumps(payload),
        env={"PATH": os.defpath, **env},
        capture_output=True,
        encoding="utf-8",
        timeout=30,
    )


def shell(command, **more):
    return {"tool_input": {"command": command}, **more}


def edit(path, **more):
    return {"tool_input": {"file_path": str(path)}, **more}


def told(done):
    """What Claude Code's model is told."""
    assert done.returncode == 0, done.stderr
    reply = json.loads(done.stdout or "{}")
    inner = reply.get("hookSpecificOutput", {})
    return inner.get(
        "permissionDecisionReason", inner.get("additionalContext", reply.get("reason"))
    )
