"""Reading outside a build, shared with a second process. Nothing is remembered."""

from collections.abc import Callable
from typing import Any, TypeVar

from skillc.diagnostics import SkillcError
from skillc.engine.cache.memo import Memo, Saved, Table, Task
from skillc.fs.files import Files

T = TypeVar("T")
_MANY = 100


def read_many(
    files: Files, read: Callable[[Any], T], items: list[Any], result_type: type[T]
) -> list[T | SkillcError]:
    """What either process reads ends up in the log of `files`. A result must have defaults."""
    table = Table[T]("", result_type, _MANY, lasting_part=lambda _: result_type())
    tasks = [Task(str(number), "", item) for number, item in enumerate(items)]
    return Memo(files.log, Saved(), set()).map(table, tasks, read)
