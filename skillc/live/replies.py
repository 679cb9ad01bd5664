"""What a chat completion says, in the shapes that today's servers give it."""

import json
import re
from typing import Any, NamedTuple

# Some templates open `<think>` in the prompt, so that the reply only closes it.
_THINKING = re.compile(r"\A\s*<(thinking|thought)>.*?</\1>|\A.*</think>", re.DOTALL)
_STILL_THINKING = re.compile(r"\s*<(?:think|thinking|thought)>")
_CUT_OFF = ("length", "max_tokens", "model_length", "content_filter")


class Usage(NamedTuple):
    sent: int  # tokens
    received: int  # thinking included


class Reply(NamedTuple):
    text: str  # without the thinking
    is_cut_off: bool
    usage: Usage | None


class ErrorInReply(Exception):
    """A gateway sends its 200 early, and can then report a failure only in the body."""

    def __init__(self, error: Any) -> None:
        code = str(error.get("code")) if isinstance(error, dict) else ""
        self.status = int(code) if re.fullmatch("[45][0-9][0-9]", code) else 500


def read_reply(data: bytes) -> Reply | None:
    """None if it is no chat completion."""
    try:
        body = json.loads(data)
        if body.get("error"):
            raise ErrorInReply(body["error"])
        choice = body["choices"][0]
        if choice.get("error") or choice.get("finish_reason") == "error":
            raise ErrorInReply(choice.get("error"))
        text = _THINKING.sub("", _text_of(choice["message"].get("content")), count=1)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    is_cut_off = choice.get("finish_reason") in _CUT_OFF or bool(_STILL_THINKING.match(text))
    return Reply(text.encode(errors="replace").decode(), is_cut_off, _usage(body.get("usage")))


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    texts = []
    for part in content or ():
        if isinstance(part, str):
            texts.append(part)
        elif part.get("type", "text") in ("text", "output_text") and not part.get("thought"):
            texts.append(part["text"])
    return "".join(texts)


def _usage(usage: Any) -> Usage | None:
    match usage:
        case {"prompt_tokens": int(sent), "completion_tokens": int(received)} if sent > 0:
            return Usage(sent, received)
    return None
