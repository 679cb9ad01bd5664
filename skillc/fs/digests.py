"""Digests of files. Git may turn LF into CRLF on checkout, and that is nobody's edit.

A digest is that of the bytes with LF endings. Where the bytes hold CRLF, `+` and a digest of the
exact bytes follow, since an asset must arrive byte for byte.
"""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from skillc.text import DIGEST_LENGTH, digest

CHUNK = 1024 * 1024


def content_digest(data: bytes) -> str:
    return stream_digest([data]) if b"\r" in data else digest(data)


def stream_digest(chunks: Iterable[bytes]) -> str:
    exact, loose, held = sha256(), sha256(), b""
    for chunk in chunks:
        exact.update(chunk)
        chunk = held + chunk
        held = b"\r" if chunk.endswith(b"\r") else b""
        loose.update(chunk.removesuffix(held).replace(b"\r\n", b"\n") if b"\r" in chunk else chunk)
    loose.update(held)
    whole, same = loose.hexdigest()[:DIGEST_LENGTH], exact.digest() == loose.digest()
    return whole if same else f"{whole}+{exact.hexdigest()[:DIGEST_LENGTH]}"


def chunks_of(path: str) -> Iterator[bytes]:
    with open(path, "rb", buffering=0) as file:
        while chunk := file.read(CHUNK):
            yield chunk


def loosely(found: str) -> str:
    """Whatever the line endings."""
    return found[:DIGEST_LENGTH]
