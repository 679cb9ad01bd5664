"""The tables of docs/tools.md come from the descriptors. `--snapshot-update` writes them again."""

import re

from skillc import resources
from skillc.backends.filters import FILTERS
from skillc.backends.registry import Registry, main_names
from skillc.backends.tools import Form, Tool
from skillc.declare import declared
from skillc.frontends.yaml_tree import parse_yaml
from skillc.reporting.abilities import ACTIVATIONS, home_in_words, limits_in_words, ways
from tests.support import REPOSITORY

PAGE = REPOSITORY / "docs" / "tools.md"
GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(headings, rows):
    lines = [" | ".join(cell.replace("|", "\\|") for cell in row) for row in (headings, *rows)]
    head, *body = (f"| {line} |\n" for line in lines)
    return head + "|---" * len(headings) + "|\n" + "".join(body)


def code(items):
    return ", ".join(f"`{item}`" for item in items)


def places(way):
    return (code(way.places) if way.native else "nearest") if way else "none"


def keys(record, prefix=""):
    for key in declared(record):
        choices = key.shape.choices or (key.shape.item.choices if key.shape.item else ())
        about = [key.key.doc, f"Takes {code(choices)}." * bool(choices)]
        yield [code([prefix + key.name]), " ".join(about).strip() + " Required." * key.key.required]
        if key.shape.record and key.name != "user":  # it has the keys of `project`
            yield from keys(key.shape.record, f"{prefix}{key.name}.")


def tables():
    registry = Registry({})
    tools = list(registry.all())
    main = [tool for tool in tools if tool.name in main_names()]
    others = sorted((tool for tool in tools if tool not in main), key=lambda tool: tool.name)
    headings = ["Target", *(label.capitalize() for label in ACTIVATIONS.values())]
    forms = map(registry.form, parse_yaml(resources.read("targets/forms.yaml"), "").value)

    def name(tool):
        return code([tool.name])

    def for_user(tool):
        return [places(ways(tool.user, registry).get(activation)) for activation in ACTIVATIONS]

    return {
        "names": table(
            ["Target", "Tool", "Also", "Evidence", "Source"],
            ([name(t), t.title, code(t.aliases), t.evidence, t.source] for t in main),
        ),
        "places": table(
            headings, ([name(t), *map(places, ways(t.project, registry).values())] for t in main)
        ),
        "notes": "".join(
            f"- {tool.title}, {ACTIVATIONS.get(activation, activation)}: {note}\n"
            for tool in main
            for activation, note in tool.notes.items()
        ),
        "settings": table(
            ["Target", "File", "List"],
            ([name(t), code([s.file]), code([s.key])] for t in main if (s := t.project.setting)),
        ),
        "limits": table(
            ["Target", "Limits", "Index file"],
            (
                [name(t), said, code(t.project.index)]
                for t in tools
                if (said := "; ".join(limits_in_words(t)))
            ),
        ),
        "user": table(
            [*headings, "`$home`"],
            (
                [name(t), *for_user(t), re.sub(r"[~$][^\s,]+", r"`\g<0>`", home_in_words(t))]
                for t in main
            ),
        ),
        "others": table(
            ["Target", "Tool", "On demand", "Always", "For the user", "`$home`", "Evidence"],
            (
                [
                    name(t),
                    t.title,
                    places(ways(t.project, registry)["auto"]),
                    places(ways(t.project, registry)["always"]),
                    for_user(t)[0],
                    re.sub(r"[~$][^\s,]+", r"`\g<0>`", home_in_words(t)),
                    t.evidence,
                ]
                for t in others
            ),
        ),
        "descriptor": table(["Key", "Meaning"], keys(Tool)),
        "form": table(["Key", "Meaning"], keys(Form)),
        "forms": table(
            ["Form", "Kind", "Template"],
            ([code([form.name]), form.kind, code([form.template])] for form in forms),
        ),
    }


def test_the_tables_are_current(request):
    page, current = PAGE.read_text(encoding="utf-8"), tables()
    assert {found[2] for found in GENERATED.finditer(page)} == set(current)
    wanted = GENERATED.sub(lambda found: found[1] + current[found[2]] + found[3], page)
    if request.config.getoption("--snapshot-update"):
        PAGE.write_text(page := wanted, encoding="utf-8", newline="\n")
    assert page == wanted, f"run `pytest {request.node.location[0]} --snapshot-update`"


def test_every_filter_is_described():
    section = PAGE.read_text(encoding="utf-8").partition("| Filter |")[2]
    assert [name for name in FILTERS if not re.search(rf"`{name}[`(]", section)] == []
