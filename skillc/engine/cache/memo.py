"""Results that are kept from one build to the next, and worked out in two processes.

A result stands while its key is equal and none of the files that it read has changed. Stages only
say what to compute: with an empty memo, and one process, they give the same.
"""

import os
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Raw, Struct, msgpack

from skillc.diagnostics import Diagnostic, SkillcError
from skillc.fs.read_log import ReadLog
from skillc.ir import fingerprint
from skillc.parallel import parallel_map

T = TypeVar("T")


class Table(Struct, Generic[T], frozen=True):
    """One kind of result."""

    name: str
    result_type: Any
    worth_two_processes: int = 1_000_000  # items
    reads_files: bool = False  # otherwise its key covers all that it reads
    lasting_part: Callable[[T], T] | None = None  # without the bulk that serves only this run


class Task(NamedTuple):
    name: str
    key: str
    argument: Any = None


class _Slot(Struct, array_like=True, gc=False):
    key: str
    inputs: list[str]
    value: Raw


class _Computed(Struct, Generic[T], array_like=True, gc=False):
    value: T | None
    inputs: list[str]
    problems: Sequence[Diagnostic] = ()
    reads: ReadLog | None = None


class Saved(Struct):
    """What one run leaves, by table and name."""

    slots: dict[str, dict[str, _Slot]] = {}
    decoded: dict[str, dict[str, Any]] = {}  # spares a process that builds again the decoding

    @classmethod
    def decode(cls, data: bytes) -> "Saved":
        return cls(msgpack.decode(data, type=dict[str, dict[str, _Slot]]) if data else {})

    def get(self, table: Table[T], name: str) -> T | None:
        decoded = self.decoded.setdefault(table.name, {})
        if name not in decoded and (slot := self.slots.get(table.name, {}).get(name)):
            decoded[name] = msgpack.decode(slot.value, type=table.result_type)
        return decoded.get(name)

    def encode(self) -> bytes:
        return msgpack.encode(self.slots)


class Memo:
    def __init__(self, log: ReadLog, earlier: Saved, changed: set[str]) -> None:
        """`changed` are the paths that differ from when `earlier` was made."""
        self.log, self.earlier, self.changed = log, earlier, changed
        self.saved, self._process = Saved(), os.getpid()
        self.computed: dict[str, list[str]] = {}  # by table: what could not be reused

    def stands(self, table: Table[T], name: str, key: str) -> bool:
        slot = self.earlier.slots.get(table.name, {}).get(name)
        return bool(slot and slot.key == key and self.changed.isdisjoint(slot.inputs))

    def last(self, table: Table[T], name: str) -> T | None:
        """The earlier result, whether or not it still stands."""
        return self.earlier.get(table, name)

    def keep(self, table: Table[T], name: str) -> T:
        """Carry the earlier result over to the next build."""
        slot, value = self.earlier.slots[table.name][name], self.last(table, name)
        assert value is not None
        self._save(table, name, slot, value)
        self.log.touched += slot.inputs
        return value

    def put(self, table: Table[T], task: Task, value: T, inputs: list[str]) -> None:
        lasting = table.lasting_part(value) if table.lasting_part else value
        self._save(table, task.name, _Slot(task.key, inputs, Raw(msgpack.encode(lasting))), lasting)
        self.computed.setdefault(table.name, []).append(task.name)

    def _save(self, table: Table[T], name: str, slot: _Slot, value: T) -> None:
        self.saved.slots.setdefault(table.name, {})[name] = slot
        self.saved.decoded.setdefault(table.name, {})[name] = value

    def get(self, table: Table[T], name: str, inputs: object, compute: Callable[[], T]) -> T:
        [result] = self.map(table, [Task(name, fingerprint(inputs))], lambda _: compute())
        if isinstance(result, SkillcError):
            raise result
        return result

    def map(
        self,
        table: Table[T],
        tasks: list[Task],
        work: Callable[[Any], T],
        meanwhile: Callable[[], object] | None = None,
    ) -> list[T | SkillcError]:
        """The work, on each task's argument. A failure is not kept."""
        results: dict[str, T | SkillcError] = {}
        due = []
        for task in tasks:
            slot = self.saved.slots.get(table.name, {}).get(task.name)
            if slot and slot.key == task.key:  # this run has been asked before
                results[task.name] = self.saved.decoded[table.name][task.name]
            elif self.stands(table, task.name, task.key):
                results[task.name] = self.keep(table, task.name)
            else:
                due.append(task)
        computed: list[_Computed[T]] = parallel_map(
            lambda batch: self._compute(batch, work),
            due,
            table.worth_two_processes,
            _Computed[table.result_type] if due[1:] else None,  # type: ignore[name-defined]
            meanwhile,
        )
        for task, one in zip(due, computed, strict=True):
            self.log.absorb(one.reads or ReadLog())
            self.log.touched += one.inputs
            if one.value is None:
                results[task.name] = SkillcError(*one.problems)
            else:
                results[task.name] = one.value
                self.put(table, task, one.value, one.inputs if table.reads_files else [])
        return [results[task.name] for task in tasks]

    def _compute(self, tasks: list[Task], work: Callable[[Any], Any]) -> list[_Computed[Any]]:
        results = [_Computed(task.argument, []) for task in tasks]
        touched, first = self.log.touched, len(self.log.touched)
        for one in results:
            before = len(touched)
            try:
                one.value = work(one.value)
            except SkillcError as problem:
                one.value, one.problems = None, problem.diagnostics
            one.inputs = list(dict.fromkeys(touched[before:]))
        if results and os.getpid() != self._process:  # the first has a log of its own
            results[0].reads = self.log.only(touched[first:])
        return results
