"""A map that shares long work with a second process. Threads would only trade the GIL.

The second process is never needed: whatever it fails to deliver, the first does itself, and so
meets the same error where it can be reported.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, TypeVar

    Item = TypeVar("Item")
    Result = TypeVar("Result")
    Hook = Callable[[], object]

# A library must not fork its host, so only the command line sets this.
may_fork = False
MANY_FILES = 600  # to read or write, for which a second process pays
_BATCHES = 100  # each is one byte in a pipe, from which both processes take the next
_SMALLEST_BATCH = 12
_NOTICE = 9  # bytes that announce an answer: its batch, and its size


def is_available() -> bool:
    has_threads = "threading" in sys.modules and sys.modules["threading"].active_count() > 1
    return may_fork and not has_threads and len(os.sched_getaffinity(0)) > 1


def parallel_map(
    work: Callable[[list[Item]], list[Result]],
    items: list[Item],
    worth_it: int,
    result_type: Any = None,
    meanwhile: Hook | None = None,
    on_result: Hook | None = None,
) -> list[Result]:
    """`work(items)`, in two processes if there are `worth_it` items. It must be safe to repeat.

    Results pass between them by msgspec as `result_type`, or else by marshal. The first process
    does `meanwhile` before it takes its share, and `on_result` after each batch once there is one.
    """
    global may_fork
    if len(items) < worth_it or not is_available():
        return work(items)
    encode, decode = _codec(result_type)
    count = min(len(items) // _SMALLEST_BATCH or 1, _BATCHES)
    batches = [items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)]
    done: dict[int, list[Result]] = {}
    helper = _Helper()

    def take_answers(wait: bool) -> None:
        for number, data in helper.answers(wait):
            done[number] = decode(data)

    may_fork = False
    try:
        helper.start(count, lambda number: encode(work(batches[number])))
    except OSError:  # no more processes, or open files
        pass
    else:
        if meanwhile:
            meanwhile()
        for number in helper.batches():
            done[number] = work(batches[number])
            take_answers(wait=False)  # now, while the other works on
            if on_result and any(done.values()):
                on_result()
        take_answers(wait=True)
    finally:
        helper.stop()
        may_fork = True
    results: list[Result] = []
    for number, batch in enumerate(batches):
        results += done[number] if number in done else work(batch)
    return results


def beside(work: Callable[[], Result], result_type: Any, meanwhile: Hook, is_long: bool) -> Result:
    """`work()`. If a second process takes it on, and only then, the first does `meanwhile`."""
    if not is_long:
        return work()
    return parallel_map(lambda _: [work()], [None], 1, result_type, meanwhile)[0]


def _codec(result_type: Any) -> tuple[Callable[[Any], bytes], Callable[[bytes], Any]]:
    if result_type is None:
        return marshal.dumps, marshal.loads
    from msgspec import msgpack

    return msgpack.encode, msgpack.Decoder(list[result_type]).decode


class _Helper:
    """The second process. Its answers go into a file in memory, so it never waits for a reader."""

    def __init__(self) -> None:
        self._process = self._read_up_to = 0
        self._descriptors: list[int] = []

    def start(self, count: int, answer: Callable[[int], bytes]) -> None:
        self._descriptors += os.pipe()
        self._descriptors += os.pipe()
        self._descriptors.append(os.memfd_create("skillc"))
        self._queue, filling, self._notices, announcing, self._answers = self._descriptors
        os.write(filling, bytes(range(count)))
        self._close(filling)
        self._process = os.fork()
        if self._process == 0:
            try:
                for batch in self.batches():
                    if os.write(self._answers, data := answer(batch)) < len(data):
                        break
                    os.write(announcing, bytes([batch]) + len(data).to_bytes(_NOTICE - 1))
            finally:
                os._exit(0)
        self._close(announcing)

    def batches(self) -> Iterator[int]:
        """Those that the other process has not taken."""
        while taken := os.read(self._queue, 1):
            yield taken[0]

    def answers(self, wait: bool) -> Iterator[tuple[int, bytes]]:
        os.set_blocking(self._notices, wait)
        try:
            while notice := os.read(self._notices, _NOTICE):
                data = os.pread(self._answers, int.from_bytes(notice[1:]), self._read_up_to)
                self._read_up_to += len(data)
                yield notice[0], data
        except BlockingIOError:
            return

    def stop(self) -> None:
        try:
            if self._process:
                os.read(self._queue, _BATCHES)  # after a failure here, it has no more to do
                os.waitpid(self._process, 0)
        except ChildProcessError:  # it has ended, under a caller that ignores SIGCHLD
            pass
        for descriptor in [*self._descriptors]:
            self._close(descriptor)

    def _close(self, descriptor: int) -> None:
        self._descriptors.remove(descriptor)
        os.close(descriptor)
