"""A process and all that it starts: holding them to limits, and ending them together."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen
from threading import Thread
from typing import IO, Any, NamedTuple

OUTPUT_BYTES = 8 * 1024 * 1024  # on each stream
_MOST_PROCESSES = 512
_POLL_SECONDS = 0.05


class ProcessLimits(NamedTuple):
    seconds: float
    megabytes: int


class ProcessSpec(NamedTuple):
    command: list[str]
    folder: str
    environment: dict[str, str]
    log: int | None = None  # a file that takes all output; without one, each stream is a pipe
    has_init: bool = False  # it is a wrapper that waits for its child, the init of a PID namespace


class ProcessResult(NamedTuple):
    status: int
    out: bytes
    err: bytes
    exceeded: str  # the limit that stopped it, in words


@contextmanager
def process_tree(spec: ProcessSpec, *inherited: int) -> Iterator[Popen[bytes]]:
    """Start a process. It ends with the block, and so does whatever it has started."""
    process = Popen(
        spec.command,
        cwd=spec.folder,
        env=spec.environment,
        stdin=PIPE if spec.log is None else DEVNULL,
        stdout=PIPE if spec.log is None else spec.log,
        stderr=PIPE if spec.log is None else spec.log,
        pass_fds=inherited,
        bufsize=0,
        start_new_session=True,
    )
    try:
        yield process
    finally:
        descendants = _family(process.pid)[1:] if process.returncode is None else []
        # The wrapper of an init is left to end by itself: by then, nothing inside still writes.
        if not (spec.has_init and descendants):
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
        for descendant in descendants:
            import psutil

            with suppress(psutil.Error):
                descendant.kill()
        process.wait()


def run_process(
    spec: ProcessSpec, stdin: bytes, limits: ProcessLimits, check_cancelled: Callable[[], None]
) -> ProcessResult:
    """`check_cancelled` is called all the while, and stops the process by raising."""
    deadline = time.monotonic() + limits.seconds
    out, err = bytearray(), bytearray()
    exceeded = ""
    with process_tree(spec) as process:
        waiter = Thread(target=process.wait, daemon=True)
        pumps = [
            Thread(target=_feed, args=(process.stdin, stdin), daemon=True),
            Thread(target=_drain, args=(process.stdout, out), daemon=True),
            Thread(target=_drain, args=(process.stderr, err), daemon=True),
        ]
        for thread in (waiter, *pumps):
            thread.start()
        while not exceeded and max(len(out), len(err)) <= OUTPUT_BYTES:
            waiter.join(_POLL_SECONDS)
            if process.returncode is not None:
                break
            check_cancelled()
            exceeded = _exceeded(process.pid, limits, deadline)
    for thread in pumps:
        thread.join(1)  # without a sandbox, a daemon may hold a pipe for ever
    if max(len(out), len(err)) > OUTPUT_BYTES:
        exceeded = f"{OUTPUT_BYTES >> 20} MB of output"
    return ProcessResult(process.returncode, bytes(out), bytes(err), exceeded)


def _feed(stream: IO[bytes], data: bytes) -> None:
    with suppress(OSError), stream:  # a script need not read its inputs
        rest = memoryview(data)
        while rest:
            rest = rest[stream.write(rest) :]


def _drain(stream: IO[bytes], into: bytearray) -> None:
    with stream:
        while len(into) <= OUTPUT_BYTES and (chunk := stream.read(1 << 16)):
            into += chunk


def _exceeded(pid: int, limits: ProcessLimits, deadline: float) -> str:
    """Memory is sampled: a limit on address space stops Node and the JVM from starting at all."""
    import psutil

    if time.monotonic() > deadline:
        return f"{limits.seconds:g} seconds"
    family = _family(pid)
    if len(family) > _MOST_PROCESSES:
        return f"{_MOST_PROCESSES} processes"
    used = 0
    for member in family:
        with suppress(psutil.Error):
            used += member.memory_info().rss
    return f"{limits.megabytes} MB of memory" if used > limits.megabytes << 20 else ""


def _family(pid: int) -> list[Any]:
    """A process and then its descendants, as psutil gives them. A short run never imports that."""
    import psutil

    with suppress(psutil.Error):
        first = psutil.Process(pid)
        return [first, *first.children(recursive=True)]
    return []
