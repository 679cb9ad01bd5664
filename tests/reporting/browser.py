"""Headless Chromium on a local file or server, driven over its debugging pipe."""

import base64
import contextlib
import json
import os
import select
import shutil
import signal
import subprocess
import time

CHROMIUM = shutil.which("chromium") if os.name == "posix" else None
_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
]
_KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "ArrowUp": 38, "ArrowDown": 40}
_PATIENCE = 120  # seconds


@contextlib.contextmanager
def browser(profile):
    flags = [*_FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
    # Chromium reads commands from descriptor 3, and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM, *flags]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, **pipes, start_new_session=True) as process:
        try:
            yield Page(process)
        finally:
            os.killpg(process.pid, signal.SIGKILL)


class Page:
    def __init__(self, process):
        self.process, self.unread, self.events, self.sent, self.session = process, b"", [], 0, {}
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")
        self.resize(1440, 900)

    def _receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], _PATIENCE)[0], "Chromium is silent"
            chunk = self.process.stdout.read(1 << 20)
            assert chunk, "Chromium has ended"
            self.unread += chunk
        message, _, self.unread = self.unread.partition(b"\0")
        self.events.append(json.loads(message))
        event = self.events[-1]
        if event.get("method") == "Page.javascriptDialogOpening":  # "leave this page?"
            self._write(0, "Page.handleJavaScriptDialog", {"accept": True})
        return event

    def _write(self, number, method, params):
        message = {"id": number, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")

    def send(self, method, **params):
        self.sent += 1
        self._write(self.sent, method, params)
        while (answer := self._receive()).get("id") != self.sent:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, where):
        """A path, or an address."""
        loads = len(self.heard("Page.loadEventFired"))
        self.send("Page.navigate", url=where if isinstance(where, str) else where.as_uri())
        while len(self.heard("Page.loadEventFired")) == loads:
            self._receive()

    def value(self, expression):
        """Once the page has handled what came before."""
        settled = f"new Promise(done => setTimeout(done, 20)).then(() => ({expression}))"
        answer = self.send(
            "Runtime.evaluate", expression=settled, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def until(self, expression, seconds=15):
        """Waits for the expression to be true."""
        deadline = time.monotonic() + seconds
        while not self.value(f"Boolean({expression})"):
            assert time.monotonic() < deadline, (expression, self.complaints, self.texts("body"))

    def until_text(self, text, selector="body"):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        self.until(f"{found}.some(e => e.innerText.includes({json.dumps(text)}))")

    def click(self, selector, text=""):
        """The first visible match that has this text, once there is one."""
        found = (
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            f".find(e => e.checkVisibility() && e.textContent.includes({json.dumps(text)}))"
        )
        self.until(found)
        self.value(f"{found}.click()")

    def type(self, text):
        """Into whatever has the focus."""
        self.send("Input.insertText", text=text)

    def reload(self):
        loads = len(self.heard("Page.loadEventFired"))
        self.send("Page.reload")
        while len(self.heard("Page.loadEventFired")) == loads:
            self._receive()

    def texts(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(f"{found}.filter(e => e.checkVisibility()).map(e => e.textContent)")

    def go(self, address):
        changed = "new Promise(done => addEventListener('hashchange', () => done()))"
        self.value(f"Promise.all([{changed}, location.hash = {json.dumps(address)}])")

    def press(self, *keys):
        for key in keys:
            text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
            facts = {"key": key, "windowsVirtualKeyCode": _KEY_CODES.get(key, 0)}
            self.send("Input.dispatchKeyEvent", type="keyDown", text=text, **facts)
            self.send("Input.dispatchKeyEvent", type="keyUp", **facts)

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)

    def prefer(self, scheme):
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.send("Emulation.setEmulatedMedia", features=[feature])

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))

    @property
    def complaints(self):
        return self.heard("Runtime.exceptionThrown") + self.heard("Log.entryAdded")
