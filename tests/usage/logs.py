"""Small logs, in the shapes that the real tools write."""

import json
import sqlite3

DAY = "2026-03-10T12:00:00.000Z"
DAY_MS = 1773144000000
BASE = "Base directory for this skill: /p/skills/"


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def claude_row(folder, role, content, uuid, time=DAY):
    message = {"role": role, "content": content}
    return {"type": role, "message": message, "uuid": uuid, "timestamp": time, "cwd": str(folder)}


def claude_call(folder, uuid, tool="Skill", time=DAY, **given):
    call = {"type": "tool_use", "name": tool, "input": given}
    return claude_row(folder, "assistant", [call], uuid, time)


# In each tool's session, the model loads `review` and reads `far`, and the user types `ship`.


def claude(home, folder):
    rows = lines(
        {"type": "call-started", "name": "Skill", "input": {"skill": "review"}},
        claude_row(folder, "user", "<command-name>/ship</command-name> PRIVATE", "1"),
        claude_call(folder, "2", skill="review"),
    )
    inner = lines(claude_call(folder, "3", "Read", file_path="/p/lib/far/SKILL.md"))
    top = ".claude/projects/-p"
    home.write({f"{top}/a.jsonl": rows, f"{top}/fork.jsonl": rows})
    home.write({f"{top}/a/subagents/agent-1.jsonl": inner})


def codex(home, folder):
    typed = "<skill>\n<name>ship</name>\n<path>/p/ship/SKILL.md</path>"

    def item(**payload):
        return {"timestamp": DAY, "type": "response_item", "payload": payload}

    def shell(command):
        arguments = json.dumps({"cmd": command})
        return item(type="function_call", name="exec_command", arguments=arguments, call_id=command)

    rows = lines(
        {"timestamp": DAY, "type": "session_meta", "payload": {"cwd": str(folder)}},
        item(type="message", role="developer", content=[{"text": "cat r0/idle/SKILL.md"}]),
        item(type="message", role="user", content=[{"text": typed}]),
        shell("sed -n '1,200p' .agents/skills/review/SKILL.md\ncat 'lib/far/SKILL.md'"),
        shell("cat a && git add x/idle/SKILL.md; cat > x/idle/SKILL.md; sed -i p x/idle/SKILL.md"),
        shell("cat skill-src/idle/SKILL.md"),
    )
    home.write({".codex/sessions/2026/03/10/rollout-a.jsonl": rows})


def copilot(home, folder):
    def event(kind, **data):
        return {"type": kind, "data": data, "id": kind, "timestamp": DAY}

    rows = lines(
        event("session.start", context={"cwd": str(folder)}),
        event("skill.invoked", name="ship", trigger="user-invoked"),
        event("user.message"),
        event("skill.invoked_ref", name="review", trigger="agent-invoked"),
        event("tool.execution_start", toolName="view", arguments={"path": r"C:\p\far\SKILL.md"}),
    )
    home.write({".copilot/session-state/a/events.jsonl": rows})


def gemini(home, folder):
    calls = [
        {"name": "activate_skill", "args": {"name": "review"}},
        {"name": "read_file", "args": {"file_path": "far/SKILL.md"}},
    ]
    reply = {"id": "2", "timestamp": DAY, "type": "gemini", "toolCalls": calls}
    typed = {"id": "1", "timestamp": DAY, "type": "user", "displayContent": [{"text": "/ship it"}]}
    home.write(
        {".gemini/tmp/p/chats/session-a.jsonl": lines({"kind": "main"}, typed, reply, reply)}
    )
    home.write({".gemini/tmp/p/.project_root": str(folder)})


def qwen(home, folder):
    def row(kind, role, *parts):
        message = {"role": role, "parts": parts}
        return {"type": kind, "timestamp": DAY, "cwd": str(folder), "message": message}

    load = {"functionCall": {"name": "skill", "args": {"skill": "review"}}}
    read = {"functionCall": {"name": "read_file", "args": {"file_path": "far/SKILL.md"}}}
    rows = lines(
        row("user", "user", {"text": f"{BASE}ship\n"}), row("assistant", "model", load, read)
    )
    home.write({".qwen/projects/-p/chats/a.jsonl": rows})


def opencode(home, folder, journal="WAL"):
    """Gives the connection, still open."""

    def call(tool, **given):
        return {"type": "tool", "tool": tool, "state": {"status": "completed", "input": given}}

    path = home.root / ".local/share/opencode/opencode.db"
    path.parent.mkdir(parents=True)
    database = sqlite3.connect(path, isolation_level=None)
    database.executescript(
        f"PRAGMA journal_mode={journal}; PRAGMA synchronous=OFF;"
        "CREATE TABLE session (id, directory); CREATE TABLE message (id, time_created);"
        "CREATE TABLE part (message_id, session_id, data);"
        f"INSERT INTO message VALUES (1, {DAY_MS})"
    )
    database.execute("INSERT INTO session VALUES (1, ?)", [str(folder)])
    typed = {"type": "text", "text": f"Do it.\n\n{BASE}ship\nMore."}
    for part in (typed, call("skill", name="review"), call("read", filePath="far/SKILL.md")):
        database.execute("INSERT INTO part VALUES (1, 1, ?)", [json.dumps(part)])
    return database


def cline(home, folder):
    calls = [
        {"type": "tool_use", "name": "skills", "input": {"skill": "review"}},
        {"type": "tool_use", "name": "read_files", "input": {"files": [{"path": "far/SKILL.md"}]}},
    ]
    messages = [{"id": "1", "role": "assistant", "content": calls, "ts": DAY_MS}]
    home.write({".cline/data/sessions/a/a.json": json.dumps({"cwd": str(folder)})})
    home.write({".cline/data/sessions/a/a.messages.json": json.dumps({"messages": messages})})
