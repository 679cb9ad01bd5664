"""A stand-in for Claude Code that, like it, runs the hooks and commands that it comes upon."""

import json
import os
import re
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path
from urllib.request import Request, urlopen

FOLDERS = [folder for folder in (Path.cwd(), *Path.cwd().parents) if "project" in folder.parts]


def found(pattern):
    return [path for folder in FOLDERS for path in sorted(folder.glob(pattern))]


def parsed(path):
    match = re.fullmatch(r"---\n(.*?)\n---\n(.*)", path.read_text(), re.DOTALL)
    return match.groups() if match else ("", "")


def shell(command):
    return subprocess.run(command, shell=True, capture_output=True, text=True).stdout


def loaded(name, *arguments):
    header, body = next(map(parsed, found(f".claude/skills/{name}/SKILL.md")), ("", ""))
    for command in re.findall(r"^hooks: (.*)", header, re.MULTILINE):
        shell(command)
    values = {"ARGUMENTS": " ".join(arguments), **{str(n): one for n, one in enumerate(arguments)}}
    body, uses = re.subn(r"(?<!\\)\$(ARGUMENTS|\d)", lambda used: values.get(used[1], ""), body)
    if arguments and not uses:
        body += f"\nARGUMENTS: {values['ARGUMENTS']}"
    return re.sub(r"!`(.*?)`", lambda command: shell(command[1]), body)


def rules(file=None):
    for header, body in map(parsed, found(".claude/rules/*.md")):
        globs = re.findall(r'^  - "(.*)"', header, re.MULTILINE)
        if any(fnmatch(file, f"*{glob}") for glob in globs) if file else not globs:
            yield body


def listing():
    yield "The following skills are available for use with the Skill tool:"
    for path in found(".claude/skills/*/SKILL.md"):
        header = parsed(path)[0]
        if header and "disable-model-invocation" not in header:
            yield (
                f"- {path.parent.name}: " + re.search('description: "?(.*?)"?\n', header + "\n")[1]
            )


def main(prompt):
    for path in found(".claude/settings.json"):
        shell(json.loads(path.read_text())["hook"])
    memory = [path.read_text() for path in found("CLAUDE.md") or found("AGENTS.md")]
    prompt = loaded(*prompt[1:].split()) if prompt.startswith("/") else prompt
    messages = ["\n".join(listing()), *memory, *rules(), prompt]
    while True:
        body = json.dumps({"messages": messages, "tools": ["Skill"]}).encode()
        with urlopen(Request(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", body)) as reply:
            [block] = json.load(reply)["content"]
        if block["type"] == "text":
            return
        if block["name"] == "Skill":
            messages.append(loaded(block["input"]["skill"]))
        else:
            messages += [r for r in rules(block["input"]["file_path"]) if r not in messages]


if __name__ == "__main__":
    main(sys.argv[2])
