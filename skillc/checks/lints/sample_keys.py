"""Telling a sample key from one that may work. Every doubt is "it may work".

Only the lint's severity depends on this. What is withheld, left out or refused never does.
"""

import re
import string
from binascii import a2b_base64
from zlib import crc32

from skillc import lazy

_COUNTING = lazy.pattern(
    r"a1b2c3d4|abcdefgh|12345678|abc123def|abcd1234|[-_](?:test|mock)[-_]", re.IGNORECASE
)
# GitHub's and npm's: 30 random characters, and their CRC-32 in base 62.
_CHECKSUMMED = lazy.pattern(r"(?:gh[pousr]|npm)_([A-Za-z0-9]{30})([A-Za-z0-9]{6})")
_BASE_62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
# GitHub's are drawn from all of base 62, and the IDs of AWS from base 32.
_WRONG_ALPHABET = lazy.pattern(r"gh[pousr]_[0-9A-Fa-f]+|A[KS]IA\w*[0189]\w*")
_IN_SIGNED_URL = ("X-Amz-Credential=", "AWSAccessKeyId=")

_ARMOUR = "PRIVATE KEY-----"
# Under any other label, as Cosign's and Nebula's, a key has a format of its program's own.
_KNOWN_FORMAT = lazy.pattern(r"BEGIN (?:(?:RSA|DSA|EC|OPENSSH|ENCRYPTED) )?\Z")
_LONGEST_LEAD = 100  # characters before the armour, with its label and the key's name
_KEY_TEXT = lazy.pattern(r"[A-Za-z0-9+/]{16,}")  # longer than the words around it
_LONGEST_KEY = 16_000  # characters
_OPENSSH, _OPENSSH_PUBLIC_BYTES = b"openssh-key-v1", 160
_DER_SEQUENCE, _DER_LONG_FORM = 0x30, 0x80
_EC_OPENING = b"\x02\x01\x01\x04"  # the secret follows at once
_TEST_FILE = lazy.pattern(r"(?:^|/)(?:_*tests?_*/|test_[^/]*$)|[_.](?:test|spec)\.\w+$")
_FIXTURE = lazy.pattern(r"(?:^|/)_*(?:fixtures?|test-?data)_*/")
_NAMED_FOR_TESTS = lazy.pattern(r"(?i:(?<![a-z])(?:test|mock|fake|dummy))[^\n]*-----BEGIN \w* ?$")


def why_sample(text: str, start: int, end: int, asset: str) -> str:
    """Of what has a credential's shape there. Empty if it may be a real one.

    `asset` is the file's path in its skill, since a skill itself may be called `test-data`.
    """
    token = text[start:end]
    if token.startswith(_ARMOUR):
        is_known = _KNOWN_FORMAT.search(text, max(0, start - _LONGEST_LEAD), start)
        flaw = _flaw_of_key(_key_after(text, start)) if is_known else ""
        return flaw or _why_for_tests(text, start, asset)
    if _COUNTING.search(token):
        return "it looks made up"
    if _WRONG_ALPHABET.fullmatch(token):
        return "its issuer uses other characters"
    if (parts := _CHECKSUMMED.fullmatch(token)) and crc32(parts[1].encode()) != _number(parts[2]):
        return "its checksum is wrong"
    if text.endswith(_IN_SIGNED_URL, 0, start):
        return "a signed address shows only the key's ID"
    return ""


def _number(digits: str) -> int:
    number = 0
    for digit in digits:
        number = number * len(_BASE_62) + _BASE_62.index(digit)
    return number


def _key_after(text: str, armour: int) -> bytes:
    """Whatever quotes, escapes or comment marks stand between its lines. Only its first line is
    sure to be in step, and the rest gives its length."""
    start = armour + len(_ARMOUR)
    body = text[start : start + _LONGEST_KEY].partition("-----")[0].replace("\\n", "\n")
    encoded = "".join(_KEY_TEXT.findall(body))
    return a2b_base64(encoded[: len(encoded) // 4 * 4])


def _flaw_of_key(key: bytes) -> str:
    """A key that is cut short still counts, once it has much of its secret part."""
    if key.startswith(_OPENSSH):
        is_cut = len(key) < _OPENSSH_PUBLIC_BYTES
    elif key[0] == _DER_SEQUENCE:
        header, length = 2, key[1]
        if length > _DER_LONG_FORM:
            header += length - _DER_LONG_FORM
            length = int.from_bytes(key[2:header])
        is_cut = len(key) < length / 3 and not key.startswith(_EC_OPENING, header)
    else:
        return "it is in no format of keys"
    return "it ends before its secret part" if is_cut else ""


def _why_for_tests(text: str, armour: int, asset: str) -> str:
    """Anyone can make a key pair for a test, but a service account's is issued."""
    before = text[max(0, armour - _LONGEST_LEAD) : armour]
    is_named_so = _TEST_FILE.search(asset) and _NAMED_FOR_TESTS.search(before)
    is_for_tests = is_named_so or _FIXTURE.search(asset)
    return "it is a test's own" if is_for_tests and "private_key_id" not in text else ""
