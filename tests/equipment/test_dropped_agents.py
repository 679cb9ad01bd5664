"""Qwen Code drops a subagent with a very short prompt or a reserved name."""


def test_the_description_makes_up_for_a_short_prompt(project):
    source = "---\ndescription: Reviews a diff.\n---\nReview.\n"
    project.write({"skillc.yaml": "targets: [claude, qwen]", "skill-src/critic.agent.md": source})
    run = project.run("build", "--json")
    assert run.status == 0
    assert "drops a prompt under 10 characters" in str(run.json["diagnostics"])
    assert project.read(".qwen/agents/critic.md").endswith("\nReviews a diff.\n\nReview.\n")
    assert "\nReviews a diff." not in project.read(".claude/agents/critic.md")


def test_a_name_that_a_tool_rejects_is_told(project):
    source = "---\ndescription: Sets up.\n---\nEdit the settings.\n"
    project.write({"skillc.yaml": "targets: [claude, qwen]", "skill-src/config.agent.md": source})
    run = project.run("build", "--json")
    assert run.status == 0
    assert "Qwen Code: it rejects the name" in str(run.json["diagnostics"])
    assert list(project.tree(".claude/agents")) == ["config.md"]
    assert not (project.root / ".qwen/agents/config.md").exists()
