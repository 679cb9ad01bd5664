import os
import sys

import pytest

pytest.importorskip("mcp", reason="the `mcp` extra is not installed")

import anyio
from mcp import Client, MCPError, StdioServerParameters

from skillc.serving import server
from skillc.serving.current import Current
from skillc.serving.server import Running, Service
from skillc.text import estimate_tokens
from tests.running.scripts import FILES, audit, sandboxed, shell, workflow
from tests.support import REPOSITORY

pytestmark = pytest.mark.anyio
READERS = ["search_skills", "load_skill", "read_skill_file"]


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def library(project):
    project.skill("sql-style", "Use when writing SQL.", "Keywords in capitals.")
    project.skill(
        "migrate", "Use for a database migration.", "Be reversible.", requires="sql-style"
    )
    project.skill("drop-database", "Use to drop the database.", "Drop it.", activation="manual")
    files = {"notes/a.md": "Note.", "logo.png": b"\x89PNG\xff", ".env": "KEY=1", "big": "x" * 2**21}
    return project.write({f"skill-src/migrate/{name}": data for name, data in files.items()})


def service(project, running=None):
    return Service(Current(str(project.root), ""), running, lambda errors: None)


async def said(client, tool, is_error=False, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == is_error, result
    return result.content[0].text


async def tools(client):
    return {tool.name: tool for tool in (await client.list_tools()).tools}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_client_finds_and_loads_a_skill_over_stdio(library, mode, snapshot):
    before, env = library.tree(), os.environ | {"PYTHONPATH": str(REPOSITORY)}
    arguments = ["-m", "skillc", "serve", "-C", str(library.root)]
    async with Client(
        StdioServerParameters(command=sys.executable, args=arguments, env=env), mode=mode
    ) as client:
        assert list(await tools(client)) == READERS
        assert (
            await said(client, "search_skills", query="database")
            == "migrate: Use for a database migration."
        )
        assert await said(client, "load_skill", name="migrate") == snapshot
    assert (library.tree(), library.exists(".skillc")) == (before, False)


async def test_only_a_skills_own_files_can_be_read(library, home):
    home.write({"secret": "KEY=2"})
    async with Client(service(library).server) as client:
        assert await said(client, "read_skill_file", name="migrate", path="./notes/a.md") == "Note."
        image = await client.call_tool("read_skill_file", {"name": "migrate", "path": "logo.png"})
        assert image.content[0].mime_type == "image/png"
        for path in ("../sql-style/SKILL.md", str(home.root / "secret"), ".env", "notes", "a\0"):
            assert "unknown-file" in await said(
                client, "read_skill_file", True, name="migrate", path=path
            )
        assert "over 1 MB" in await said(
            client, "read_skill_file", True, name="migrate", path="big"
        )
        assert "required" in await said(client, "read_skill_file", True, name="migrate")
        note = library.root / "skill-src/migrate/notes/a.md"
        note.unlink()
        note.symlink_to(home.root / "secret")
        assert "KEY" not in await said(
            client, "read_skill_file", True, name="migrate", path="notes/a.md"
        )


async def test_manual_skills_are_prompts(library):
    async with Client(service(library).server) as client:
        names = [prompt.name for prompt in (await client.list_prompts()).prompts]
        assert names == ["drop-database", "migrate", "sql-style"]
        assert "Drop it." in (await client.get_prompt("drop-database")).messages[0].content.text
        assert "only when the user asks" in await said(client, "load_skill", name="drop-database")
        with pytest.raises(MCPError, match="did you mean `migrate`"):
            await client.get_prompt("migrat")


@pytest.mark.parametrize("built", [False, True])
async def test_edits_are_picked_up_and_broken_ones_survived(library, built):
    if built:
        library.build()
    async with Client(service(library).server) as client:
        library.skill("sql-style", "Use when writing SQL.", "Lower case.").skill(
            "new", "Use for zebras."
        )
        assert "Lower case." in await said(client, "load_skill", name="migrate")
        assert (await said(client, "search_skills", query="zebras", limit=None)).startswith("new:")
        library.skill("new", requires="nothing")
        assert "`nothing`, which does not exist" in await said(
            client, "load_skill", True, name="new"
        )
        library.write({"skillc.yaml": "targets: ["}).skill("new", body="Mended.")
        assert "Be reversible." in await said(client, "load_skill", name="migrate")
        library.write({"skillc.yaml": "disable: [migrate]"})
        assert "Mended." in await said(client, "load_skill", name="new")
        assert "no skill" in await said(client, "load_skill", True, name="migrate")


async def test_nothing_is_compiled_again_while_nothing_changes(library):
    await anyio.sleep(0.03)  # a file that is younger than the clock's tick is in doubt
    current = Current(str(library.root), "")
    scope = current.scope
    current.refresh()
    assert current.scope is scope


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_clients_are_told_of_changes(library, monkeypatch, mode):
    monkeypatch.setattr(server, "POLL_SECONDS", 0.02)
    serving, (send, received) = service(library), anyio.create_memory_object_stream(9)
    async with (
        Client(serving.server, mode=mode, message_handler=send.send) as client,
        anyio.create_task_group() as tasks,
    ):
        await client.list_prompts()
        library.skill("new")
        with anyio.fail_after(30):
            if mode == "legacy":
                tasks.start_soon(serving.announce_changes)
                event = await received.receive()
            else:
                async with client.listen(prompts_list_changed=True) as events:
                    tasks.start_soon(serving.announce_changes)
                    event = await anext(aiter(events))
        tasks.cancel_scope.cancel()
    assert type(event).__name__.startswith("Prompt")


async def test_what_a_model_sees_is_small(library):
    async with Client(service(library).server) as client:
        listed = [
            tool.model_dump_json(exclude_none=True) for tool in (await tools(client)).values()
        ]
        assert estimate_tokens(client.instructions + "".join(listed)) < 400


@sandboxed
async def test_runnable_skills_are_tools_only_as_far_as_the_user_said(project):
    contract = {"price": {"type": "number", "precision": 2, "required": True}}
    shell(project, "quote", "tee made.json", inputs=contract, outputs=contract, permissions=FILES)
    workflow(shell(project, "deploy", "", risk_level=3).skill("prose"), "deploy")
    async with Client(service(project).server) as client:
        with pytest.raises(MCPError, match="Unknown tool: quote"):
            await client.call_tool("quote", {"price": 1})
    async with Client(service(project, Running(True, False)).server) as client:
        offered = await tools(client)
        assert list(offered) == [*READERS, "quote"]
        assert offered["quote"].input_schema["required"] == ["price"]
        with pytest.raises(MCPError, match="Unknown tool: flow") as refusal:
            await client.call_tool("flow", {})
        assert refusal.value.code == -32602
        assert "bad-input" in await said(client, "quote", True, price=0.001)
        assert (await client.call_tool("quote", {"price": 0.07})).structured_content == {
            "price": 0.07
        }
        assert project.read("made.json") == '{"price":0.07}\n'
    async with Client(service(project, Running(True, True)).server) as client:
        assert await said(client, "flow") == '{"deploy":{}}'


@sandboxed
async def test_a_cancelled_call_stops_its_run(project):
    shell(project, "slow", "touch made; sleep 600", permissions=FILES)
    async with (
        Client(service(project, Running(True, False)).server) as client,
        anyio.create_task_group() as tasks,
    ):
        tasks.start_soon(client.call_tool, "slow", {})
        while not project.exists(".skillc/audit.jsonl"):
            await anyio.sleep(0.02)
        tasks.cancel_scope.cancel()
    assert (audit(project, "result"), project.exists("made")) == ([("interrupted",)], False)


def test_without_the_extra_it_says_what_to_install(library, monkeypatch):
    monkeypatch.delitem(sys.modules, "skillc.serving.server")
    monkeypatch.setitem(sys.modules, "mcp", None)
    run = library.run("serve")
    assert run.status == 1
    assert 'pipx install --force ".[mcp]"' in run.err
    assert f'"{sys.executable}" -m pip install "mcp>=2,<3"' in run.err
