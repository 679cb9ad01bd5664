"""Fuzz one reader with atheris. Anything but a diagnostic, or a slow input, is a fault.

Usage: python -m tests.fuzz.readers dsl|frontmatter|mdc [SECONDS]
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["skillc"]):
    import skillc.frontends.dsl  # noqa: F401
    from skillc.backends.body import RenderContext
    from skillc.backends.registry import Registry
    from skillc.backends.renderer import SkillRenderer
    from skillc.backends.sites import Place, Site
    from skillc.backends.templates import Templates, words
    from skillc.checks.outputs import check_rendering
    from skillc.config import Config
    from skillc.diagnostics import SkillcError
    from skillc.frontends.native import read_rule
    from skillc.frontends.native_dialects import dialect
    from skillc.frontends.sources import parse_source
    from skillc.fs.decoding import decode
    from skillc.ir import Origin
    from skillc.resolve.specialize import specialize
    from skillc.resolve.variables import values_for

from tests.frontends.test_forms import FORMS
from tests.frontends.test_markdown import SAVED

FOLDER = Place("out", "out", Registry({}).form("skill"))
SITE, TEMPLATES = Site("", (FOLDER,), FOLDER), Templates({})


def compile_source(text, path):
    """What is read without an error must also render to something that passes the smoke checks."""
    for skill in parse_source(Origin(path, "a"), lambda _: text).skills:
        if skill.origin.broken or skill.kind != "skill":
            continue
        skill = specialize(skill, Config(), values_for(skill, Config(), {})[0])
        rendering = SkillRenderer(skill, RenderContext(SITE), TEMPLATES, words("en"), str).render()
        assert not skill.description or not list(check_rendering(skill, SITE, rendering))


def read_mdc(text):
    read_rule(text, "a.mdc", dialect("cursor"))


READERS = {
    "dsl": (
        lambda text: compile_source(text, "a/skill.skl"),
        [
            FORMS["skill.skl"],
            "workflow w { a { b 1 } -> c }\ncombination c priority 1 { a, b >=1 }",
        ],
    ),
    "frontmatter": (
        lambda text: compile_source(text, "a/SKILL.md"),
        [
            FORMS["SKILL.md"],
            *SAVED.values(),
            "---\ndescription: a: b #1\nx: &a [1, {b: !c d}]\ny: *a\n<<: {z: 1}\n---\n[a](b) `c`",
        ],
    ),
    "mdc": (
        read_mdc,
        [
            "---\ndescription: a: b\nglobs: **/*.{a,b}, c\nalwaysApply: false\n---\n# T\nx",
            '---\nglobs: ["a", "b"]\n---\n',
        ],
    ),
}


def main(name, seconds="600"):
    read, seeds = READERS[name]

    def one_input(data):
        try:
            read(decode(data, "file"))
        except SkillcError:
            return

    corpus = tempfile.mkdtemp()
    for number, seed in enumerate(seeds):
        Path(corpus, str(number)).write_text(seed, "utf-8")
    options = [f"-max_total_time={seconds}", "-timeout=5", f"-artifact_prefix={corpus}/"]
    atheris.Setup([sys.argv[0], *options, corpus], one_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
