"""An OpenAI-compatible endpoint, through OpenAI's SDK."""

import asyncio
import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from skillc.diagnostics import missing_extra
from skillc.live.address import Address, bad_endpoint
from skillc.live.replies import ErrorInReply, Reply, read_reply
from skillc.text import one_line

try:
    import httpx2
    import openai
except ImportError as _problem:
    _message = f"`--live` needs version 3 of OpenAI's SDK: {_problem}"
    raise missing_extra("live", _message, '"openai>=3,<4"') from None

_TRANSIENT = (408, 409, 429)  # worth another try, as is any status from 500
_OF_ONE_REQUEST = (400, 413, 422)  # such as a skill too long for the model
_FIRST_WAIT, _LONGEST_WAIT = 0.5, 30  # seconds
_MOST_BYTES = 8 << 20
_LIMIT, _OLD_LIMIT = "max_completion_tokens", "max_tokens"


class NoAnswer(Exception):
    def __init__(self, reason: str, is_final: bool = True) -> None:
        super().__init__(reason)
        self.is_final = is_final  # other requests would fare no better


class _Refusal(Exception):
    def __init__(self, status: int, body: str, lead: str = "", retry_after: str = "") -> None:
        super().__init__(f"{lead or f'HTTP {status}'}: {one_line(body)[:200]}")
        self.status, self.body, self.retry_after = status, body, retry_after


class Endpoint:
    def __init__(self, address: Address, timeout: float, retries: int) -> None:
        self._address, self._timeout, self._retries = address, timeout, retries
        self._limit_name = _LIMIT
        try:
            self._client = _client(address)
        except (ValueError, ImportError, httpx2.InvalidURL):
            advice = "check the address, and that HTTP_PROXY and HTTPS_PROXY name an HTTP proxy"
            raise bad_endpoint("the endpoint or its proxy cannot be used", advice) from None

    async def close(self) -> None:
        await self._client.close()

    async def ask(self, model: str, system: str, user: str, most_tokens: int | None) -> Reply:
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        # The SDK's own retries know neither an error inside a 200 nor a whole request's deadline.
        for attempt in range(self._retries + 1):
            wait = _FIRST_WAIT * 2**attempt
            try:
                return await self._within({"model": model, "messages": messages}, most_tokens)
            except _Refusal as refusal:
                reason = str(refusal)
                if refusal.status < 500 and refusal.status not in _TRANSIENT:
                    raise NoAnswer(reason, refusal.status not in _OF_ONE_REQUEST) from None
                if refusal.retry_after.isdecimal():
                    wait = float(refusal.retry_after)
            except TimeoutError:
                reason = f"no answer within {self._timeout:g} s"
            except (openai.APIError, httpx2.HTTPError, OSError) as problem:
                reason = self._address.without_key(f"no answer: {problem.__cause__ or problem}")
            if attempt < self._retries:
                await asyncio.sleep(min(wait, _LONGEST_WAIT))
        raise NoAnswer(reason)

    async def _within(self, body: dict[str, Any], most_tokens: int | None) -> Reply:
        """A server that knows only the limit's old name either refuses the new or ignores it."""
        if not most_tokens:
            return await self._send(body)
        if self._limit_name == _LIMIT:
            try:
                reply = await self._send(body | {_LIMIT: most_tokens})
                if not reply.usage or reply.usage.received <= most_tokens:
                    return reply
            except _Refusal as refusal:
                if refusal.status not in _OF_ONE_REQUEST or _LIMIT not in refusal.body:
                    raise
        reply = await self._send(body | {_OLD_LIMIT: most_tokens})
        self._limit_name = _OLD_LIMIT
        return reply

    async def _send(self, body: dict[str, Any]) -> Reply:
        hidden = self._address.without_key
        try:
            # A socket's timeout is for each read, and some servers send blanks while they work.
            async with asyncio.timeout(self._timeout):
                data = await self._post(body)
        except openai.APIStatusError as refusal:
            status, response = refusal.status_code, refusal.response
            if 300 <= status < 400:
                reason = "the endpoint redirects, and skillc follows no redirect: name the new one"
                raise NoAnswer(reason) from None
            wait = response.headers.get("Retry-After", "")
            raise _Refusal(status, hidden(response.text), retry_after=wait) from None
        shown = hidden(data.decode(errors="replace"))
        try:
            reply = read_reply(data)
        except ErrorInReply as problem:
            raise _Refusal(problem.status, shown, "an error in the reply") from None
        if reply is None:
            raise NoAnswer(f"that is no chat completion: {one_line(shown)[:200]}")
        return reply._replace(text=hidden(reply.text))

    async def _post(self, body: dict[str, Any]) -> bytes:
        headers = {} if self._address.key else {"Authorization": openai.Omit()}
        create = self._client.chat.completions.with_streaming_response.create
        data = bytearray()
        async with create(**body, extra_headers=headers) as response:
            async for chunk in response.iter_bytes():
                data += chunk
                if len(data) > _MOST_BYTES:
                    raise NoAnswer(f"the answer is over {_MOST_BYTES >> 20} MB")
        return bytes(data)


def _client(address: Address) -> openai.AsyncOpenAI:
    transport = openai.DefaultAsyncHttpxClient(
        follow_redirects=False,  # the key and the skills go only where the user said
        trust_env=False,
        proxy=address.proxy,
        verify=ssl.create_default_context(),
    )
    with _without_openai_variables():
        return openai.AsyncOpenAI(
            api_key=address.key or "none",
            base_url=address.base,
            default_query=address.query,
            default_headers={"User-Agent": "skillc"},
            http_client=transport,
            max_retries=0,
            timeout=None,
        )


@contextmanager
def _without_openai_variables() -> Iterator[None]:
    """The SDK would send their keys, account names and headers to any address."""
    names = [name for name in os.environ if name.startswith("OPENAI_")]
    hidden = {name: os.environ.pop(name) for name in names}
    try:
        yield
    finally:
        os.environ.update(hidden)
