"""`include`: Markdown shared between skills. A fragment's frontmatter may include others."""

from collections.abc import Callable

from skillc import limits, paths
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, over_limit
from skillc.frontends import frontmatter
from skillc.ir import Passage, Skill

# Given a path and the place that names it: the real path and the text.
Open = Callable[[str, Span], tuple[str, str]]


def gather(skill: Skill, open_fragment: Open) -> tuple[Passage, ...]:
    """Each fragment once, in the order named, followed by those that it includes."""
    passages: dict[str, Passage] = {}

    def visit(written: str, span: Span, chain: list[str]) -> None:
        wanted = paths.normal(paths.parent(chain[-1]), written.replace("\\", "/"))
        path, text = open_fragment(wanted, span)
        if path in chain:
            cycle = " -> ".join([*chain[chain.index(path) :], path])
            message = f"`{written}` ends up including itself"
            raise SkillcError(error("include-cycle", message, span, "remove one of them", [cycle]))
        if path in passages:
            return
        entries, body, _ = frontmatter.parse(text, path)
        passages[path] = Passage(str(body.value), body.span)
        size = sum(len(passage.text) for passage in passages.values())
        if len(passages) > limits.FRAGMENTS or size > limits.SKILL_CHARACTERS:
            most = f"{limits.FRAGMENTS} fragments or {limits.SKILL_CHARACTERS:,} characters"
            raise over_limit(f"`{skill.name}` includes more than {most}", span)
        if "include" in entries:
            for node in entries["include"].items:
                visit(str(node.value), node.span, [*chain, path])

    problems: list[Diagnostic] = []
    for number, written in enumerate(skill.include):
        try:
            visit(written, skill.origin.span(f"include.{number}"), [skill.origin.path])
        except SkillcError as problem:
            problems += problem.diagnostics
    if problems:
        raise SkillcError(*problems)
    return tuple(passages.values())
