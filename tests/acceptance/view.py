"""The view against the real tools: python -m tests.acceptance.view CLIENTS [REPOSITORY...]

Each tool takes one turn at a repository's top, and one in the subfolder that has most for agents.
The skills that it lists and the lines that it sends, each with their number, must be those that
the view foresees. The repositories of tests/view/awkward.py always take part.

Nothing of a repository runs. A tool gets a copy of the texts alone, in bubblewrap, and loads no
skill. The copy is made without the view, so that the view cannot hide a file from the tool.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from pathlib import Path

from skillc import paths
from skillc.backends import settings
from skillc.backends.registry import Registry
from skillc.clients.installing import find_tool, install
from skillc.clients.isolation import strongest_isolation
from skillc.clients.matching import PromptText, passages
from skillc.clients.recipes import load_recipe
from skillc.clients.turn import Client
from skillc.diagnostics import SkillcError
from skillc.fs.disk import Disk
from skillc.view.loading import view_from
from skillc.view.tree import NativeTree
from tests.view import awkward

TOOLS = ("claude", "codex", "copilot", "gemini")
PLACE = re.compile(
    r"(?:^|/)(?:(?:AGENTS?|CLAUDE|GEMINI)[\w.]*\.md$|\.github/copilot-instructions\.md$"
    r"|\.(?:agents?|claude|codex|cursor|gemini|github)"
    r"(?:$|/(?:skills|rules|commands|prompts|instructions)(?:/|$)|/CLAUDE\.md$))"
)
# Of these files, only this key is copied.
SETTINGS = {
    ".gemini/settings.json": "context.fileName",
    "agents/openai.yaml": "policy.allow_implicit_invocation",
}
MENTION = re.compile(r"(?<!\S)@([\w./-]+)")
FRONTMATTER = re.compile(r"\A---\r?\n.*?\n---\r?\n", re.DOTALL)
SHORTEST_LINE = 12  # characters. Shorter ones, such as `---`, are also the tools' own.


class AgentFiles:
    """A repository's texts for agents, with all that their links and `@path` lead to."""

    def __init__(self, root):
        self.root, self.files = root, {}
        listed = subprocess.run(
            ["git", "ls-files", "-z"], cwd=root, capture_output=True, check=True
        )
        self.tracked = os.fsdecode(listed.stdout).split("\0")
        self.folders = Counter()
        for path in self.tracked:
            if found := PLACE.search(path):
                self.folders[path[: found.start()]] += 1
                self.add(path)
            elif path.endswith(tuple(SETTINGS)):
                self.add(path)

    def add(self, path, is_imported=False):
        full = self.root / path
        if path in self.files or paths.is_outside(path):
            return
        if full.is_symlink():
            self.add_link(path, is_imported)
        elif key := next((key for end, key in SETTINGS.items() if path.endswith(end)), None):
            self.add_setting(path, key)
        elif full.is_file() and (path.endswith((".md", ".mdc")) or is_imported):
            self.files[path] = full.read_bytes()
            for written in MENTION.findall(self.files[path].decode(errors="replace")):
                other = paths.normal(paths.parent(path), written.rstrip("."))
                # Settings, hooks and servers are all in hidden files and folders.
                if other in self.tracked:
                    self.add(other, is_imported=not re.search(r"(?:^|/)\.", other))

    def add_link(self, path, is_imported):
        written = os.readlink(self.root / path)
        target = paths.normal(paths.parent(path), written)
        if not os.path.isabs(written) and not paths.is_outside(target):
            self.files[path] = written
            for other in self.tracked:
                if paths.is_within(other, target):
                    self.add(other, is_imported)

    def add_setting(self, path, key):
        try:
            value = settings.value_at((self.root / path).read_text(encoding="utf-8"), path, key)
        except SkillcError:
            return
        if value is not None:
            for part in reversed(key.split(".")):
                value = {part: value}
            self.files[path] = json.dumps(value).encode()

    def starts(self):
        """The top, and the subfolder with the most files; of equals, the deepest."""
        below = [folder for folder in self.folders if folder and not PLACE.search(folder)]
        below.sort(key=lambda folder: (-self.folders[folder], -folder.count("/"), folder))
        return ["", *below[:1]]

    def lines(self):
        texts = (data for data in self.files.values() if isinstance(data, bytes))
        bodies = (FRONTMATTER.sub("", data.decode(errors="replace")) for data in texts)
        return {line for body in bodies for line in lines_of(body)}


def lines_of(text):
    """Without HTML comments and lines with an `@path`, which some tools rewrite."""
    lines = "\n".join(passages(text, MENTION.search)).split("\n")
    return [line for line in lines if len(line) >= SHORTEST_LINE]


class RealTool:
    def __init__(self, name, clients, isolation):
        install(name, clients, latest=False)
        self.name, self.recipe = name, load_recipe(name)
        program = find_tool(name, self.recipe, clients)
        self.client = Client(self.recipe, program, isolation, 120, threading.Event())
        alone = self.first_request({"AGENTS.md": b"Own.\n"}, "")
        self.own_skills, _ = alone.listed(self.recipe.listing)
        self.own_lines = Counter(alone.text.split("\n"))

    def first_request(self, files, folder):
        recording = self.client.turn(files, folder, [], None)
        assert recording.requests, recording.problem
        return PromptText(recording.requests[0])

    def sent(self, files, folder):
        """The names that it lists and the lines that it sends, but for its own."""
        request = self.first_request(files, folder)
        listed, _ = request.listed(self.recipe.listing)
        names = Counter({name: len(entries) for name, entries in listed.items()})
        for name, [description] in self.own_skills.items():
            # A repository's skill may replace it, and a full list leaves descriptions out.
            names[name] -= not {description, ""}.isdisjoint(listed.get(name, ()))
        return +names, Counter(request.text.split("\n")) - self.own_lines


def foreseen(root, name, folder):
    registry = Registry({})
    tool = registry.find(name)
    view = view_from(NativeTree(Disk(str(root)), registry, [tool]), tool, folder)
    names = Counter(item.name for item in view.listed(folder))
    return names, Counter(
        line for item in view.always_on(folder) for line in lines_of(item.sent_text)
    )


def among(known, lines):
    return Counter({line: times for line, times in lines.items() if line in known})


def differences(what, foreseen, sent):
    wrong = [key for key in sorted({*foreseen, *sent}) if foreseen[key] != sent[key]]
    for key in wrong[:12]:
        print(f"    {what} foreseen {foreseen[key]}, sent {sent[key]}: {key[:100]}")
    return len(wrong)


def check(root, tools, totals):
    copy = AgentFiles(root)
    known = copy.lines()
    for folder in copy.starts():
        for tool in tools:
            names, lines = tool.sent(copy.files, folder)
            lines = among(known, lines)
            print(
                f"{root.name}/{folder} {tool.name}: {names.total()} skills, {lines.total()} lines"
            )
            foreseen_names, foreseen_lines = foreseen(root, tool.name, folder)
            wrong_names = differences("skill", foreseen_names, names)
            wrong_lines = differences("line", among(known, foreseen_lines), lines)
            totals.update(turns=1, skills=names.total(), lines=lines.total())
            totals.update(wrong_skills=wrong_names, wrong_lines=wrong_lines)


def main(clients, *repositories):
    isolation = strongest_isolation()
    assert isolation.hides_files, "this takes bubblewrap"
    tools = [RealTool(name, Path(clients).resolve(), isolation) for name in TOOLS]
    awkward_totals, real_totals = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for name in awkward.REPOSITORIES:
            check(awkward.make(name, Path(folder, name).resolve()).root, tools, awkward_totals)
    for repository in repositories:
        check(Path(repository).resolve(), tools, real_totals)
    print(f"awkward: {dict(awkward_totals)}\nreal: {dict(real_totals)}")
    totals = awkward_totals + real_totals
    return 1 if totals["wrong_skills"] or totals["wrong_lines"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
