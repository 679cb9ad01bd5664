"""Sharing long work with a second process. Threads would only trade the GIL.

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
    from typing import TypeVar

    Item = TypeVar("Item")
    Result = TypeVar("Result")

# A library must not fork its host, so only the command line sets this.
may_fork = False
# One step for this many skills, and then the next, is a quarter quicker than all the steps for
# each skill: the processor's caches hold one step's code.
RUN = 24
MANY_FILES = 600  # to read or write, for which a second process pays
_BATCHES = 100  # each is one byte in a pipe, from which both processes take the next
_NOTICE = 9  # bytes that announce an answer: its batch, and its size


def is_available() -> bool:
    has_threads = "threading" in sys.modules and sys.modules["threading"].active_count() > 1
    return may_fork and not has_threads and len(os.sched_getaffinity(0)) > 1


class alone:
    """Within this context there is no second process."""

    def __enter__(self) -> None:
        global may_fork
        self._before, may_fork = may_fork, False

    def __exit__(self, *_: object) -> None:
        global may_fork
        may_fork = self._before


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


def share(
    size: int,
    here: Callable[[slice], object],
    there: Callable[[slice], bytes],
    take: Callable[[slice, bytes], object],
    least: int = 1,
    first: Callable[[], object] | None = None,
) -> None:
    """Each part of a list goes to whichever process is free: `here`, or `there` and then `take`.

    A part has at `least` so many items. This process does `first` before it takes any.
    """
    global may_fork
    count = min(size // least or 1, _BATCHES)
    due = {n: slice(size * n // count, size * (n + 1) // count) for n in range(count)}
    helper, may_fork = _Helper(), False

    def take_answers(wait: bool) -> None:
        for batch, data in helper.answers(wait):
            take(due.pop(batch), data)

    try:
        helper.start(count, lambda batch: there(due[batch]))
    except OSError:  # no more processes, or open files
        pass
    else:
        if first:
            first()
        for batch in helper.batches():
            here(due.pop(batch))
            take_answers(wait=False)  # now, while the other works on
        take_answers(wait=True)
    finally:
        helper.stop()
        may_fork = True
    for part in due.values():
        here(part)


def in_parallel(
    work: Callable[[list[Item]], list[Result]],
    items: list[Item],
    worth_it: int,
    meanwhile: Callable[[list[Result]], object] | None = None,
) -> list[Result]:
    """`work(items)`. It must be safe to repeat, and give results that `marshal` can carry.

    `meanwhile` sees the results of each part. It may start other work, while the helper goes on.
    """
    if len(items) < worth_it or not is_available():
        return work(items)
    done: dict[int, list[Result]] = {}

    def keep(part: slice, results: list[Result]) -> None:
        done[part.start] = results
        if meanwhile:
            meanwhile(results)

    share(
        len(items),
        lambda part: keep(part, work(items[part])),
        lambda part: marshal.dumps(work(items[part])),
        lambda part, data: keep(part, marshal.loads(data)),
    )
    return [result for start in sorted(done) for result in done[start]]
