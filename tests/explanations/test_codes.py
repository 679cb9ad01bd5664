"""Every code that the source can raise is explained, once, and `skillc explain` lists them all."""

import ast
import re
from collections import Counter, defaultdict

import pytest

from skillc.explanations import explanations, sections
from tests.support import REPOSITORY

CODE = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
COMPOSED = {"long-description", "long-compatibility"}  # as f"long-{key}"


@pytest.fixture(scope="module")
def nodes():
    files = (REPOSITORY / "skillc").rglob("*.py")
    return [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]


def texts(node):
    return {one.value for one in ast.walk(node) if isinstance(getattr(one, "value", 0), str)}


def raised(nodes):
    """The texts passed to any parameter named `code`, directly or by a constant's name."""
    positions, constants, found = defaultdict(set, Diagnostic={1}), defaultdict(set), set()
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            names = [one.arg for one in node.args.args if one.arg != "self"]
            positions[node.name] |= {at for at, name in enumerate(names) if name == "code"}
        elif isinstance(node, ast.Assign):
            for name in (one for target in node.targets for one in ast.walk(target)):
                if isinstance(name, ast.Name) and name.id.isupper():
                    constants[name.id] |= texts(node.value)
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        given = [one for at, one in enumerate(call.args) if at in positions[name]]
        for one in given + [key.value for key in call.keywords if key.arg == "code"]:
            if isinstance(one, ast.Constant | ast.IfExp | ast.Name):
                found |= constants[one.id] if isinstance(one, ast.Name) else texts(one)
    return set(filter(CODE.fullmatch, found)) | COMPOSED


def test_every_code_is_explained(nodes):
    codes = raised(nodes)
    assert {"unknown-skill", "trigger-test", "secret"} <= codes
    assert sorted(codes - explanations().keys()) == []


def test_every_explanation_is_of_a_code_in_the_source(nodes):
    written = {node.value for node in nodes if isinstance(node, ast.Constant)}
    assert sorted(explanations().keys() - written - COMPOSED) == []


def test_no_code_is_explained_twice():
    counts = Counter(code for _, code, _ in sections())
    assert [code for code, times in counts.items() if times > 1] == []


def test_explain_lists_every_code_with_its_first_sentence(project):
    rows = dict(line.split(maxsplit=1) for line in project.run("explain").out.splitlines()[1:])
    assert rows.keys() == explanations().keys()
    for code, sentence in rows.items():
        assert " ".join(explanations()[code].split()).startswith(sentence)
        assert sentence.endswith(".")


def test_explain_takes_a_code_as_it_is_printed(project):
    run = project.run("explain", "error[no-project]")
    assert run.status == 0
    assert "Run `skillc init`" in run.out
    assert project.run("explain", "no-project", "--json").json["explanation"] in run.out


def test_explain_lists_the_codes_and_suggests_the_nearest(project):
    assert project.run("explain", "--json").json["codes"]["cycle"].endswith("to read them in.")
    run = project.run("explain", "triger-test")
    assert (run.status, "did you mean `trigger-test`?" in run.err) == (2, True)
