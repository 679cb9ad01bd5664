"""Commands and addresses from people's settings, made fit for a terminal or a pull request."""

from skillc.credentials import credential_in

HIDDEN = "***"
_CONTEXT = 2  # the words that may tell what follows them, as `Authorization: Bearer` does


def without_secrets(text: str) -> str:
    if not credential_in(text):
        return text
    shown: list[str] = []
    for word in text.split():
        is_secret = credential_in(" ".join([*shown[-_CONTEXT:], word]))
        shown.append(HIDDEN if is_secret else word)
    line = " ".join(shown)
    return HIDDEN if credential_in(line) else line
