"""What `check` only notes, and what it says as one warning."""

import json

import pytest

from tests.support import skill_md

GOOD = "Fill in PDF forms. Use when a document has fields to complete."
PATH = ".agents/skills/pdf/SKILL.md"
BROKEN = "See [the guide](gone.md)."
CONFLICT = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"


def skill(body=BROKEN, **keys):
    return skill_md(GOOD, body, name="pdf", **keys)


def lock(name="pdf", origin="github"):
    return json.dumps({"skills": {name: {"source": "acme/skills", "sourceType": origin}}})


def graded(project, *options):
    found = project.run("check", "--json", *options).json["diagnostics"]
    return [f"{one['severity']} {one['code']}" for one in found]


@pytest.mark.parametrize(
    ("files", "severity"),
    [
        ({"skills-lock.json": lock()}, "note"),
        ({".agents/.skill-lock.json": lock()}, "note"),
        ({"apm.lock.yaml": "dependencies:\n- deployed_files: [.agents/skills/pdf/]\n"}, "note"),
        ({PATH: skill(metadata="{github-tree-sha: a5557d9}")}, "note"),
        ({"skills-lock.json": lock(name="other")}, "warning"),
        ({"skills-lock.json": lock(origin="local")}, "warning"),
        ({"skills-lock.json": "{"}, "warning"),
        ({"apm.lock": "dependencies: [3, {deployed_files: 4}]"}, "warning"),
    ],
)
def test_an_installed_skills_faults_are_its_authors(project, files, severity):
    assert graded(project.write({PATH: skill(), **files})) == [f"{severity} broken-link"]


def test_so_are_those_in_a_repository_of_its_own(project):
    project.write({PATH: skill()}).git("init", ".agents/skills/pdf")
    assert graded(project) == ["note broken-link"]


def test_a_collection_that_installs_its_own_skills_still_owns_them(project):
    project.write({"skills/pdf/SKILL.md": skill(), "skills-lock.json": lock()})
    assert graded(project) == ["warning broken-link"]


def test_an_installed_skill_that_endangers_or_never_loads_is_a_warning(project):
    project.write({PATH: skill("a\u202eb"), "skills-lock.json": lock()})
    assert graded(project) == ["warning hidden-unicode"]
    assert "warning never-loads" in graded(project.write({PATH: "No frontmatter.\n"}))


def test_links_into_one_missing_folder_are_one_warning_and_a_new_one_is_still_new(project):
    project.write({PATH: skill("[a](gone/a.md)\n[b](gone/b.md)")}).commit()
    [found] = project.run("check", "--json").json["diagnostics"]
    assert "gone/a.md" in found["message"]
    assert "gone/b.md" in found["notes"][0]
    project.write({PATH: skill("[a](gone/a.md)\n[b](gone/b.md)\n[c](gone/c.md)")})
    [new] = project.run("check", "--json", "--since", "HEAD").json["diagnostics"]
    assert "gone/c.md" in new["message"]


@pytest.mark.modes
def test_a_folders_scripts_are_one_warning_and_all_are_fixed(project):
    scripts = {f".agents/skills/pdf/scripts/{name}.sh": "#!/bin/sh\n" for name in "ab"}
    project.write({PATH: skill("Run `./scripts/a.sh`. Run `./scripts/b.sh`."), **scripts})
    assert graded(project) == ["warning not-executable"]
    assert graded(project, "--fix") == []


@pytest.mark.links
@pytest.mark.parametrize(("folder", "severity"), [("node_modules", "note"), ("gone", "warning")])
def test_a_link_into_a_package_that_is_not_installed_yet(project, folder, severity):
    project.write({PATH: skill("Fill it.")})
    (project.root / ".agents/skills/vite").symlink_to(f"../../{folder}/vite/skill")
    assert graded(project) == [f"{severity} never-loads"]


@pytest.mark.parametrize("folder", ["skills/skill-template", "skills/maker/assets/starter"])
def test_a_templates_link_is_a_sample(project, folder):
    found = graded(project.write({f"{folder}/SKILL.md": skill()}))
    assert [one for one in found if "broken-link" in one] == ["note broken-link"]


def test_a_link_to_a_skill_of_another_group_holds_once_both_are_installed(project):
    tax = skill_md("Work out taxes. Use when a return is due.", "Add up.", name="tax")
    body = "See [tax](../tax/SKILL.md) and [rates](../tax/rates.md)."
    project.write({"skills/office/pdf/SKILL.md": skill(body), "skills/money/tax/SKILL.md": tax})
    [found] = project.run("check", "--json").json["diagnostics"]
    assert "rates.md" in found["message"]


@pytest.mark.modes
@pytest.mark.parametrize(("start", "found"), [("", []), ("./", ["warning not-executable"])])
def test_a_python_script_that_prose_only_names_needs_no_bit(project, start, found):
    project.write({".agents/skills/pdf/scripts/a.py": "#!/usr/bin/env python3\n"})
    assert graded(project.write({PATH: skill(f"Run `{start}scripts/a.py`.")})) == found


def test_the_specification_among_skills_is_not_meant_to_load(project):
    project.write({PATH: skill("Fill it."), ".agents/skills/agent_skills_spec.md": "# Spec\n"})
    assert graded(project) == []


def test_variants_that_each_dwell_on_their_own_subject_do_not_overlap(project):
    for kind in ("rewarded", "interstitial"):
        description = f"Adds {kind} ads to an app. Use for it, but not for rewarded interstitials."
        project.skill(f"ads-{kind}", description)
    assert graded(project) == []


def test_metadata_wins_over_nothing_where_nothing_is_written(project):
    assert graded(project.write({PATH: skill("Fill.", version=1, metadata="{version: 2}")})) == []


@pytest.mark.parametrize("folder", ["packages/catalog/skills/(office)", "agents/cli"])
def test_skills_that_git_lists_are_checked_at_any_depth(project, folder):
    samples = ("tests/data", "tools/fixtures/skills", "examples/a/skills", "src/templates")
    project.write({f"{one}/pdf/SKILL.md": skill() for one in (folder, *samples)}).commit()
    [found] = project.run("check", "--json").json["diagnostics"]
    assert (found["code"], found["path"]) == ("broken-link", f"{folder}/pdf/SKILL.md")
    assert graded(project, "--since", "HEAD") == []


def test_checking_no_skill_is_not_passed_off_as_all_well(project):
    project.write({"skillc.yaml": "targets: [claude]\nsources: []\n"})
    assert "0 skills checked: none was found" in project.run("check").text


@pytest.mark.parametrize("text", ['developer_instructions = "Review it."\n', 'model = "o3"\n'])
def test_a_codex_subagents_declared_file_may_lie_anywhere(project, text):
    settings = '[agents.critic]\ndescription = "Reviews."\nconfig_file = "x/rev.toml"\n'
    project.write({".codex/config.toml": settings, ".codex/x/rev.toml": text, "AGENTS.md": "Hi.\n"})
    assert "critic in .codex/x/rev.toml" in project.run("targets", "codex").text
    assert graded(project) == []


@pytest.mark.parametrize(
    ("file", "text", "found"),
    [
        ("posts.json", '["a\u202eb", "\u200b\u200c\u200b\u200c"]', ["note hidden-unicode"]),
        ("posts.json", '["a\U000e0041"]', ["warning hidden-unicode"]),
        ("fill.py", "a\u202eb", ["warning hidden-unicode"]),
        ("types/Skill.json", '{"description": "A worker has it."}', []),
        ("types/skill.json", '{"description": "A worker has it."}', []),
        ("git.adoc", CONFLICT, []),
        ("git.mdx", f"```\n{CONFLICT}```\n", []),
        ("evals/evals.json", '{"benchmark": {}}', ["note bad-evals"]),
    ],
)
def test_a_skills_other_files_are_judged_by_their_kind(project, file, text, found):
    project.write({PATH: skill(f"Use {file}"), f".agents/skills/pdf/{file}": text})
    assert graded(project) == found


def test_a_skill_that_is_written_in_json_is_no_collected_data(project):
    source = json.dumps({"description": GOOD, "instructions": "a\u202eb"}, ensure_ascii=False)
    assert graded(project.write({"skill-src/pdf/skill.json": source})) == ["warning hidden-unicode"]


def test_an_unresolved_merge_in_the_prose_of_mdx_stops_a_build(project):
    project.skill("pdf").write({"skill-src/pdf/guide.mdx": CONFLICT}).commit()
    assert project.refused() == ["merge-conflict"]


def test_a_type_called_skill_is_copied_as_an_asset(project):
    project.skill("pdf", GOOD).write({"skill-src/pdf/types/Skill.json": '{"description": "A."}'})
    project.build()
    assert (project.root / ".agents/skills/pdf/types/Skill.json").exists()


@pytest.mark.parametrize("name", ["skill.yaml", "SKILL.yaml"])
def test_an_inner_skill_in_yaml_is_built(project, name):
    inner = f"description: {GOOD}\ninstructions: Add it up.\n"
    project.skill("pdf").write({f"skill-src/pdf/tax/{name}": inner}).build()
    assert project.exists(".agents/skills/tax/SKILL.md")


@pytest.mark.links
def test_links_that_lead_nowhere_are_one_warning(project):
    project.write({PATH: skill("Fill it.")})
    targets = ("../../gone/a", "../../gone/deep/b", "../../lost/c", "../../../x/d", "../../../y/e")
    for target in targets:
        (project.root / ".agents/skills" / target[-1]).symlink_to(target)
    assert graded(project) == ["warning never-loads"]
    assert all(f".agents/skills/{name}:" in project.run("check").text for name in "abcde")


@pytest.mark.links
@pytest.mark.parametrize(
    ("kind", "severity"), [("file", "warning"), ("link", "note"), ("plugin", "note")]
)
def test_hidden_instructions_that_are_there_for_others(project, kind, severity):
    project.write({"CLAUDE.md": "Be brief.\n", "api/README.md": "Use verbs.\n"})
    if kind == "link":
        (project.root / "api/AGENTS.md").symlink_to("README.md")
    else:
        project.write({"api/AGENTS.md": "Use nouns.\n"})
    if kind == "plugin":
        project.write({"api/.claude-plugin/plugin.json": "{}"})
    project.commit()
    assert [one for one in graded(project) if "hidden" in one] == [f"{severity} hidden-file"]


def test_deep_skills_in_lower_case_are_told_why_they_never_load(project):
    project.write({"teams/office/skills/pdf/skill.md": skill("Fill it.")}).commit()
    [found] = project.run("check", "--json").json["diagnostics"]
    assert (found["code"], "in capitals" in found["message"]) == ("never-loads", True)


def test_a_long_description_is_one_warning_and_only_where_a_tool_drops_it(project):
    text = skill_md(f"{GOOD} " * 18, "Fill it.", name="pdf")
    project.write({".claude/skills/pdf/SKILL.md": text})
    assert "warning" not in " ".join(graded(project))
    project.write({".github/copilot-instructions.md": "Be brief.\n"})
    assert [one for one in graded(project) if "warning" in one] == ["warning never-loads"]


def test_versions_of_one_skill_do_not_overlap(project):
    assert graded(project.skill("forms-1-2", GOOD).skill("forms-1-3", GOOD)) == []


def test_a_vendored_skills_faults_are_its_authors(project):
    assert graded(project.write({"skills/vendor/pdf/SKILL.md": skill()})) == ["note broken-link"]


def test_a_list_of_the_skills_is_not_meant_to_load(project):
    assert graded(project.write({PATH: skill("Fill it."), ".agents/skills/index.md": "pdf"})) == []


def test_skills_that_never_load_do_not_compete(project):
    project.write({f"skills/{name}/SKILL.md": f"{GOOD}\n" for name in ("pdf", "tax")})
    assert graded(project) == ["warning never-loads"]


def test_instructions_in_one_tools_folder_are_not_for_another(project):
    project.write({"CLAUDE.md": "Be brief.\n", ".codex/AGENTS.md": "Use nouns.\n"}).commit()
    assert project.run("check", "--strict").status == 0


def test_a_script_at_the_root_is_found_from_a_folders_skill(project):
    project.write({f"web/{PATH}": skill("Run `python scripts/a.py`."), "scripts/a.py": ""}).commit()
    assert "missing-script" not in " ".join(graded(project))


def test_a_command_that_was_ported_to_another_syntax_may_differ(project):
    steps = "Read the diff.\nList the faults.\nRank them.\n"
    ported = f'prompt = """\n{steps}Use the shell.\n"""\n'
    project.write({".claude/commands/vet.md": steps, ".gemini/commands/vet.toml": ported})
    assert [one for one in graded(project) if "drifted" in one] == ["note drifted-copy"]


def test_a_skills_twin_for_one_tool_may_be_hidden(project):
    project.write({PATH: skill("Fill it."), ".opencode/skills/pdf/SKILL.md": skill("Ask first.")})
    assert [one for one in graded(project) if "hidden" in one] == ["note hidden-file"]


@pytest.mark.parametrize(("folder", "status"), [(".bundles/pdf", 0), ("pdf", 1)])
def test_long_instructions_matter_where_somebody_works(project, folder, status):
    project.write({f"{folder}/AGENTS.md": "Be brief. " * 4000, ".codex/config.toml": ""}).commit()
    assert project.run("check", "--strict").status == status


def test_a_rule_only_shows_how_a_skill_runs_its_script(project):
    project.write({".claude/rules/skills.md": "Write `sh ${CLAUDE_SKILL_DIR}/scripts/a.sh`.\n"})
    assert graded(project) == ["note missing-script"]


@pytest.mark.parametrize(("name", "severity"), [("vet", "note"), ("other", "warning")])
def test_a_prompt_that_a_workflow_reads_need_not_load(project, name, severity):
    workflow = f"run: cat .github/prompts/{name}.md\n"
    project.write({".github/prompts/vet.md": "Vet it.\n", ".github/workflows/a.yml": workflow})
    assert graded(project) == [f"{severity} never-loads"]


@pytest.mark.parametrize(
    ("folder", "severity"), [("modes/draw/pdf", "note"), ("modes/skills/pdf", "warning")]
)
def test_a_fragment_for_the_repositorys_own_program(project, folder, severity):
    project.write({f"{folder}/SKILL.md": f"{GOOD}\n"}).commit()
    assert graded(project) == [f"{severity} never-loads"]


def test_a_skill_among_anothers_tests_may_be_faulty(project):
    faulty = skill_md("Handles tasks.", BROKEN, name="draft")
    project.write({"skills/pdf/SKILL.md": skill("Fill."), "skills/pdf/evals/a/SKILL.md": faulty})
    assert sorted(graded(project)) == ["note broken-link", "note vague-description"]


def test_a_description_that_claims_every_request_means_to(project):
    assert graded(project.skill("pdf", f"{GOOD} Use for every task.")) == ["note broad-trigger"]


@pytest.mark.parametrize(("heading", "severity"), [("# Our rules", "note"), ("# Tips", "warning")])
def test_copies_that_differ_only_in_style_have_not_drifted(project, heading, severity):
    rest = "Be brief.\nUse verbs.\nAsk first.\nls\n```\n"
    project.write(
        {"AGENTS.md": f"# Our Rules\n```\n{rest}", "CLAUDE.md": f"{heading}\n```sh\n{rest}"}
    )
    assert [one for one in graded(project) if "drifted" in one] == [f"{severity} drifted-copy"]


@pytest.mark.parametrize(
    ("folder", "severity"),
    [("_archive/pdf", "note"), ("bench/results/1/pdf", "note"), ("skills/archive", "warning")],
)
def test_a_skill_that_was_put_away_needs_no_mending(project, folder, severity):
    project.write({f"{folder}/SKILL.md": skill()}).commit()
    assert [one for one in graded(project) if "link" in one] == [f"{severity} broken-link"]


@pytest.mark.parametrize("folder", ["skill-src/legacy/pdf", "skill-src/results/tax/pdf"])
def test_a_skill_that_is_built_was_not_put_away(project, folder):
    assert graded(project.write({f"{folder}/SKILL.md": skill()})) == ["warning broken-link"]


@pytest.mark.parametrize(("start", "severity"), [("", "note"), ("$SKILL_DIR/", "warning")])
def test_only_a_path_from_the_skills_folder_is_surely_its_own(project, start, severity):
    body = f"Use scripts/a.py. Run `python {start}scripts/b.py`."
    project.write({PATH: skill(body), ".agents/skills/pdf/scripts/a.py": ""})
    assert graded(project) == [f"{severity} missing-script"]


def test_another_installers_manifest_is_no_fault(project):
    project.write({"skills/pdf/SKILL.md": skill("Fill."), "skills/tax/skill.json": '{"name": "a"}'})
    assert graded(project) == ["note needs-compiling"]


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("In Codex:", "note"),
        ("Read AGENTS.md.", "note"),
        ("Then:", "warning"),
        ("Start two agents.", "warning"),
        ("Ask Claudette.", "warning"),
    ],
)
@pytest.mark.parametrize("more", ["", "\nUse rg."])
def test_a_skill_that_was_rewritten_for_a_tool_has_not_drifted(project, line, severity, more):
    steps = "Read it.\nFill it.\nCheck it.\nSave it."
    project.write({".claude/skills/pdf/SKILL.md": skill(steps), ".codex/config.toml": ""})
    assert graded(project.write({PATH: skill(f"{steps}\n{line}{more}")})) == [
        f"{severity} drifted-copy"
    ]
