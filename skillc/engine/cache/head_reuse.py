"""An edit of a body alone need not load Jinja, which takes a quarter of such a build."""

from typing import Any

from msgspec.structs import replace

from skillc.backends.templates import SKILL_TEMPLATE, Templates
from skillc.ir import Origin, Record, fingerprint

_NOWHERE = Origin()


class Head(Record, frozen=True, array_like=True):
    """A SKILL.md without its body."""

    key: str  # a digest of all else that the template was given
    text: str


class HeadReuse(Templates):
    """Stands in for skillc's own templates, of which that for a SKILL.md ends with the body."""

    def __init__(self, templates: Templates, head: Head | None) -> None:
        vars(self).update(vars(templates))
        self.head = head

    def render(self, name: str, values: dict[str, Any]) -> str:
        if name != SKILL_TEMPLATE or not values["body"]:
            return super().render(name, values)
        keys = replace(values["skill"].outline(), origin=_NOWHERE, links=(), assets=())
        others = values | {"skill": keys, "body": "."}
        key = fingerprint(others)
        if not self.head or self.head.key != key:
            self.head = Head(key, super().render(name, others).removesuffix(".\n"))
        return f"{self.head.text}{values['body']}\n"
