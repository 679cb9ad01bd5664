"""Small repositories at the edges of what tools accept. `nox -s view` shows them to the real ones.

A `Link` is a symbolic link. Each text is a line that no other file has.
"""

from tests.support import Project, skill_md


class Link(str):
    pass


def line(label):
    return f"This is the line of {label}, and of nothing else.\n"


def skill(name, **keys):
    return skill_md(keys.pop("description", f"Use for {name}."), line(name), name=name, **keys)


def in_both_folders(files):
    folders = (".agents/skills", ".claude/skills")
    return {f"{folder}/{path}": text for folder in folders for path, text in files.items()}


SKILLS = {
    "plain/SKILL.md": skill("plain"),
    "long-description/SKILL.md": skill("long-description", description="word " * 220),
    "colon/SKILL.md": skill("colon", description="Use when: it has a colon"),
    "hash/SKILL.md": skill("hash", description="Use for issue #1"),
    "broken/SKILL.md": skill("broken", tags="[never closed"),
    "two-keys/SKILL.md": skill("two-keys").replace("\nname:", "\nlicense: a\nlicense: b\nname:"),
    "hint/SKILL.md": skill("hint", **{"argument-hint": "[one] [two]"}),
    "list-hint/SKILL.md": skill("list-hint", **{"argument-hint": "[one]"}),
    "list-tools/SKILL.md": skill("list-tools", **{"allowed-tools": "[Read, Grep]"}),
    "bom/SKILL.md": "\ufeff" + skill("bom"),
    "crlf/SKILL.md": skill("crlf").replace("\n", "\r\n"),
    "latin/SKILL.md": skill("latin").encode() + b"caf\xe9\n",
    "comment-above/SKILL.md": "<!-- A licence. -->\n" + skill("comment-above"),
    "blank-above/SKILL.md": "\n" + skill("blank-above"),
    "bare/SKILL.md": "# Bare\n\n" + line("bare"),
    "folder/SKILL.md": skill("other-name"),
    "long-name/SKILL.md": skill("n" * 70),
    "Upper.dot/SKILL.md": skill("Upper.dot"),
    "spaced/SKILL.md": skill("Two Words"),
    "no-name/SKILL.md": skill_md(),
    "no-description/SKILL.md": "---\nname: no-description\n---\n" + line("no-description"),
    "no-body/SKILL.md": skill_md(body="", name="no-body"),
    "manual/SKILL.md": skill("manual", **{"disable-model-invocation": "true"}),
    "marked/SKILL.md": skill("marked"),
    "marked/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
    "untyped/SKILL.md": skill("untyped", **{"user-invocable": "false"}),
    "by-glob/SKILL.md": skill("by-glob", paths='"src/**"'),
    "group/nested/SKILL.md": skill("nested"),
    "plain/inner/SKILL.md": skill("inner"),
    ".hidden/SKILL.md": skill("hidden"),
    "lower/skill.md": skill("lower"),
    "loose.md": skill("loose"),
    "linked-folder": Link("../../shared/linked-folder"),
    "linked-file/SKILL.md": Link("../../../shared/linked-file.md"),
    "alias": Link("plain"),
    "dangling": Link("nowhere"),
}

REPOSITORIES = {
    "skills": in_both_folders(SKILLS)
    | {
        "shared/linked-folder/SKILL.md": skill("linked-folder"),
        "shared/linked-file.md": skill("linked-file"),
    },
    "one-name": {
        **{
            f"{tool}/skills/same/SKILL.md": skill("same", description=f"Use in {tool}.")
            for tool in (".agents", ".claude", ".codex", ".gemini", ".github")
        },
        ".claude/commands/same.md": line("the command same"),
        ".claude/commands/go.md": line("go"),
        ".claude/commands/web/go.md": line("web:go"),
        ".claude/commands/odd.md": "---\ndescription: Use when: odd\n---\n" + line("odd"),
        ".claude/commands/hinted.md": skill_md(**{"argument-hint": "[one]"}),
        ".claude/commands/named.md": skill("renamed"),
        ".claude/commands/quiet.md": skill_md(**{"disable-model-invocation": "true"}),
        ".github/prompts/ask.prompt.md": skill_md(),
        ".gemini/commands/run.toml": 'prompt = "Run it."\n',
        **in_both_folders({"root/SKILL.md": skill("root"), "twin/SKILL.md": skill("twin")}),
        **{
            f"pkg/{path}": text
            for path, text in in_both_folders(
                {
                    "same/SKILL.md": skill("same"),
                    "twin/SKILL.md": skill("twin", description="Use below."),
                }
            ).items()
        },
        "pkg/.claude/commands/below.md": line("below"),
    },
    "imports": {
        "AGENTS.md": line("AGENTS") + "\n@docs/by-agents.md\n",
        "CLAUDE.md": "@AGENTS.md\n\n@docs/first.md\n\n`@docs/in-code.md`\n\n@data.txt\n",
        "GEMINI.md": "@AGENTS.md\n\n@./docs/by-gemini.md\n\n@docs/first.md\n\n@data.txt\n",
        ".claude/CLAUDE.md": line(".claude/CLAUDE") + "\n@../docs/by-dot-claude.md\n",
        ".claude/rules/rule.md": line("rule") + "\n@../../docs/by-rule.md\n",
        ".github/copilot-instructions.md": line("copilot") + "\n@../docs/by-copilot.md\n",
        "CLAUDE.local.md": line("local") + "\n@docs/by-local.md\n",
        "data.txt": line("data"),
        "docs/first.md": line("first") + "\n@step-2.md\n",
        **{f"docs/step-{n}.md": line(f"step {n}") + f"\n@step-{n + 1}.md\n" for n in range(2, 15)},
        **{
            f"docs/{name}.md": line(name)
            for name in (
                *("by-agents", "by-gemini", "by-dot-claude", "by-rule"),
                *("by-copilot", "by-local", "in-code"),
            )
        },
        "pkg/AGENTS.md": line("pkg/AGENTS"),
        "pkg/CLAUDE.md": "@AGENTS.md\n\n@../AGENTS.md\n",
    },
    "copies": {
        **dict.fromkeys(("AGENTS.md", "CLAUDE.md", "GEMINI.md"), line("the root")),
        ".github/copilot-instructions.md": line("the root"),
        **dict.fromkeys(("pkg/AGENTS.md", "pkg/CLAUDE.md", "pkg/GEMINI.md"), line("the package")),
        "pkg/.github/copilot-instructions.md": line("the root"),
        ".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md", "GEMINI.md"]}}',
    },
    "links": {
        "AGENTS.md": line("the root"),
        "pkg/AGENTS.md": line("the package"),
        **dict.fromkeys(("CLAUDE.md", "GEMINI.md", "pkg/CLAUDE.md"), Link("AGENTS.md")),
        ".github/copilot-instructions.md": Link("../AGENTS.md"),
        ".agents/skills/one/SKILL.md": skill("one"),
        ".claude/skills": Link("../.agents/skills"),
        ".claude/rules/linked.md": Link("../../docs/rule.md"),
        "docs/rule.md": line("the linked rule"),
        **dict.fromkeys(
            (".gemini/settings.json", "pkg/.gemini/settings.json"),
            '{"context": {"fileName": ["AGENTS.md", "GEMINI.md"]}}',
        ),
    },
    "hidden-from-above": {
        "CLAUDE.md": line("CLAUDE"),
        "AGENTS.md": line("AGENTS"),
        "AGENTS.override.md": line("the override"),
        "pkg/AGENTS.md": line("pkg/AGENTS"),
    },
    "hidden-from-below": {
        "AGENTS.md": line("AGENTS") + "\n@docs/by-agents.md\n",
        "docs/by-agents.md": line("by-agents"),
        "pkg/AGENTS.md": line("pkg/AGENTS"),
        "pkg/deep/CLAUDE.md": line("pkg/deep/CLAUDE"),
    },
    "rules": {
        f"{folder}{path}": text + line(folder + path)
        for folder in ("", "pkg/")
        for path, text in {
            ".claude/rules/bare.md": "",
            ".claude/rules/deep/nested.md": "",
            ".claude/rules/scoped.md": '---\npaths: ["src/**"]\n---\n',
            ".claude/rules/everything.md": '---\npaths: ["**"]\n---\n',
            ".claude/rules/every-file.md": '---\npaths: ["**/*"]\n---\n',
            ".claude/rules/cursor.md": "---\nglobs: *.py\nalwaysApply: false\n---\n",
            ".claude/rules/odd.md": "---\ndescription: Use when: odd\n---\n",
            ".claude/rules/other.mdc": "",
            ".github/instructions/bare.instructions.md": "",
            ".github/instructions/described.instructions.md": "---\ndescription: Rules.\n---\n",
            ".github/instructions/deep/all.instructions.md": '---\napplyTo: "**"\n---\n',
            ".github/instructions/every-file.instructions.md": '---\napplyTo: "**/*"\n---\n',
            ".github/instructions/star.instructions.md": '---\napplyTo: "*"\n---\n',
            ".github/instructions/scoped.instructions.md": '---\napplyTo: "src/**"\n---\n',
            ".github/instructions/wrong-ending.md": "",
            ".github/copilot-instructions.md": "",
            ".cursor/rules/always.mdc": "---\nalwaysApply: true\n---\n",
        }.items()
    },
    "large": {
        "AGENTS.md": "".join(line(f"number {n}") for n in range(500)),
        "pkg/AGENTS.md": "".join(line(f"package number {n}") for n in range(300)),
    },
    "not-utf8": dict.fromkeys(("AGENTS.md", "GEMINI.md"), line("latin").encode() + b"caf\xe9\n"),
}


def make(name, folder):
    project = Project(folder)
    for path, content in REPOSITORIES[name].items():
        if isinstance(content, Link):
            (project.root / path).parent.mkdir(parents=True, exist_ok=True)
            (project.root / path).symlink_to(content)
        else:
            project.write({path: content})
    return project.commit()
