"""`ui = serve(project)` starts a server. `ui.call(...)` asks it, and `ui.open()` shows it."""

import json
import threading
from http.client import HTTPConnection

import pytest

from skillc.ui.guard import TOKEN_HEADER
from skillc.ui.server import Server
from skillc.ui.session import Session
from tests.reporting.browser import CHROMIUM, browser


class Served:
    def __init__(self, root, for_user, get_page):
        self.server = Server(Session(str(root), for_user))
        self.session, self.address = self.server.session, self.server.address
        self._get_page, self._page = get_page, None
        self._thread = threading.Thread(target=self.server.run)
        self._thread.start()

    def request(self, method, path, body=None, headers=None):
        """As the page sends it, but for `headers`, where None leaves one out."""
        usual = {TOKEN_HEADER: self.server.token, "content-type": "application/json"}
        sent = {name: value for name, value in (usual | (headers or {})).items() if value}
        connection = HTTPConnection("127.0.0.1", self.server.port, timeout=60)
        try:
            connection.request(method, path, body, sent)
            response = connection.getresponse()
            return response.status, response.read(), response.headers
        finally:
            connection.close()

    def call(self, name, /, **arguments):
        status, body, _ = self.request("POST", f"/api/{name}", json.dumps(arguments))
        assert status == 200, body
        return json.loads(body)

    def refused(self, name, /, **arguments):
        """The diagnostics of a call that must fail."""
        status, body, _ = self.request("POST", f"/api/{name}", json.dumps(arguments))
        assert status == 422, body
        return json.loads(body)["diagnostics"]

    def open(self, fragment=""):
        """The browser's page, at an address such as `#skills`."""
        self._page = page = self._get_page()
        page.open("about:blank")
        page.events.clear()
        page.resize(1440, 900)
        page.open(self.address + fragment)
        page.until("document.querySelector('main')?.innerText.trim()")
        return page

    def stop(self):
        self.server.stop()
        self._thread.join()

    def close(self):
        if self._page:
            self._page.open("about:blank")
        self.stop()


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with browser(tmp_path_factory.mktemp("chromium")) as page:
        yield page


@pytest.fixture
def serve(request):
    def start(project, for_user=False, at="."):
        served = Served(project.root / at, for_user, lambda: request.getfixturevalue("chromium"))
        request.addfinalizer(served.close)
        return served

    return start
