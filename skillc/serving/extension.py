"""MCP's Skills extension (SEP-2640): each skill's manifest, and its files as resources."""

import mimetypes
import os
from base64 import b64encode
from bisect import bisect_left
from hashlib import sha256
from typing import Any
from urllib.parse import unquote

from mcp import types

from skillc import paths
from skillc.api import Skill
from skillc.diagnostics import SkillcError, error, over_limit
from skillc.edit import Document
from skillc.ir import SKILL_FILE
from skillc.search.texts import compiled
from skillc.serving import reading
from skillc.serving.current import Current
from skillc.serving.reading import SCHEME, uri_of

CAPABILITY = {"io.modelcontextprotocol/skills": {"directoryRead": True}}
_MOST_FILES, _MOST_BYTES = 512, 16 * 1024 * 1024  # of one skill; every host takes this much
_PAGE = 100


class AtUri(types.RequestParams):
    uri: str


class SkillList(types.PaginatedResult, types.CacheableResult):
    skills: list[dict[str, Any]]
    result_type: types.ResultType = "complete"


class OneSkill(types.CacheableResult):
    skill: dict[str, Any]
    result_type: types.ResultType = "complete"


class _Folder:
    """A skill's files. A path is only ever looked up among those that a build would ship."""

    def __init__(self, current: Current, skill: Skill) -> None:
        self.skill = skill
        built = compiled(current.scope, skill.name, in_words=True)
        self._texts = {**built.generated, SKILL_FILE: built.file}
        assets = current.scope.skills[skill.name].assets
        self.paths = sorted({*self._texts, *(asset.path for asset in assets)})
        size = sum(len(text.encode()) for text in self._texts.values())
        size += sum(os.path.getsize(current.scope.compilation.files.full(a.source)) for a in assets)
        if len(self.paths) > _MOST_FILES or size > _MOST_BYTES:
            message = f"`{skill.name}` is over {_MOST_FILES} files or {_MOST_BYTES >> 20} MB"
            raise over_limit(message, None, "load_skill gives it")

    def read(self, path: str) -> bytes:
        return self._texts[path].encode() if path in self._texts else self.skill.read(path)

    def entry(self) -> dict[str, Any]:
        resources = []
        for path in self.paths:
            data = self.read(path)
            digest = f"sha256:{sha256(data).hexdigest()}"
            resources.append({"uri": uri_of(self.skill, path), "digest": digest, "size": len(data)})
        frontmatter = Document(self._texts[SKILL_FILE], SKILL_FILE).get(())
        uri = uri_of(self.skill, SKILL_FILE)
        return {"uri": uri, "frontmatter": frontmatter, "resources": resources}


def _mime_type(path: str) -> str | None:
    return "text/markdown" if path.endswith(".md") else mimetypes.guess_type(path)[0]


def _unknown(what: str, uri: str) -> SkillcError:
    return SkillcError(error("unknown-file", f"there is no {what} at `{uri}`"))


def _locate(current: Current, uri: str) -> tuple[_Folder, str]:
    name, _, path = unquote(uri.removeprefix(SCHEME)).partition("/")
    if not uri.startswith(SCHEME) or (skill := reading.skill_named(current, name)).name != name:
        raise _unknown("skill", uri)
    return _Folder(current, skill), path


def _page(current: Current, cursor: str | None) -> tuple[list[Skill], str | None]:
    """A cursor is the next skill's name, so it outlives edits. A model picks from these lists,
    which therefore have no manual skill."""
    skills = [skill for skill in current.library.skills if skill.activation != "manual"]
    skills.sort(key=lambda skill: skill.name)
    start = bisect_left(skills, cursor or "", key=lambda skill: skill.name)
    rest = skills[start + _PAGE :]
    return skills[start : start + _PAGE], rest[0].name if rest else None


def list_skills(current: Current, asked: types.PaginatedRequestParams) -> SkillList:
    skills, cursor = _page(current, asked.cursor)
    entries = []
    for skill in skills:
        try:
            entries.append(_Folder(current, skill).entry())
        except SkillcError:
            continue  # it is too large, which `skills/get` tells
    return SkillList(skills=entries, next_cursor=cursor)


def get_skill(current: Current, asked: AtUri) -> OneSkill:
    folder, path = _locate(current, asked.uri)
    if path != SKILL_FILE:
        raise _unknown("skill", asked.uri)
    return OneSkill(skill=folder.entry())


def _resource(skill: Skill, path: str) -> types.Resource:
    found = types.Resource(
        uri=uri_of(skill, path), name=paths.base(path), mime_type=_mime_type(path)
    )
    if path == SKILL_FILE:
        found.name, found.description = skill.name, skill.description
    return found


def list_resources(
    current: Current, asked: types.PaginatedRequestParams
) -> types.ListResourcesResult:
    skills, cursor = _page(current, asked.cursor)
    resources = [_resource(skill, SKILL_FILE) for skill in skills]
    return types.ListResourcesResult(resources=resources, next_cursor=cursor)


def list_templates(
    current: Current, asked: types.PaginatedRequestParams
) -> types.ListResourceTemplatesResult:
    template = types.ResourceTemplate(name="skill-file", uri_template=SCHEME + "{skill}/{+path}")
    return types.ListResourceTemplatesResult(resource_templates=[template])


def read_resource(
    current: Current, asked: types.ReadResourceRequestParams
) -> types.ReadResourceResult:
    folder, path = _locate(current, asked.uri)
    if path not in folder.paths:
        raise _unknown("file", asked.uri)
    data, kind = folder.read(path), _mime_type(path)
    try:  # a byte order mark stays, since the digest covers it
        text = types.TextResourceContents(uri=asked.uri, mime_type=kind, text=data.decode())
        return types.ReadResourceResult(contents=[text])
    except UnicodeDecodeError:
        encoded = b64encode(data).decode()
        blob = types.BlobResourceContents(uri=asked.uri, mime_type=kind, blob=encoded)
        return types.ReadResourceResult(contents=[blob])


def read_directory(current: Current, asked: AtUri) -> types.ListResourcesResult:
    folder, path = _locate(current, asked.uri)
    subfolders = paths.folders_above(folder.paths) - {""}
    if path and path not in subfolders:
        raise _unknown("folder", asked.uri)
    children = []
    for child in sorted({*folder.paths, *subfolders}):
        if paths.parent(child) == path:
            children.append(_resource(folder.skill, child))
            if child in subfolders:
                children[-1].mime_type = "inode/directory"
    return types.ListResourcesResult(resources=children)


METHODS: dict[str, tuple[type[types.RequestParams], Any]] = {
    "skills/list": (types.PaginatedRequestParams, list_skills),
    "skills/get": (AtUri, get_skill),
    "resources/list": (types.PaginatedRequestParams, list_resources),
    "resources/templates/list": (types.PaginatedRequestParams, list_templates),
    "resources/read": (types.ReadResourceRequestParams, read_resource),
    "resources/directory/read": (AtUri, read_directory),
}
