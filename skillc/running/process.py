"""One process with all that it starts, held to limits on time, memory and output."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import IO, NamedTuple

OUTPUT_BYTES = 8 * 1024 * 1024  # on each stream
_MOST_PROCESSES = 512
_POLL_SECONDS = 0.05


class ProcessLimits(NamedTuple):
    seconds: float
    megabytes: int


class Launch(NamedTuple):
    command: list[str]
    folder: str
    environment: dict[str, str]
    sandboxed: bool


class Finished(NamedTuple):
    status: int
    out: bytes
    err: bytes
    exceeded: str  # the limit that stopped it, in words


def run_process(
    launch: Launch, given: bytes, limits: ProcessLimits, pulse: Callable[[], None]
) -> Finished:
    """`pulse` is called all the while, and stops the process by raising."""
    deadline, pipe = time.monotonic() + limits.seconds, subprocess.PIPE
    out, err, exceeded = bytearray(), bytearray(), ""
    process = subprocess.Popen(
        launch.command,
        cwd=launch.folder,
        env=launch.environment,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        bufsize=0,
        start_new_session=True,
    )
    waiter = Thread(target=process.wait, daemon=True)
    pumps = [
        Thread(target=_feed, args=(process.stdin, given), daemon=True),
        Thread(target=_drain, args=(process.stdout, out), daemon=True),
        Thread(target=_drain, args=(process.stderr, err), daemon=True),
    ]
    try:
        for thread in (waiter, *pumps):
            thread.start()
        while not exceeded and max(len(out), len(err)) <= OUTPUT_BYTES:
            waiter.join(_POLL_SECONDS)
            if process.returncode is not None:
                break
            pulse()
            is_late = time.monotonic() > deadline
            exceeded = f"{limits.seconds:g} seconds" if is_late else _overgrown(process.pid, limits)
    finally:
        _end(process, launch.sandboxed)
    for thread in pumps:
        thread.join(1)  # without a sandbox, a daemon may hold a pipe for ever
    if max(len(out), len(err)) > OUTPUT_BYTES:
        exceeded = f"{OUTPUT_BYTES >> 20} MB of output"
    return Finished(process.returncode, bytes(out), bytes(err), exceeded)


def _feed(stream: IO[bytes], data: bytes) -> None:
    with suppress(OSError), stream:  # a script need not read its inputs
        rest = memoryview(data)
        while rest:
            rest = rest[stream.write(rest) :]


def _drain(stream: IO[bytes], into: bytearray) -> None:
    with stream:
        while len(into) <= OUTPUT_BYTES and (chunk := stream.read(1 << 16)):
            into += chunk


def _overgrown(pid: int, limits: ProcessLimits) -> str:
    """Memory is sampled: a limit on address space stops Node and the JVM from starting at all."""
    import psutil

    family, used = [], 0
    with suppress(psutil.Error):
        family = [first := psutil.Process(pid), *first.children(recursive=True)]
    for member in family:
        with suppress(psutil.Error):
            used += member.memory_info().rss
    if len(family) > _MOST_PROCESSES:
        return f"{_MOST_PROCESSES} processes"
    return f"{limits.megabytes} MB of memory" if used > limits.megabytes << 20 else ""


def _end(process: subprocess.Popen[bytes], sandboxed: bool) -> None:
    """Nothing may still be writing when the files are looked at."""
    if process.returncode is None:
        import psutil

        family = []
        with suppress(psutil.Error):
            family = psutil.Process(process.pid).children(recursive=not sandboxed)
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        # bubblewrap's child is the sandbox's first process: it ends last, and bubblewrap then.
        if not (sandboxed and family):
            process.kill()
        process.wait()
    if not sandboxed and sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
