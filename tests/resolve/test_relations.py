import pytest

from tests.support import codes, compiled, skill_md


def dsl(project, *declarations, config=None):
    """`a { requires b }` is a skill with a description."""
    lines = [
        text
        if text.startswith(("combination", "workflow"))
        else "skill " + text.replace("{", '{ description "Use it.";', 1)
        for text in declarations
    ]
    files = {"skill-src/all.skl": "\n".join(lines) + "\n"}
    return project.write(files | ({} if config is None else {"skillc.yaml": config}))


def reading_list(project, name):
    body = compiled(project, name)[1]
    return [line.split("[")[1].split("]")[0] for line in body.splitlines() if line[:1].isdigit()]


ERRORS = {
    "missing": ["release { requires chnagelog }", "changelog {}"],
    "range": ["a { requires b ^2 }", "b 1.9 {}", "c { requires d >=1 }", "d {}"],
    "cycle": ["a { requires b }", "b { requires c }", "c { requires a }", "d { requires d }"],
    "cycle by after": ["a { requires b }", "b { after a }"],
    "tie": [
        "top { requires left, right }",
        "left { requires a }",
        "right { requires b }",
        "a { conflicts b }",
        "b {}",
    ],
    "needs its better": ["a { requires b; conflicts b }", "b { priority 1 }"],
    "always-on tie": ["a { when always; conflicts b }", "b { when always }"],
    "wiring": [
        "one { output count: int; input level: string { enum major, minor } }",
        "two { input name: string required; input size: number; input flag: bool }",
        'workflow w {\n one { level huge; levle 1 }\n -> two { size "{{ one.cuont }}"\n'
        '  flag "{{ one.count }}" }\n -> one { level "{{ three.x }}" } }',
    ],
    "variables": [
        'a { var need: string; var n: int = many; step if n "x"; step if sede "y"\n'
        "var seed = true }",
        'b { var need: string; var n: int = many; instructions "{{ ned }}" }',
    ],
}


@pytest.mark.parametrize("declarations", ERRORS.values(), ids=ERRORS)
def test_errors_show_what_led_to_them(project, snapshot, declarations):
    run = dsl(project, *declarations).run("build")
    assert (run.status, run.text) == (1, snapshot)


def test_requirements_are_read_deepest_first_and_as_after_demands(project):
    dsl(project, "top { requires b, a }", "a { requires base }", "b { after a }", "base {}").build()
    assert reading_list(project, "top") == ["base", "a", "b"]
    assert "(../base/SKILL.md)" in compiled(project, "top")[1]


def test_a_long_chain_lists_only_the_next_link(project):
    dsl(project, *(f"s{n} {{ requires s{n + 1} }}" for n in range(30)), "s30 {}").build()
    assert reading_list(project, "s0") == ["s1"]
    assert reading_list(project, "s28") == ["s30", "s29"]


@pytest.mark.parametrize(
    ("wanted", "version", "fits"),
    [
        (">=1.2,<2", "1.10", True),
        (">=1.2,<2", "2.0", False),
        ("^1.2", "1.9.3", True),
        ("^0.2", "0.3.0", False),
        ("~1.2", "1.3", False),
        ("1.x", "1.7", True),
        ("1.2", "1.2.5", True),
        ("==1.2.0", "1.2.1", False),
        (">=1", "1.1.0-beta.1", True),
    ],
)
def test_version_ranges(project, wanted, version, fits):
    project.skill("a", requires=f"['b {wanted}']").skill("b", version=version)
    assert (project.run("build").status == 0) == fits


def test_the_lower_priority_leaves_the_set_but_is_built(project):
    skills = ["a { conflicts b; priority 2 }", "b { requires helper }", "helper {}"]
    report = dsl(project, "combination both { a, b }", *skills).build()
    assert codes(report) == ["conflict-settled"]
    assert reading_list(project, "both") == ["a"]
    assert all("`a` prevails" in compiled(project, name)[1] for name in "ab")


def test_after_keeps_both_and_the_later_prevails(project):
    report = dsl(project, "combination both { a, b }", "a { conflicts b; after b }", "b {}").build()
    assert codes(report) == []
    assert reading_list(project, "both") == ["b", "a"]
    assert "`a` prevails" in compiled(project, "b")[1]


def test_a_loser_is_no_longer_always_on(project):
    first = 'a { when always; conflicts b; priority 1; instructions "Tabs." }'
    dsl(project, first, 'b { when always; instructions "Spaces." }').build()
    assert "Tabs." in project.read("AGENTS.md") and "Spaces." not in project.read("AGENTS.md")
    assert "Spaces." in compiled(project, "b")[1]


def test_conflicts_that_never_meet(project):
    assert codes(dsl(project, "a { conflicts b, gone }", "b {}").build()) == ["absent-skill"]


def test_enable_brings_requirements_and_disable_forgives_errors(project):
    config = 'enable: ["api-*", "tag:Python"]\ndisable: [api-old]'
    skills = ["api-new { requires base }", "api-old { colour red }", "base {}", "other {}"]
    dsl(project, *skills[:1], *skills[2:], "py { tags python }", config=config)
    project.write({"skill-src/api-old.yaml": "description: x\ncolour: red"}).build()
    assert sorted(project.tree(".claude/skills")) == [
        f"{n}/SKILL.md" for n in ("api-new", "base", "py")
    ]


@pytest.mark.parametrize(
    ("config", "code"), [("disable: [b]", "disabled-skill"), ("enable: [aa]", "unknown-skill")]
)
def test_selection_mistakes(project, config, code):
    assert dsl(project, "a { requires b }", "b {}", config=config).refused() == [code]


def test_a_workflow_in_the_configuration(project, snapshot):
    config = """
workflows:
  - name: release
    description: Release it.
    inputs: {dry: {type: bool, default: false}}
    steps:
      - {skill: Bump.Version, with: {level: minor}}
      - {skill: notes, with: {title: "Version {{ Bump.Version.version }}", dry: "{{ inputs.dry }}"}}
"""
    bump = "Bump.Version { input level: string; output version: string; risk_level 3 }"
    notes = "notes { input version: string required; input title: string; input dry: bool }"
    dsl(project, bump, notes, config=config).build()
    assert project.read(".agents/skills/release/SKILL.md") == snapshot


def test_variables_by_precedence(project):
    for name in "abc":
        project.skill(name, body="{{ who }}|{{who}}|${{ who }}", variables="{who: default}")
    project.write({"skillc.yaml": "variables: {who: '{{ who }}', b: {who: 1.10}, whom: x}"})
    assert codes(project.build("--var", "c.who=cli")) == ["unused-variable"]
    bodies = [compiled(project, name)[1] for name in "abc"]
    assert bodies == [f"{value}|{value}|${{{{ who }}}}" for value in ("{{ who }}", "1.10", "cli")]


def test_fragments_nest_and_their_links_move(project):
    project.skill("a", include="../shared/one.md").skill("b").write(
        {
            "skill-src/shared/one.md": "---\ninclude: [two.md]\n---\nSee [b](../b/SKILL.md).",
            "skill-src/shared/two.md": "And [the guide](../../docs/guide.md#top).",
            "docs/guide.md": "",
        }
    ).build()
    expected = (
        "Do the work.\n\nSee [b](../b/SKILL.md).\n\nAnd [the guide](../../../docs/guide.md#top)."
    )
    assert compiled(project, "a")[1] == expected
    project.write({"skill-src/shared/two.md": "---\ninclude: one.md\n---\n"})
    assert project.refused() == ["include-cycle"]


EQUIPMENT = """\
targets: [claude]
mcp: {docs: {url: 'https://example.com/a'}}
hooks: {tidy: {event: stop, run: tidy}}
"""


@pytest.mark.parametrize("other", ["agent:critic", "mcp:docs", "hook:tidy"])
@pytest.mark.parametrize(
    ("declaration", "found"),
    [
        ('a { requires "OTHER" }', []),
        ('a { after "OTHER" }', ["absent-skill"]),
        ('a { conflicts "OTHER" }', ["absent-skill"]),
        ('a { requires "OTHER"; after "OTHER"; conflicts "OTHER" }', ["absent-skill"] * 2),
    ],
)
def test_only_requires_names_equipment(project, other, declaration, found):
    project.write({"skill-src/critic.agent.md": skill_md("Reviews.")})
    report = dsl(project, declaration.replace("OTHER", other), config=EQUIPMENT).build()
    warnings = [one for one in report["diagnostics"] if one["severity"] == "warning"]
    assert [one["code"] for one in warnings] == found
    assert all("which is not a skill" in one["message"] for one in warnings)


@pytest.mark.parametrize("other", ["agent:critic", "mcp:docs", "hook:tidy"])
def test_a_step_is_a_skill(project, other):
    flow = f"workflows:\n  w: {{description: Use it., steps: [{{skill: '{other}'}}]}}\n"
    project.write({"skillc.yaml": EQUIPMENT + flow, "skill-src/critic.agent.md": skill_md()})
    assert project.refused() == ["unknown-skill"]
