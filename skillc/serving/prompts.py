"""Skills as prompts, with their arguments."""

import re
import shlex

from mcp import types

from skillc.diagnostics import SkillcError, error, suggest
from skillc.frontends.constructs import argument_names
from skillc.frontends.yaml_tree import parse_yaml
from skillc.search.texts import compiled
from skillc.serving import reading
from skillc.serving.current import Current
from skillc.text import shorten

_ALL = "arguments"


def listed(current: Current) -> list[types.Prompt]:
    """The user picks these, so manual skills are among them."""
    found = []
    for skill in current.library.skills:
        description = shorten(skill.description, reading.DESCRIPTION_LENGTH)
        arguments = _arguments(current, skill.name)
        found.append(types.Prompt(name=skill.name, description=description, arguments=arguments))
    return found


def _names(current: Current, name: str) -> tuple[str, ...]:
    return argument_names(current.extra_of(name).get("arguments", ""))


def _arguments(current: Current, name: str) -> list[types.PromptArgument]:
    """A skill that names none takes one text, as a slash command does."""
    if names := _names(current, name):
        return [types.PromptArgument(name=one, required=False) for one in names]
    hint = current.extra_of(name).get("argument-hint", "").strip()
    if hint.startswith(("'", '"')):
        hint = str(parse_yaml(hint, name).value)
    return [types.PromptArgument(name=_ALL, description=hint or None, required=False)]


def text(current: Current, reference: str, given: dict[str, str]) -> str:
    skill = reading.skill_named(current, reference)
    names = _names(current, skill.name)
    if undeclared := given.keys() - {*names, _ALL}:
        unknown = min(undeclared)
        message = f"`{skill.name}` has no argument `{unknown}`"
        raise SkillcError(error("bad-input", message, None, suggest(unknown, names or [_ALL])))
    if given.keys() & names:
        values = [given.get(name, "") for name in names]
        whole = " ".join(filter(None, values))
    else:
        whole = given.get(_ALL, "")
        values = _split(whole)
    body = compiled(current.scope, skill.name, in_words=True).text
    if whole:
        body = _filled(body, _placeholders(current, names, values, whole), whole)
    return reading.with_requirements(current, skill.name, chosen_body=body)


def _split(arguments: str) -> list[str]:
    lexer = shlex.shlex(arguments, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        return list(lexer)
    except ValueError:  # an apostrophe, most likely
        return arguments.split()


def _placeholders(
    current: Current, names: tuple[str, ...], values: list[str], whole: str
) -> dict[str, str]:
    """Each value, by the words that stand for it in the text."""
    say = current.scope.say
    found = {say["all_arguments"]: whole}
    for number, value in enumerate(values, 1):
        if value:
            found[say["argument"].format(number)] = value
            if number <= len(names):
                found[say["named_argument"].format(number, names[number - 1])] = value
    return found


def _filled(body: str, values: dict[str, str], whole: str) -> str:
    """In one pass, so that a value stays text."""
    pattern = "|".join(map(re.escape, values))
    filled, count = re.subn(pattern, lambda found: values[found[0]], body)
    return filled if count else f"{body}\n\nARGUMENTS: {whole}"
