"""Opening the browser, without leaving the token where the machine's other users can read it."""

import secrets
import threading
import webbrowser


class Invitation:
    """Anyone can read a program's arguments, so the browser gets an address that works once."""

    def __init__(self) -> None:
        self.code = secrets.token_urlsafe(32)
        self._is_used = False

    def open_browser(self, port: int) -> None:
        address = f"http://127.0.0.1:{port}/?invitation={self.code}"
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    def redeem(self, code: str) -> bool:
        if self._is_used or not secrets.compare_digest(code.encode(), self.code.encode()):
            return False
        self._is_used = True
        return True
