"""Where the model is, and which key goes there. Only flags and the environment say so."""

import os
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qsl, urlsplit
from urllib.request import getproxies, proxy_bypass

from skillc.diagnostics import UsageError, error


class Address(NamedTuple):
    base: str
    query: dict[str, str]
    proxy: str | None
    key: str
    model: str

    def without_key(self, text: str) -> str:
        """Servers repeat a key that they refuse. A stand-in, such as `x`, is no secret."""
        return text.replace(self.key, "[key]") if len(self.key) >= 8 else text


def bad_endpoint(message: str, advice: str) -> UsageError:
    return UsageError(error("bad-endpoint", message, None, advice))


def find_address(url: str | None, model: str | None) -> Address:
    url = url or os.environ.get("SKILLC_ENDPOINT")
    model = model or os.environ.get("SKILLC_MODEL")
    key = os.environ.get("SKILLC_API_KEY", "")
    if not url:  # OpenAI's key goes only to the address that was set with it
        url = os.environ.get("OPENAI_BASE_URL")
        key = key or os.environ.get("OPENAI_API_KEY", "")
    key = key.strip()
    if not url or not model:
        advice = "pass `--endpoint URL --model NAME`, or set SKILLC_ENDPOINT and SKILLC_MODEL"
        raise bad_endpoint("`--live` needs an endpoint and a model", advice)
    if not (key.isascii() and key.isprintable()):
        raise bad_endpoint("the key has characters that no key has", "set SKILLC_API_KEY again")
    parts = _parts(url)
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    base = parts._replace(path=path, query="", fragment="").geturl()
    return Address(base, dict(parse_qsl(parts.query)), _proxy(parts), key, model)


def _parts(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.port != 0 and url.isascii()
    except ValueError:
        is_sound = False
    if not is_sound or not parts.hostname or parts.username is not None:
        advice = "Ollama's is http://localhost:11434/v1; a key goes in SKILLC_API_KEY"
        message = "the endpoint must be an http or https address, with no user name"
        raise bad_endpoint(message, advice)
    return parts


def _proxy(parts: SplitResult) -> str | None:
    if parts.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(parts.netloc):
        return None
    proxy = getproxies().get(parts.scheme)
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
