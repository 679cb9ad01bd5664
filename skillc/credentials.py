"""Files that hold credentials, known by their name or by their contents."""

import re

from skillc import lazy

HEAD_BYTES = 16 * 1024  # a key starts within this much of its file
_NAME = lazy.pattern(
    r"\.env(?:[.-].*)?|.+\.env|.+\.env\.local|\.envrc(?:\..*)?|\.dev\.vars(?:\..*)?"
    r"|\.npmrc|\.pypirc|[._]netrc|\.pgpass|\.git-credentials|\.htpasswd"
    r"|credentials|\.?credentials\.json|client_secret.*\.json"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|.+\.(?:p12|pfx|ppk|jks|keystore)",
    re.IGNORECASE,
)
_SAMPLE = lazy.pattern(r"(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist)(?:\.env)?$", re.I)
# The armour and the start of the key itself, on lines or escaped in JSON. A page or a scanner
# that only mentions the armour has no key after it.
_PRIVATE_KEY = lazy.pattern(
    rb"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn])+"
    rb"(?:[\w-]+: [^\n]*\s+)*[A-Za-z0-9+/]{40}"
)
_KEY_ENDINGS = (".pem", ".key", ".p8", ".asc")


def is_credential_name(name: str) -> bool:
    """Of a file. `.env.example` and its like are meant to be shared."""
    return bool(_NAME.fullmatch(name)) and not _SAMPLE.search(name)


def holds_private_key(name: str, data: bytes) -> bool:
    """`data` is the file, or its first `HEAD_BYTES`. A Markdown page is never taken for a key."""
    if data.find(b"PRIVATE KEY", 0, HEAD_BYTES) < 0 or name.endswith(".md"):
        return False
    is_key_file = name.lower().endswith(_KEY_ENDINGS) or data.lstrip().startswith(b"-----BEGIN ")
    return is_key_file or bool(_PRIVATE_KEY.search(data, 0, HEAD_BYTES))
