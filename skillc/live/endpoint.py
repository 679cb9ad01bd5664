"""An OpenAI-compatible endpoint. Only flags and the environment say where it is."""

import json
import os
import time
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from skillc.diagnostics import UsageError, error
from skillc.text import one_line

_TRANSIENT = (408, 429, 500, 502, 503, 504)  # statuses that are worth another try
_OF_ONE_REQUEST = (400, 413, 422)  # such as a skill too long for the model
_FIRST_WAIT, _LONGEST_WAIT = 0.5, 30  # seconds
_MOST_BYTES = 8 << 20


class NoAnswer(Exception):
    def __init__(self, reason: str, is_final: bool = True) -> None:
        super().__init__(reason)
        self.is_final = is_final  # other requests would fare no better


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        """A redirect would send the key and the skills to an address that the user did not name."""


def _wrong(message: str, advice: str) -> UsageError:
    return UsageError(error("bad-endpoint", message, None, advice))


class Endpoint:
    def __init__(
        self, url: str | None, model: str | None, timeout: float, retries: int, tokens: int | None
    ) -> None:
        self._options = {"max_tokens": tokens} if tokens else {}
        url, key = url or os.environ.get("SKILLC_ENDPOINT"), os.environ.get("SKILLC_API_KEY")
        if not url:  # OpenAI's key goes only to the address that was set with it
            url, key = os.environ.get("OPENAI_BASE_URL"), key or os.environ.get("OPENAI_API_KEY")
        self.model = model or os.environ.get("SKILLC_MODEL", "")
        self.timeout, self.retries, self._key = timeout, retries, (key or "").strip()
        if not url or not self.model:
            advice = "pass `--endpoint URL --model NAME`, or set SKILLC_ENDPOINT and SKILLC_MODEL"
            raise _wrong("`--live` needs an endpoint and a model", advice)
        if not (self._key.isascii() and self._key.isprintable()):
            raise _wrong("the key has characters that no key has", "set SKILLC_API_KEY again")
        self.url, host = _chat_url(url)
        direct = [ProxyHandler({})] if host in ("localhost", "127.0.0.1", "::1") else []
        self._opener = build_opener(_NoRedirects, *direct)

    def ask(self, system: str, user: str) -> str:
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        body = {"model": self.model, "messages": messages, **self._options}
        headers = {"Content-Type": "application/json", "User-Agent": "skillc"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
        request = Request(self.url, json.dumps(body).encode(), headers)
        for attempt in range(self.retries + 1):
            wait = _FIRST_WAIT * 2**attempt
            try:
                return self._without_key(self._send(request))
            except HTTPError as refusal:
                reason = self._reason(refusal)
                if refusal.code not in _TRANSIENT:
                    raise NoAnswer(reason, refusal.code not in _OF_ONE_REQUEST) from None
                if (asked := refusal.headers.get("Retry-After", "")).isdecimal():
                    wait = float(asked)
            except TimeoutError:
                reason = f"no answer within {self.timeout:g} s"
            except (OSError, HTTPException) as problem:
                reason = self._without_key(f"no answer: {getattr(problem, 'reason', problem)}")
            if attempt < self.retries:
                time.sleep(min(wait, _LONGEST_WAIT))
        raise NoAnswer(reason)

    def _send(self, request: Request) -> str:
        deadline = time.monotonic() + self.timeout
        with self._opener.open(request, timeout=self.timeout) as response:
            data = _read(response, deadline)
        try:
            return str(json.loads(data)["choices"][0]["message"]["content"] or "")
        except (ValueError, LookupError, TypeError, RecursionError):
            raise NoAnswer(f"that is no chat completion: {self._excerpt(data)}") from None

    def _reason(self, refusal: HTTPError) -> str:
        with refusal:
            if 300 <= refusal.code < 400:
                return "the endpoint redirects, and skillc follows no redirect: name the new one"
            try:
                return f"HTTP {refusal.code}: {self._excerpt(refusal.read1(1 << 16))}"
            except (OSError, HTTPException):
                return f"HTTP {refusal.code}"

    def _excerpt(self, data: bytes) -> str:
        return one_line(self._without_key(data.decode(errors="replace")))[:200]

    def _without_key(self, text: str) -> str:
        """Servers repeat a key that they refuse. A stand-in, such as `x`, is no secret."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _read(response: HTTPResponse, deadline: float) -> bytes:
    """A socket's timeout is for each read, and some servers send blanks while they work."""
    data = bytearray()
    while chunk := response.read1(1 << 16):
        data += chunk
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(data) > _MOST_BYTES:
            raise NoAnswer(f"the answer is over {_MOST_BYTES >> 20} MB")
    return bytes(data)


def _chat_url(base: str) -> tuple[str, str]:
    """The address of the chat completions, and its host."""
    try:
        parts = urlsplit(base)
        is_sound = parts.scheme in ("http", "https") and parts.port != 0 and base.isascii()
    except ValueError:
        is_sound = False
    if not is_sound or not parts.hostname or parts.username is not None:
        advice = "Ollama's is http://localhost:11434/v1; a key goes in SKILLC_API_KEY"
        raise _wrong("the endpoint must be an http or https address, with no user name", advice)
    path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    return parts._replace(path=path).geturl(), parts.hostname
