"""In a server's keys, `${NAME}` and `${NAME:-default}` are variables, and all else is text."""

from typing import NamedTuple

from skillc import lazy

NAME = r"[A-Za-z_][A-Za-z0-9_]*"
VARIABLE = lazy.pattern(rf"\$\{{({NAME})(?::-([^}}]*))?\}}")


class Reference(NamedTuple):
    """To a variable of the user's."""

    name: str
    default: str | None = None

    def __str__(self) -> str:
        if self.default is None:
            return f"${{{self.name}}}"
        return f"${{{self.name}:-{self.default}}}"


def parts_of(text: str) -> list[str | Reference]:
    parts: list[str | Reference] = []
    end = 0
    for found in VARIABLE.finditer(text):
        parts += [text[end : found.start()], Reference(found[1], found[2])]
        end = found.end()
    return [part for part in (*parts, text[end:]) if part]


def references_in(*texts: str) -> list[Reference]:
    return [Reference(found[1], found[2]) for text in texts for found in VARIABLE.finditer(text)]


def lone_reference(text: str) -> Reference | None:
    found = VARIABLE.fullmatch(text)
    return Reference(found[1], found[2]) if found else None
