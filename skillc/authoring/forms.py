"""The three source forms, as things to write."""

from typing import Literal

from skillc import paths
from skillc.authoring.schema import editor_hint
from skillc.authoring.yaml_form import as_markdown_source, as_yaml_source
from skillc.declare import declared
from skillc.fs.files import Files
from skillc.ir import SKILL_FILE, Skill

Form = Literal["md", "yaml", "skl"]
MAIN_FILES: dict[Form, str] = {"md": SKILL_FILE, "yaml": "skill.yaml", "skl": "skill.skl"}


def form_of(path: str) -> str:
    """A JSON source is of a form of its own, which is read but never written."""
    ending = paths.base(path).rpartition(".")[2].lower()
    return "yaml" if ending == "yml" else ending


def printed(skill: Skill, form: str) -> str:
    if form == "skl":
        from skillc.authoring.dsl_form import as_dsl_source

        return as_dsl_source(skill)
    return as_yaml_source(skill) if form == "yaml" else as_markdown_source(skill)


def source_text(skill: Skill, path: str, files: Files) -> str:
    """The skill in the form that the path's ending names. YAML also gets the schema hint."""
    form = form_of(path)
    return (editor_hint("skill", path, files) if form == "yaml" else "") + printed(skill, form)


def differing_keys(one: Skill, other: Skill) -> list[str]:
    """Compared by `repr`: `==` ignores a mapping's order and takes `1` for `true`."""
    return [
        key.name
        for key in declared(Skill)
        if repr(getattr(one, key.attribute)) != repr(getattr(other, key.attribute))
    ]
