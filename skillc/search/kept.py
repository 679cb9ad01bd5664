"""The bodies that were searched, kept from one compilation to the next."""

from collections.abc import Callable

from skillc.search.opened import OpenedScope


class KeptBodies:
    """Rendering the bodies of a large library that is not built takes most of a second."""

    def __init__(self) -> None:
        self._by_digest: dict[str, bytes] = {}

    def reader(self, opened: OpenedScope) -> Callable[[int], bytes]:
        """`opened.body`. What this project no longer has is forgotten."""
        digests = [digest for _, digest in opened.catalog.bodies]
        kept = {one: self._by_digest[one] for one in digests if one in self._by_digest}
        self._by_digest = kept

        def body(position: int) -> bytes:
            digest = digests[position]
            text = kept.get(digest) or opened.body(position)
            if digest:  # a source in place has none
                kept[digest] = text
            return text

        return body
