"""The protocol's side: handlers, notices of change, and standard input and output."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

import anyio
from anyio import from_thread, to_thread
from mcp import MCPError, types
from mcp.server import NotificationOptions, Server, ServerRequestContext
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import (
    InMemorySubscriptionBus,
    ListenHandler,
    PromptsListChanged,
    ResourcesListChanged,
    ToolsListChanged,
)
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from skillc import __version__
from skillc.diagnostics import Diagnostic, SkillcError, io_error
from skillc.running.runner import RunOptions
from skillc.serving import extension, prompts, reading, runnable
from skillc.serving.current import Current

T = TypeVar("T")
Context = ServerRequestContext[Any, Any]
POLL_SECONDS = 2.0  # between checks for change notifications; a request always checks


class Running(NamedTuple):
    """What the user allowed on the command line."""

    sandbox: bool
    confirmed: bool


class Service:
    def __init__(
        self, current: Current, running: Running | None, report: Callable[[list[Diagnostic]], None]
    ) -> None:
        self._current, self._running, self._report = current, running, report
        self._lock = threading.Lock()
        self._reported: list[Diagnostic] = []
        self._bus = InMemorySubscriptionBus()
        self._session: ServerSession | None = None  # of a client too old to subscribe
        self._announced = self._lists()
        self._announced_scope = current.scope
        self.server = Server(
            "skillc",
            version=__version__,
            instructions=reading.INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
            on_subscriptions_listen=ListenHandler(self._bus),
        )
        self.server.extensions.update(extension.CAPABILITY)
        for method, (parameters, answer) in extension.METHODS.items():
            self.server.add_request_handler(method, parameters, partial(self._answer, answer))

    async def serve_stdio(self) -> None:
        notices = NotificationOptions(
            prompts_changed=True, resources_changed=True, tools_changed=True
        )
        async with stdio_server() as (read, write), anyio.create_task_group() as tasks:
            tasks.start_soon(self.announce_changes)
            await self.server.run(read, write, self.server.create_initialization_options(notices))
            tasks.cancel_scope.cancel()

    async def announce_changes(self) -> None:
        def lists() -> tuple[list[types.Tool], list[types.Prompt]]:
            if self._announced_scope is self._current.scope:  # nothing was compiled since
                return self._announced
            self._announced_scope = self._current.scope
            return self._lists()

        while True:
            old_tools, old_offered = self._announced
            tools, offered = await self._on_current(None, lists)
            self._announced = tools, offered
            with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
                if tools != old_tools:
                    await self._bus.publish(ToolsListChanged())
                    if self._session:
                        await self._session.send_tool_list_changed()
                if offered != old_offered:
                    await self._bus.publish(ResourcesListChanged())
                    await self._bus.publish(PromptsListChanged())
                    if self._session:
                        await self._session.send_prompt_list_changed()
                        await self._session.send_resource_list_changed()
            await anyio.sleep(POLL_SECONDS)

    async def _on_current(self, context: Context | None, work: Callable[[], T]) -> T:
        """Runs `work` in a thread, under the lock, after compiling again if a source changed."""
        if context and context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self._session = context.session

        def refreshed() -> T:
            with self._lock:
                self._current.refresh()
                if self._current.errors != self._reported:
                    self._reported = self._current.errors
                    self._report(self._reported)
                return work()

        return await to_thread.run_sync(refreshed)

    def _lists(self) -> tuple[list[types.Tool], list[types.Prompt]]:
        return self._tools(), prompts.listed(self._current)

    def _tools(self) -> list[types.Tool]:
        current = self._current
        tools = [one.tool() for one in reading.READERS.values()]
        if running := self._running:
            for name in sorted(current.runnables.skills):
                if runnable.is_offered(current.runnables, name, running.confirmed):
                    tools.append(runnable.tool(current, name, running.sandbox))
        return tools

    async def _list_tools(self, context: Context, _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=await self._on_current(context, self._tools))

    async def _call_tool(
        self, context: Context, call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        arguments = call.arguments or {}
        try:
            if reader := reading.READERS.get(call.name):
                answer = partial(reader.answer, self._current, arguments)
                return types.CallToolResult(content=await self._on_current(context, answer))
            start = await self._on_current(context, lambda: self._starter(call.name, arguments))
            return await to_thread.run_sync(start)
        except (SkillcError, OSError) as problem:
            text = reading.text(self._error_text(problem))
            return types.CallToolResult(content=[text], is_error=True)

    def _starter(self, name: str, inputs: dict[str, Any]) -> Callable[[], types.CallToolResult]:
        """Checks the call, and returns the run itself, which is too slow to hold the lock."""
        runnables, running = self._current.runnables, self._running
        if not running or not runnable.is_offered(runnables, name, running.confirmed):
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {name}")
        if self._current.is_stale:  # the limits that it knows may no longer be the project's
            raise SkillcError(*self._current.errors)
        options = RunOptions(
            "run", running.sandbox, lambda _: running.confirmed, from_thread.check_cancelled
        )
        return lambda: runnable.call(self._current.root, runnables, name, inputs, options)

    async def _list_prompts(self, context: Context, _: object) -> types.ListPromptsResult:
        listed = await self._on_current(context, lambda: prompts.listed(self._current))
        return types.ListPromptsResult(prompts=listed)

    async def _get_prompt(
        self, context: Context, asked: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        load = partial(prompts.text, self._current, asked.name, asked.arguments or {})
        text = await self._or_protocol_error(context, load)
        message = types.PromptMessage(role="user", content=reading.text(text))
        return types.GetPromptResult(messages=[message])

    async def _answer(self, answer: Callable[[Current, Any], T], context: Context, asked: Any) -> T:
        return await self._or_protocol_error(context, partial(answer, self._current, asked))

    async def _or_protocol_error(self, context: Context, work: Callable[[], T]) -> T:
        try:
            return await self._on_current(context, work)
        except SkillcError as problem:
            raise MCPError(types.INVALID_PARAMS, self._error_text(problem)) from None
        except OSError as problem:
            raise MCPError(types.INTERNAL_ERROR, self._error_text(problem)) from None

    def _error_text(self, problem: SkillcError | OSError) -> str:
        if isinstance(problem, OSError):
            problem = SkillcError(io_error(problem, self._current.root))
        lines = []
        for one in problem.diagnostics:
            place = f" ({one.span.path}:{one.span.line})" if one.span and one.span.line else ""
            lines += [f"error[{one.code}]: {one.message}{place}", one.help, *one.notes]
        return "\n".join(filter(None, lines))
