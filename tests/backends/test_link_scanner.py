"""Which links move: those that a Markdown parser sees."""

import random

import pytest

from tests.acceptance.links import by_oracle, by_scanner
from tests.support import skill_md

INLINES = [
    "[a](PATH)", "![a](PATH 'title')", "[a `]` [b]](<PATH>)", "[![a](PATH)](x/PATH#top)",
    r"\[a](PATH)", r"[a\](PATH)", r"\\[a](PATH)", r"[a\]b](PATH)", "a](PATH)", "`[a](PATH)`",
    '<a href="PATH">a</a>', "<img alt='a' src='PATH'/>", "<img hidden src=PATH>",
    r'\<a href="PATH">', '`<img src="PATH">`', '<a data-src="PATH" title=" href=b.md">', "words",
    '<A HREF="PATH">a</A>', "<img Src=PATH>", "[a](q&amp;a/PATH#top)", "[a](q&#38;&#xE9;/PATH)",
    '<a href="q&amp;a/PATH?b=1&amp;c=2">', "[a](&unknown;PATH)", "[a](https&#58;//PATH)",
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


def test_a_moved_link_is_all_that_changes_in_an_asset(project):
    guide = "\ufeff[a](UP/a.md)\r\n\r\n[b]: UP/a.md\r\n\r\n    [c](../../a.md)\n"
    files = {"a.md": "A", "skill-src/a/GUIDE.MD": guide.replace("UP", "../..")}
    project.write({"skillc.yaml": "targets: [claude]\n", **files}).skill("a").build()
    assert project.read(".claude/skills/a/GUIDE.MD") == guide.replace("UP", "../../..")


def test_an_edit_of_an_asset_with_moved_links_comes_back(project):
    files = {"a.md": "A", "skill-src/a/guide.md": "[a](../../a.md)\n"}
    project.write({"skillc.yaml": "targets: [claude]\n", **files}).skill("a").build()
    edited = {".claude/skills/a/guide.md": "[a](../../../a.md)\nMore.\n"}
    assert project.write(edited).run("import").status == 0
    assert project.read("skill-src/a/guide.md") == "[a](../../a.md)\nMore.\n"
    project.build()
    assert project.read(".claude/skills/a/guide.md") == edited[".claude/skills/a/guide.md"]


def test_an_imported_assets_link_keeps_its_target(project):
    guide, path = "[a](../../../README.md)\n", "web/.claude/skills/a/guide.md"
    project.write({"skillc.yaml": "targets: [claude]\npackages: [web]\n", path: guide})
    project.write({"README.md": "Root", "web/README.md": "Web"})
    project.write({"web/.claude/skills/a/SKILL.md": skill_md(name="a")})
    assert project.run("import").status == 0
    assert project.read("web/skill-src/a/guide.md") == "[a](../../README.md)\n"
    project.build()
    assert project.read(path) == guide


@pytest.mark.modes
def test_a_private_asset_stays_private_in_a_package(project):
    project.write({"skillc.yaml": "targets: [claude]\n"}).skill("a")
    project.write({"skill-src/more/b/SKILL.md": skill_md()})
    project.write({"skill-src/a/guide.md": "[b](../more/b/SKILL.md)\r\n"})
    (project.root / "skill-src/a/guide.md").chmod(0o600)
    assert project.run("pack", "-f", "claude", "--name", "p").status == 0
    (packed,) = (project.root / "skill-dist").rglob("guide.md")
    assert packed.read_bytes() == b"[b](../b/SKILL.md)\r\n"
    assert packed.stat().st_mode & 0o077 == 0


def test_links_with_entities_and_upper_case_attributes_move(project):
    project.write({"skillc.yaml": "targets: [claude]\n", "q&a.md": "A", "é.png": "B"})
    body = '[a](UP/q&amp;a.md#top) <A HREF="UP/q&amp;a.md">a</A> <IMG SRC=UP/&#233;.png>'
    project.skill("a", body=body.replace("UP", "../.."))
    project.write({"skill-src/a/more.md": '<IMG SRC="../../&eacute;.png">\n'})
    assert project.build()["diagnostics"] == []
    moved = body.replace("UP", "../../..").replace("&#233;", "é")
    assert project.read(".claude/skills/a/SKILL.md").endswith(f"{moved}\n")
    assert project.read(".claude/skills/a/more.md") == '<IMG SRC="../../../é.png">\n'
