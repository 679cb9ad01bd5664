import pytest


@pytest.mark.parametrize(
    "keys",
    [
        {"tags": '"[a, b]"'},
        {"tags": "\"['a', 'b']\""},
        {"tags": "[a, b]"},
        {"metadata": '{tags: "[a, b]"}'},
    ],
)
def test_a_list_in_quotes_loses_its_brackets(project, keys):
    project.skill("tagged", **keys).skill("other", tags="""['c[1]', 'say "hi"']""")
    found = {one["name"]: one["tags"] for one in project.run("list", "--json").json["skills"]}
    assert found == {"tagged": ["a", "b"], "other": ["c[1]", 'say "hi"']}
    project.write({"skillc.yaml": "targets: [claude]\nenable: ['tag:b']\n"}).build()
    assert "tagged" in project.read(".claude/skills/tagged/SKILL.md")
