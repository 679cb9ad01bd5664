"""Small changes to a file that a person wrote, with the rest of it kept."""

from skillc.authoring.tree import Value
from skillc.edit import Document


def with_frontmatter(text: str, path: str, values: dict[str, Value | None]) -> str:
    """Sets keys in a Markdown file's frontmatter. A value of None removes its key."""
    if not values:
        return text
    document = Document(text, path, "frontmatter")
    for key, value in values.items():
        document = document.remove((key,)) if value is None else document.set((key,), value)
    return document.text
