"""The three tools that find and read skills."""

import mimetypes
import os
from base64 import b64encode
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from mcp import types

from skillc.api import Skill
from skillc.diagnostics import SkillcError, error, over_limit, suggest
from skillc.ir import SKILL_FILE, Field
from skillc.running.schemas import Contract
from skillc.serving.current import Current
from skillc.text import shorten

INSTRUCTIONS = (
    "This project has a library of skills: instructions for particular tasks. Before you start a "
    "task, call search_skills, then load_skill for a result that fits, and follow it."
)
SCHEME = "skill://"
_FILE_BYTES = 1024 * 1024
_LISTED_FILES = 100
DESCRIPTION_LENGTH = 400
_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")


def text(content: str) -> types.TextContent:
    return types.TextContent(type="text", text=content)


def uri_of(skill: Skill, path: str) -> str:
    return SCHEME + quote(f"{skill.name}/{path}")


def search_skills(current: Current, query: str, limit: int) -> list[types.ContentBlock]:
    manual = {skill.name for skill in current.library.skills if skill.activation == "manual"}
    hits = current.library.search(query, limit + len(manual))
    offered = [hit for hit in hits if hit.name not in manual]
    lines = [f"{hit.name}: {shorten(hit.description, DESCRIPTION_LENGTH)}" for hit in offered]
    found = "\n".join(lines[:limit])
    return [text(found or "No skill matches. Try other words, or go on without.")]


def load_skill(current: Current, name: str) -> list[types.ContentBlock]:
    return [text(with_requirements(current, name))]


def with_requirements(current: Current, name: str, chosen_body: str | None = None) -> str:
    """`chosen_body` is the text of a skill that the user chose, with its arguments."""
    skill = skill_named(current, name)
    parts = [_whole(current, skill_named(current, other), None) for other in skill.requires]
    return "\n\n".join([*parts, _whole(current, skill, chosen_body)])


def _whole(current: Current, skill: Skill, chosen_body: str | None) -> str:
    parts = [f'<skill name="{skill.name}">', chosen_body or skill.text]
    if skill.activation == "manual" and chosen_body is None:
        parts.insert(1, current.scope.say["on_request"])
    if files := skill.files:
        if len(files) > _LISTED_FILES:
            files = [*files[:_LISTED_FILES], f"and {len(files) - _LISTED_FILES:,} more"]
        parts.append("Files for read_skill_file: " + ", ".join(files))
    return "\n\n".join([*parts, "</skill>"])


def read_skill_file(current: Current, name: str, path: str) -> list[types.ContentBlock]:
    """A path is only ever looked up among the files that a build would ship."""
    skill, path = skill_named(current, name), path.removeprefix("./")
    if path == SKILL_FILE:
        return [text(skill.text)]
    for asset in current.scope.skills[skill.name].assets:
        full = current.scope.compilation.files.full(asset.source)
        if asset.path == path and os.path.getsize(full) > _FILE_BYTES:
            message = f"{path} is over {_FILE_BYTES >> 20} MB"
            raise over_limit(message, None, f"it is {asset.source}")
    data = skill.read(path)
    try:
        return [text(data.decode("utf-8-sig"))]
    except UnicodeDecodeError:
        kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
    if kind in _IMAGES:
        return [types.ImageContent(type="image", data=b64encode(data).decode(), mime_type=kind)]
    uri = uri_of(skill, path)
    blob = types.BlobResourceContents(uri=uri, blob=b64encode(data).decode(), mime_type=kind)
    return [types.EmbeddedResource(type="resource", resource=blob)]


def skill_named(current: Current, reference: str) -> Skill:
    scope = current.scope
    name = scope.names.find(reference) or ""
    if name in scope.entries:
        return current.library.get(name)
    if name in scope.selected:
        source = scope.skills[name].origin.path
        own = [one for one in current.errors if one.span and one.span.path == source]
        message = f"`{name}` cannot be loaded until its source, or one that it needs, is mended"
        raise SkillcError(error("unknown-skill", message), *(own or current.errors)[:5])
    offered = [name for name, entry in scope.entries.items() if entry.skill.activation != "manual"]
    advice = suggest(reference, offered, "search_skills gives the names")
    raise SkillcError(error("unknown-skill", f"there is no skill `{reference}`", None, advice))


class ReadingTool:
    def __init__(self, call: Callable[..., list[Any]], description: str, *fields: Field) -> None:
        self.call, self.description = call, description
        self.contract = Contract(fields, closed=True)

    def tool(self) -> types.Tool:
        return types.Tool(
            name=self.call.__name__,
            description=self.description,
            input_schema=self.contract.schema(),
            annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
        )

    def answer(self, current: Current, arguments: dict[str, Any]) -> list[types.ContentBlock]:
        # Many models send null for an argument that they do not use.
        given = {name: value for name, value in arguments.items() if value is not None}
        arguments = self.contract.with_defaults(given)
        if problems := self.contract.problems(arguments):
            raise SkillcError(error("bad-input", "the arguments do not fit", None, "", problems))
        return self.call(current, **arguments)


_NAME = Field("name", "string", required=True, max=1000)
_PATH = Field("path", "string", required=True, max=4096)
_QUERY = Field("query", "string", required=True, description="The task, in a few words.", max=10000)
_LIMIT = Field("limit", "integer", default=5, min=1, max=50)
_SEARCH = "Find this project's skills for a task. Gives names and descriptions, best first."
_LOAD = "Load a skill's instructions, after those of the skills that it requires."
_READ = "Read one of the files that a loaded skill lists."
READERS = {
    "search_skills": ReadingTool(search_skills, _SEARCH, _QUERY, _LIMIT),
    "load_skill": ReadingTool(load_skill, _LOAD, _NAME),
    "read_skill_file": ReadingTool(read_skill_file, _READ, _NAME, _PATH),
}
