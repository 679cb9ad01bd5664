"""Credentials: the files that hold them, and their shapes in a text."""

import re

from skillc import lazy
from skillc.server_text import VARIABLE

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
# Each starts with a literal, which `re` finds quickly. Only formats that issuers publish are here.
_SECRETS = {
    "an AWS access key": r"A[KS]IA[A-Z0-9]{16}\b",
    "a GitHub token": r"g(?:h[pousr]_[A-Za-z0-9]{36,}|ithub_pat_\w{60,})",
    "a GitLab token": r"glpat-[\w-]{20,}",
    "a Slack token": r"xox[abprs]-[0-9]{8,}-[A-Za-z0-9-]{16,}",
    "a Slack webhook": r"hooks\.slack\.com/services/T\w{8,}/B\w{8,}/\w{20,}",
    "an API key": r"sk-(?:(?:ant|proj|svcacct|or)-[\w-]{32,}|[A-Za-z0-9]{32,})",
    "a Stripe key": r"_live_(?<=[rs]k_live_)[A-Za-z0-9]{20,}",
    "a Google API key": r"AIza[\w-]{35}",
    "an npm token": r"npm_[A-Za-z0-9]{36}",
    "a PyPI token": r"pypi-AgE[\w-]{50,}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{34,}",
    "a private key": r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n){1,40}[A-Za-z0-9+/]{40,}",
}
_PATTERNS = {kind: lazy.pattern(pattern, re.ASCII) for kind, pattern in _SECRETS.items()}
_MADE_UP = lazy.pattern(r"example|your|fake|dummy|sample|redacted|x{5}|0{6}", re.I)
_FEWEST_CHARACTERS = 8  # different ones; a real key has many more
# The last word of a name such as `API_KEY`, `--auth-token` or `clientSecret`.
_SECRET_NAME = lazy.pattern(
    r"(?:token|secret|passw(?:or)?d|passphrase|authorization|cookie|credentials?"
    r"|(?:api|access|secret|private|auth|license|subscription|app|admin|role)[_-]?key"
    r"|(?:^|[_-])(?:pass|pwd|pat|auth))$",
    re.I,
)
_SWITCH = lazy.pattern(r"-*(?:no|use|ask|skip|allow|enable|disable|require)[_-]", re.I)
_PASSWORD_NAME = lazy.pattern(r"(?:pass(?:w(?:or)?d|phrase)?|pwd)$", re.I)
_SCHEME = lazy.pattern(r"^(?:bearer|basic|token|apikey) +", re.I)
_NO_SECRET = lazy.pattern(
    r"(?i:true|false|yes|no|none|null|on|off|change[_-]?me|password|secret|\*+|\.+)"
    r"|.*(?i:[_-]here|placeholder|replace[_-]?me).*|<.*>|\[.*\]|[A-Z]+(?:_[A-Z]+)+"
    r"|(?:\.{0,2}|~|[A-Z]:)[/\\][\w./\\ -]*|[\w./-]+\.(?:json|pem|txt|ya?ml)|\w+://.*"
    r"|.*(?:\$\{|\$\(|\{\{|\{env:|\{file:).*|\$[A-Z_][A-Z0-9_]*|%\w+%"
)
_PAIR = lazy.pattern(
    r"""(?<![\w-])(?=([\w-]{1,80})["']?(?:=|:) *["']?"""
    r"""((?:(?i:bearer|basic|token|apikey) +)?[^\s"'&;,]+))"""
)
_OPTION = lazy.pattern(r"""(?<![\w-])(--[\w-]{1,80})["',\s]+([^\s"',\]-][^\s"',\]]*)""")
_KEY_IN_URL = lazy.pattern(r"[?&]key=([^\s&#\"']+)")
_LOGIN = lazy.pattern(r"://([^/\s:@]*):([^/\s@]+)@")
_SHORTEST_PASSWORD, _SHORTEST_KEY, _SHORTEST_WITHOUT_DIGITS = 4, 8, 20


def is_credential_name(name: str) -> bool:
    """Of a file. `.env.example` and its like are meant to be shared."""
    return bool(_NAME.fullmatch(name)) and not _SAMPLE.search(name)


def holds_private_key(name: str, data: bytes) -> bool:
    """`data` is the file, or its first `HEAD_BYTES`. A Markdown page is never taken for a key."""
    if data.find(b"PRIVATE KEY", 0, HEAD_BYTES) < 0 or name.endswith(".md"):
        return False
    is_key_file = name.lower().endswith(_KEY_ENDINGS) or data.lstrip().startswith(b"-----BEGIN ")
    return is_key_file or bool(_PRIVATE_KEY.search(data, 0, HEAD_BYTES))


def tokens_in(text: str) -> dict[tuple[int, int], str]:
    """What each is, by its start and end."""
    kinds = {}
    for kind, pattern in _PATTERNS.items():
        for found in filter(_is_real, pattern.finditer(text)):
            missed = 2 if found[0].startswith("_live_") else 0  # Stripe's is found by its middle
            kinds[found.start() - missed, found.end()] = kind
    return kinds


def _is_real(key: re.Match[str]) -> bool:
    before = key.string[key.start() - 1 : key.start()]
    in_a_word = before.isalnum() and before.isascii() and not key[0].startswith("_")
    return not (in_a_word or _MADE_UP.search(key[0]) or len(set(key[0][-20:])) < _FEWEST_CHARACTERS)


def credential_in(text: str, name: str = "") -> str:
    """The kind of credential in a line, or in the value of the setting `name`, if any."""
    text = VARIABLE.sub(lambda found: found[2] or found[0], text)  # a default is literal
    for kind in tokens_in(text).values():
        return kind
    for user, password in _LOGIN.findall(text):
        # `postgres:postgres` is a local service's well-known login.
        if password != user and _is_secret("password", password):
            return "a password in a URL"
    pairs = [(name, text), *_PAIR.findall(text), *_OPTION.findall(text)]
    pairs += [("api_key", value) for value in _KEY_IN_URL.findall(text)]
    return "a secret" if any(_is_secret(*pair) for pair in pairs) else ""


def _is_secret(name: str, value: str) -> bool:
    value = _SCHEME.sub("", value)
    if not value or _SWITCH.match(name) or _NO_SECRET.fullmatch(value) or _MADE_UP.search(value):
        return False
    has_digits = any(map(str.isdigit, value)) and not value.isdigit()
    is_long = len(value) >= _SHORTEST_WITHOUT_DIGITS and " " not in value
    if not _SECRET_NAME.search(name):
        # Most names that end in `key` are of no secret, so the value must look random too.
        return name.lower().endswith("key") and has_digits and is_long and value.isalnum()
    if _PASSWORD_NAME.search(name):
        return len(value) >= _SHORTEST_PASSWORD
    return is_long or (has_digits and len(value) >= _SHORTEST_KEY)
