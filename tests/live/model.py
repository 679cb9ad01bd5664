"""A scripted chat-completions server on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-not-a-real-key"
BASELINE = "skillc-baseline.json"


def completion(content, finish="stop", usage=None, **message):
    body = {"choices": [{"message": {"content": content, **message}, "finish_reason": finish}]}
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return 200, {}, json.dumps(body)


def statuses(run):
    return [one["status"] for one in run.json["results"] if one["tool"] == "live"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 2))) or "{}")
        self.server.seen.append((self.path, self.headers.get("Authorization"), body))
        self.server.headers = str(self.headers)
        reply = self.server.script.pop(0) if self.server.script else self.server.usual(body)
        if reply is None:
            self.server.closing.wait()
            return
        if isinstance(reply, str):
            reply = completion(reply)
        self.send_response(reply[0])
        for header in reply[1].items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply[2].encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    """Gives the replies in `script` first: a text, a whole response, or None to hang."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.seen, self.script, self.closing = [], [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def usual(self, body):
        system, user = (message["content"] for message in body["messages"])
        if "Group the changes." in system:
            return "## ADDED\n- a thing"
        return "`notes`" if "release" in user else "NONE"
