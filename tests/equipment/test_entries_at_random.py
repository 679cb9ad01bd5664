"""Whatever is built and edited in between, `clean` leaves just what the person wrote."""

import json
import random

import pytest

from tests.equipment.test_entries import GEMINI, MCP, MY_HOOK, SETTINGS, clean, declare

CODEX = ".codex/config.toml"
HOOK = json.dumps(MY_HOOK)
JSON_TEXTS = [
    "",
    "{}",
    "{ }\n",
    "{\n}\n",
    "// Nothing yet.\n",
    '{"mcpServers":{"mine":{"command":"x"}},"hooks":{}}',
    '{\n  "mcpServers": null,\n  "hooks": {"PreToolUse": null}\n}\n',
    '{\n  "mcpServers": {},\n  "hooks": {\n    "PreToolUse": []\n  }\n}\n',
    '{\n  "mcpServers": {\n    // None.\n  },\n  "hooks": {\n    "PreToolUse": [\n    ]\n  }\n}',
    '/* Top. */\n{\n  "mcpServers": {\n    "mine": {"command": "é"}, // Mine.\n  },\n}\n',
    f'{{\n  "hooks": {{\n    "PreToolUse": [\n      {HOOK} // Mine.\n    ]\n  }}\n}}\n\n',
    f'{{ "hooks": {{ "PreToolUse": [{HOOK},] }} }}\n',
]
TOML_TEXTS = [
    "",
    "\n",
    "# Nothing yet.",
    'model = "x"',
    'model = "x"\n\n\n',
    "[mcp_servers]\n",
    "mcp_servers = {}\n",
    'mcp_servers.mine.command = "x"\n',
    '[mcp_servers]\nmine = { command = "x" }\n',
    '[mcp_servers.mine]\n  command = "x" # Mine.\n\n# About features.\n[features]\na = true\n',
]


def saved(chance, text):
    text = text.replace("  ", chance.choice(["  ", "    ", "\t"]))
    return text.replace("\n", chance.choice(["\n", "\r\n"]))


@pytest.mark.parametrize("seed", range(20))
def test_clean_gives_back_the_earlier_bytes(project, seed):
    chance, targets = random.Random(seed), "claude codex gemini"
    theirs = {CODEX: saved(chance, chance.choice(TOML_TEXTS))}
    for path in (MCP, SETTINGS, GEMINI):
        theirs[path] = chance.choice(["", "\ufeff"]) + saved(chance, chance.choice(JSON_TEXTS))
    del theirs[chance.choice(list(theirs))]
    project.write(theirs)
    for _ in range(4):
        names = chance.sample(["one", "two", "three"], chance.randint(0, 3))
        commands = {name: chance.choice(["run-a", "run-b"]) for name in names}
        declare(project, targets, chance.choice([None, 5, 9]), **commands)
        project.skill("rule", activation=chance.choice(["always", "auto"])).build()
        path = chance.choice([MCP, GEMINI, CODEX])
        if "run-a" in commands.values() and chance.random() < 0.5:
            project.write({path: project.read(path).replace("run-a", "by-hand")})
            assert set(project.refused()) == {"edited-output"}
            project.build("--force")
        assert project.build("--check")["changes"] == []
    clean(project)
    left = project.tree()
    del left["skillc.yaml"], left["skill-src/.gitkeep"], left["skill-src/rule/SKILL.md"]
    assert left == {path: text.encode() for path, text in theirs.items()}
