"""The words that skillc adds to a text."""

from functools import cache

from skillc import resources
from skillc.frontends.yaml_tree import parse_yaml


def offered_locales() -> list[str]:
    return [name.removesuffix(".yaml") for name in resources.listing("targets/locales")]


@cache
def words_in(locale: str) -> dict[str, str]:
    path = f"targets/locales/{locale}.yaml"
    entries = parse_yaml(resources.read(path), path).value
    assert isinstance(entries, dict)
    return {name: str(node.value) for name, node in entries.items()}
