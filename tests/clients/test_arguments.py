"""A manual skill is started with arguments, and the model must get them where they belong."""

import pytest
from msgspec.structs import replace

from skillc.clients import expecting
from skillc.clients.arguments import invocation
from skillc.clients.recipes import load_recipe, recipe_names
from skillc.clients.turn import TurnStep
from tests.support import skill_md

SHIP = ".claude/skills/ship/SKILL.md"
RECEIVED = ("ship", "arguments received")
BODY = "Tell the team.\n\nShip $ARGUMENTS.\n\nFirst $0, then $1.\n\nIt costs $1.50."


def detail(clients):
    return next(one["detail"] for one in clients.report["results"] if one["test"] == RECEIVED[1])


@pytest.mark.parametrize("body", [BODY, "Ship it.", "$ARGUMENTS", "Ship $0 $1 $2."])
def test_arguments_arrive(project, clients, body):
    project.skill("ship", body=body, activation="manual").build()
    assert RECEIVED not in clients.results()
    assert detail(clients) == ""


def test_beside_structured_keys(project, clients):
    keys = "description: Ship.\nactivation: manual\nsteps: [Quote $1.]\n"
    project.write({"skill-src/ship.yaml": keys + "instructions: Ship {{args}} for $1.50.\n"})
    project.build()
    assert clients.results() == {}


@pytest.mark.parametrize(
    ("old", "new", "missing"),
    [
        ("$ARGUMENTS", "{{args}}", "Ship skillc-argument-1 skillc-argument-2."),
        ("$0, then $1", "$1, then $2", "First skillc-argument-1, then skillc-argument-2."),
        ("\\$1.50", "$1.50", "It costs $1.50."),
    ],
)
def test_a_wrong_spelling_fails(project, clients, old, new, missing):
    project.skill("ship", body=BODY, activation="manual").build()
    project.write({SHIP: project.read(SHIP).replace(old, new)})
    assert clients.results()[RECEIVED] == "fail"
    assert detail(clients) == f"the model does not get `{missing}`"


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ("Ship {{args}}.", "fail", "a placeholder is not filled in: `Ship {{args}}.`"),
        ("It costs $1.50.", "warn", "for an argument: `It costs $1.50.`"),
    ],
)
def test_what_people_wrote(project, clients, body, status, said):
    keys = {"name": "ship", "disable-model-invocation": "true"}
    project.write({SHIP: skill_md("Ship.", f"Tell the team.\n\n{body}", **keys)})
    project.skill("other").build()
    assert clients.results() == {RECEIVED: status}
    assert detail(clients).endswith(said)


def test_a_price_that_is_corrupted_in_an_output_fails(project, clients, monkeypatch):
    """As if skillc had no escape for this tool, and the build left the `$1` bare."""
    project.skill("ship", body="Tell the team.\n\nIt costs $1.50.", activation="manual").build()
    project.write({SHIP: project.read(SHIP).replace("\\$", "$")})

    def unescaped(item, *others):
        return invocation(replace(item, text=item.text.replace("\\$", "$")), *others)

    monkeypatch.setattr(expecting, "invocation", unescaped)
    assert clients.results()[RECEIVED] == "fail"
    assert detail(clients).endswith("for an argument: `It costs $1.50.`")


def test_a_turn_without_a_request_is_one_failure(project, clients):
    project.skill("ship", activation="manual").build()
    script = (clients.folder / "claude/bin/claude").read_text()
    clients.install(script.replace("loaded(*prompt[1:].split())", "sys.exit(3)"))
    assert clients.results() == {("ship", "body on request"): "fail", RECEIVED: "not run"}


def test_a_tool_that_drops_the_arguments_fails(project, clients):
    project.skill("ship", body="Ship it.", activation="manual").build()
    script = (clients.folder / "claude/bin/claude").read_text()
    clients.install(script.replace("arguments and not uses", "False"))
    assert clients.results() == {RECEIVED: "fail"}
    assert detail(clients) == "the model does not get the arguments"


@pytest.mark.parametrize("tool", [name for name in recipe_names() if load_recipe(name).invoke])
def test_every_recipe_passes_them_on(tool, tmp_path):
    recipe = load_recipe(tool)
    words = TurnStep(recipe.load, "ship", SHIP, ["one", "two"]).invoking(recipe, tmp_path)
    assert " ".join(words).endswith(" one two")
