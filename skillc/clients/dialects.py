"""The smallest reply that the tools accept, in each model API that they speak."""

import json
from collections.abc import Callable
from typing import Any

from skillc.clients.recipes import ModelAction

Json = dict[str, Any]
Reply = Json | str  # a string is a stream of server-sent events
_MODEL = "mock-model"


def _events(*events: Json) -> str:
    return "".join(
        (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
        for event in events
    )


def _anthropic(action: ModelAction, ident: str, stream: bool) -> Reply:
    block: Json = {"type": "text", "text": ""}
    delta: Json = {"type": "text_delta", "text": action.say}
    whole: Json = {"text": action.say}
    if action.tool:
        block = {"type": "tool_use", "id": f"toolu_{ident}", "name": action.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(action.arguments)}
        whole = {"input": action.arguments}
    usage = {"input_tokens": 1, "output_tokens": 1}
    stop = {"stop_reason": "tool_use" if action.tool else "end_turn"}
    message = {"id": f"msg_{ident}", "type": "message", "role": "assistant", "model": _MODEL}
    if not stream:
        return {**message, **stop, "content": [block | whole], "usage": usage}
    return _events(
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    )


def _responses(action: ModelAction, ident: str, stream: bool) -> Reply:
    text = {"type": "output_text", "text": action.say}
    item: Json = {"type": "message", "role": "assistant", "content": [text]}
    if action.tool:
        item = {"call_id": f"call_{ident}", **_responses_call(action)}
    if not stream:
        return {"id": ident, "status": "completed", "output": [item]}
    return _events(
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": ident}},
    )


def _responses_call(action: ModelAction) -> Json:
    if action.form == "text":
        return {"type": "custom_tool_call", "name": action.tool, **action.arguments}
    if action.form == "search":
        return {"type": "tool_search_call", "execution": "client", "arguments": action.arguments}
    namespace = {"namespace": action.namespace} if action.namespace else {}
    return {"type": "function_call", **namespace, **_function(action)}


def _chat(action: ModelAction, ident: str, stream: bool) -> Reply:
    message: Json = {"role": "assistant", "content": action.say or None}
    if action.tool:
        call = {"id": f"call_{ident}", "type": "function", "function": _function(action)}
        message["tool_calls"] = [{"index": 0, **call}]
    choice = {
        "index": 0,
        "delta" if stream else "message": message,
        "finish_reason": "tool_calls" if action.tool else "stop",
    }
    reply = {
        "id": ident,
        "object": "chat.completion.chunk" if stream else "chat.completion",
        "created": 0,
        "model": _MODEL,
        "choices": [choice],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }
    return _events(reply) + "data: [DONE]\n\n" if stream else reply


def _function(action: ModelAction) -> Json:
    return {"name": action.tool, "arguments": json.dumps(action.arguments)}


def _gemini(action: ModelAction, _ident: str, stream: bool) -> Reply:
    call = {"functionCall": {"name": action.tool, "args": action.arguments}}
    content = {"role": "model", "parts": [call if action.tool else {"text": action.say}]}
    reply = {"candidates": [{"content": content, "finishReason": "STOP"}]}
    return _events(reply) if stream else reply


# By the end of the request's path.
DIALECTS: dict[str, Callable[[ModelAction, str, bool], Reply]] = {
    "/messages": _anthropic,
    "/responses": _responses,
    "/chat/completions": _chat,
    ":streamGenerateContent": _gemini,
    ":generateContent": _gemini,
}


def offered_tools(request: Json) -> list[str]:
    """The names of the tools that a request lets the model call."""
    names = []
    for group in request.get("tools") or ():
        for tool in group.get("functionDeclarations", [group]):
            names.append(tool.get("function", tool).get("name") or tool.get("type", ""))
    return names
