"""Which links move: those that a Markdown parser sees."""

import random

import pytest

from tests.acceptance.links import by_oracle, by_scanner

INLINES = [
    "[a](PATH)", "![a](PATH 'title')", "[a `]` [b]](<PATH>)", "[![a](PATH)](x/PATH#top)",
    r"\[a](PATH)", r"[a\](PATH)", r"\\[a](PATH)", r"[a\]b](PATH)", "a](PATH)", "`[a](PATH)`",
    '<a href="PATH">a</a>', "<img alt='a' src='PATH'/>", "<img hidden src=PATH>",
    r'\<a href="PATH">', '`<img src="PATH">`', '<a data-src="PATH" title=" href=b.md">', "words",
]  # fmt: skip
BLOCKS = [
    "So TEXT", "# TEXT", "    TEXT", "\tTEXT", "So\n    TEXT", "# So\n    TEXT", "> So TEXT",
    ">     TEXT", "- So TEXT", "- So\n    - so TEXT", "1. So\n\n    so TEXT", "-     TEXT",
    "- So\n\n      TEXT", "```\nTEXT\n```", "```\na\n```\n    TEXT", "    a\n    TEXT", "So",
]  # fmt: skip


def document(chance):
    blocks = []
    for number in range(chance.randint(1, 5)):
        inlines = [chance.choice(INLINES).replace("PATH", f"{number}-{n}.md") for n in range(2)]
        blocks.append(chance.choice(BLOCKS).replace("TEXT", "so " + " and ".join(inlines)))
    return "\n\n".join(blocks)


@pytest.mark.parametrize("seed", range(4))
def test_the_scanner_finds_what_a_parser_does(seed):
    chance = random.Random(seed)
    for _ in range(250):
        text = document(chance)
        assert by_scanner(text) == by_oracle(text), text


def test_a_build_moves_html_links_and_leaves_samples(project):
    samples = "\\[a](../../docs/a.md)\n\n    [a](../../docs/a.md)"
    project.write({"skillc.yaml": "targets: [claude]\n", "docs/a.md": "A", "docs/it's.png": "B"})
    project.skill("a", body=f"<img src='../../docs/it%27s.png'>\n\n{samples}")
    project.write({"skill-src/b/skill.yaml": "description: Use for b.\nsteps:\n"
                   "  - See <a href=\"../../docs/a.md#top\">it</a>.\n"})  # fmt: skip
    project.build()
    built = project.read(".claude/skills/a/SKILL.md")
    assert built.endswith(f"<img src='../../../docs/it%27s.png'>\n\n{samples}\n")
    assert 'href="../../../docs/a.md#top"' in project.read(".claude/skills/b/SKILL.md")


def test_links_in_a_markdown_asset_move_with_each_copy(project):
    staying = "[own](../SKILL.md) [b](../../b/SKILL.md) [none](../../../none.md)\n"
    guide = "[a](../../../docs/a.md) " + staying
    files = {"docs/a.md": "A", "skill-src/a/refs/guide.md": guide, "skill-src/a/b.txt": guide}
    project.write({"skillc.yaml": "targets: [claude, codex]\n", **files}).skill("a").skill("b")
    assert project.build()["diagnostics"] == []
    for folder in (".claude/skills/a", ".agents/skills/a"):
        assert project.read(f"{folder}/refs/guide.md") == "[a](../../../../docs/a.md) " + staying
        assert project.read(f"{folder}/b.txt") == guide
    project.write({"none.md": "Now there."}).build()
    assert "(../../../../none.md)" in project.read(".claude/skills/a/refs/guide.md")
    project.write({"docs/a.md": None, "none.md": None}).build()
    assert project.read(".claude/skills/a/refs/guide.md") == guide
