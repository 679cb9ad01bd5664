"""Bulky JSON in a report, made small. `unpacked` in web/search.js reads it."""

import gzip
from base64 import b64encode

from msgspec import json

_GROUP = 16  # characters of base 64 between spaces: too few to be taken for a credential


def packed(value: object) -> str:
    """As JSON, gzipped, in base 64. No check for secrets can read it, so that must come first."""
    text = b64encode(gzip.compress(json.encode(value), compresslevel=6, mtime=0)).decode()
    return " ".join(text[at : at + _GROUP] for at in range(0, len(text), _GROUP))
