import os
import sys
from base64 import b64decode
from hashlib import sha256
from typing import Any

import pytest

pytest.importorskip("mcp", reason="the `mcp` extra is not installed")

from mcp import Client, MCPError, StdioServerParameters, types
from pydantic import TypeAdapter

from skillc.serving import extension
from tests.serving.test_serve import anyio_backend, library, service  # noqa: F401
from tests.support import REPOSITORY, frontmatter

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("library")]


async def ask(client, method, **params):
    request = types.Request[dict[str, Any], str](method=method, params=params)
    return await client.session.send_request(request, TypeAdapter(dict[str, Any]))


async def content(client, uri):
    [one] = (await client.read_resource(uri)).contents
    return one.text.encode() if hasattr(one, "text") else b64decode(one.blob)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_host_can_verify_all_that_is_listed(project, mode):
    project.write({"skill-src/migrate/notes/é #1.txt": b"\xef\xbb\xbfa\r\n"})
    project.skill("dated", created="2026-01-02", weight="3", flags="[a, true]")
    arguments = ["-m", "skillc", "serve", "-C", str(project.root)]
    env = os.environ | {"PYTHONPATH": str(REPOSITORY)}
    started = StdioServerParameters(command=sys.executable, args=arguments, env=env)
    async with Client(started, mode=mode) as client:
        assert client.server_capabilities.resources is not None
        listing = await ask(client, "skills/list")
        if mode == "auto":
            assert client.server_capabilities.extensions == {
                "io.modelcontextprotocol/skills": {"directoryRead": True}
            }
            assert (listing["resultType"], listing["ttlMs"]) == ("complete", 0)
            assert listing["cacheScope"] == "private"
        dated, migrate, style = listing["skills"]
        assert dated["frontmatter"]["weight"] == 3
        assert dated["frontmatter"]["created"] == "2026-01-02"
        assert style["uri"] == "skill://sql-style/SKILL.md"
        assert (await ask(client, "skills/get", uri=migrate["uri"]))["skill"] == migrate
        text = (await content(client, migrate["uri"])).decode()
        assert frontmatter(text)[0] == migrate["frontmatter"]
        assert len(migrate["resources"]) == 5
        for file in migrate["resources"]:
            data = await content(client, file["uri"])
            assert file["digest"] == f"sha256:{sha256(data).hexdigest()}"
            assert file["size"] == len(data)


async def test_folders_are_listed_and_nothing_else_is_reached(project):
    async with Client(service(project).server) as client:
        top = (await ask(client, "resources/directory/read", uri="skill://migrate"))["resources"]
        assert [one["name"] for one in top] == ["migrate", "big", "logo.png", "notes"]
        assert top[-1]["mimeType"] == "inode/directory"
        notes = await ask(client, "resources/directory/read", uri=top[-1]["uri"])
        assert [one["uri"] for one in notes["resources"]] == ["skill://migrate/notes/a.md"]
        for method, uri in [
            ("resources/read", "skill://migrate/.env"),
            ("resources/read", "skill://migrate/../sql-style/SKILL.md"),
            ("resources/read", "migrate/SKILL.md"),
            ("resources/directory/read", "skill://migrate/SKILL.md"),
            ("skills/get", "skill://migrate/notes/a.md"),
            ("skills/get", "skill://nothing/SKILL.md"),
        ]:
            with pytest.raises(MCPError) as refusal:
                await ask(client, method, uri=uri)
            assert refusal.value.code == -32602


async def test_pages_leave_out_manual_and_oversized_skills(project, monkeypatch):
    monkeypatch.setattr(extension, "_PAGE", 1)
    monkeypatch.setattr(extension, "_MOST_BYTES", 2**20)
    async with Client(service(project).server) as client:
        first = await ask(client, "skills/list")
        last = await ask(client, "skills/list", cursor=first["nextCursor"])
        assert (first["skills"], "nextCursor" in last) == ([], False)
        assert [one["frontmatter"]["name"] for one in last["skills"]] == ["sql-style"]
        manual = await ask(client, "skills/get", uri="skill://drop-database/SKILL.md")
        assert manual["skill"]["frontmatter"]["disable-model-invocation"] is True
        with pytest.raises(MCPError, match="over 512 files or 1 MB"):
            await ask(client, "skills/get", uri="skill://migrate/SKILL.md")


async def test_prompts_take_arguments(project):
    project.skill("greet", body="Greet $who at $place: $ARGUMENTS.", arguments="[who, place]")
    project.skill("fix", body="Fix $0, then $1.", **{"argument-hint": '"[issue] [branch]"'})

    async def text(name, **given):
        return (await client.get_prompt(name, given)).messages[0].content.text

    async with Client(service(project).server) as client:
        offered = {one.name: one.arguments for one in (await client.list_prompts()).prompts}
        assert [one.name for one in offered["greet"]] == ["who", "place"]
        assert offered["fix"][0].description == "[issue] [branch]"
        assert r"Greet $place at \1: $place \1." in await text("greet", who="$place", place=r"\1")
        assert "Fix 12, then a b." in await text("fix", arguments='12 "a b"')
        assert "Fix it's, then <argument 2>." in await text("fix", arguments="it's")
        assert "ARGUMENTS: users" in await text("migrate", arguments="users")
        with pytest.raises(MCPError, match="did you mean `place`"):
            await text("greet", plase="x")
