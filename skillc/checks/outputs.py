"""Each output, parsed back as its tool would and held to that tool's rules."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import yaml

from skillc import paths
from skillc.backends.filters import comma_globs
from skillc.backends.heading import COMPATIBILITY_LIMIT, DESCRIPTION_LIMIT
from skillc.backends.renderer import Rendering, Text
from skillc.backends.sites import Site
from skillc.diagnostics import Diagnostic, Span, error, warning
from skillc.frontends.yaml_tree import Loader
from skillc.ir import Skill
from skillc.markdown import relative_links
from skillc.names import NAME_LIMIT, PORTABLE_NAME
from skillc.text import width


def check_rendering(skill: Skill, site: Site, rendering: Rendering) -> Iterator[Diagnostic]:
    span = skill.origin.span()
    if skill.name in site.reserved:
        message = f"{site.reserved[skill.name]} reserves the name `{skill.name}`"
        yield error("bad-name", message, span, "choose another")
    folders = paths.folders_above(rendering.generated)
    for asset in rendering.assets if folders else ():
        if asset.path in folders:
            message = f"`{skill.name}` has a file `{asset.path}`, where skillc needs a folder"
            yield error("bad-file-name", message, Span(asset.source), "rename it")
    checked = None
    for text in rendering.texts:
        if text.content is checked:
            continue
        checked = text.content
        if 0 < (longest := text.place.form.longest_name) < len(skill.name):
            typed = f"/{skill.name[: longest - 3]}..."
            message = f"the command in {text.place.path} is cut to `{typed}`, dots and all"
            yield warning("long-name", message, span, f"keep it within {longest} characters")
        for problem in _problems(skill, text):
            advice = "check the project's templates; with none, this is a fault in skillc"
            yield error("bad-output", f"{text.path} would not load: {problem}", span, advice)


def links_read_back(text: Text) -> list[str]:
    """Where the links that skillc made lead, as a reader of the output finds them."""
    if not text.links:
        return []
    here = paths.parent(text.path)
    found = (link.path for link in relative_links(text.body) if link.path in text.links)
    return [paths.normal(here, path) for path in found]


def _problems(skill: Skill, text: Text) -> Iterator[str]:
    form = text.place.form
    try:
        keys, body = _PARSERS[form.syntax](text.content)
    except (ValueError, RecursionError, yaml.YAMLError) as problem:
        yield " ".join(str(problem).split())
        return
    if not body.endswith(text.body, 0, -1) and text.body not in body:
        yield "its body is not whole"
    if form.is_folder:
        yield from _skill_problems(keys, paths.base(paths.parent(text.path)))
    elif form.globs and skill.activation == "files":
        globs, wanted = keys.get(form.globs), text.place.globs(skill.globs).globs
        written = ",".join(map(str, globs)) if isinstance(globs, list) else globs
        if written != ",".join(wanted) and written != comma_globs(wanted):
            yield f"`{form.globs}` does not hold its globs"


def _skill_problems(keys: dict[str, Any], folder: str) -> Iterator[str]:
    name, description = keys.get("name"), keys.get("description")
    if name != folder:
        yield "its `name` is not its folder's"
    elif len(folder) > NAME_LIMIT or not PORTABLE_NAME.fullmatch(folder):
        yield "its `name` is not one that tools accept"
    if not isinstance(description, str) or not description.strip():
        yield "it has no description"
    elif width(description) > DESCRIPTION_LIMIT:
        yield f"its description is over {DESCRIPTION_LIMIT:,} characters"
    if len(str(keys.get("compatibility", ""))) > COMPATIBILITY_LIMIT:
        yield f"its `compatibility` is over {COMPATIBILITY_LIMIT} characters"


def _frontmatter(content: str) -> tuple[str, str]:
    """Splits as the strictest tools do: at the next `---`, even in the middle of a line."""
    end = content.find("---", 3)
    if not content.startswith("---\n") or content[end - 1 : end + 4] != "\n---\n":
        raise ValueError("its frontmatter is not between two lines of `---`")
    return content[4:end], content[end + 4 :]


def _parse_yaml(content: str) -> tuple[dict[str, Any], str]:
    header, body = _frontmatter(content)
    events = iter(Loader(header).get_event, None)
    if not isinstance(next(islice(events, 2, None), None), yaml.MappingStartEvent):
        raise ValueError("its frontmatter has no keys")
    names_and_values = _values(events)
    keys = dict(zip(map(str, names_and_values[::2]), names_and_values[1::2], strict=True))
    if 2 * len(keys) < len(names_and_values):
        raise ValueError("its frontmatter repeats a key")
    list(events)  # whatever follows must be YAML too
    return keys, body


def _values(events: Iterator[Any]) -> list[Any]:
    """Reads values until the open collection ends. This takes half the time of `yaml.compose`."""
    values: list[Any] = []
    for event in events:
        if type(event) is yaml.ScalarEvent:
            values.append(event.value)
        elif isinstance(event, yaml.CollectionEndEvent):
            break
        else:
            values.append(None if type(event) is yaml.AliasEvent else _values(events))
    return values


def _parse_lines(content: str) -> tuple[dict[str, Any], str]:
    header, _, body = content.removeprefix("---\n").partition("\n---\n")
    pairs = (line.partition(": ") for line in header.split("\n"))
    return {key: value for key, _, value in pairs}, body


def _parse_toml(content: str) -> tuple[dict[str, Any], str]:
    import tomllib

    keys = tomllib.loads(content)
    return keys, "\n".join(map(str, keys.values()))


_PARSERS: dict[str, Callable[[str], tuple[dict[str, Any], str]]] = {
    "yaml": _parse_yaml,
    "lines": _parse_lines,
    "toml": _parse_toml,
    "plain": lambda content: ({}, content),
}
