"""Timing whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SKILLC = str(Path(sys.executable).with_name("skillc"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def timed(command, folder, env=None, statuses=(0,)):
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in statuses:
            output.seek(0)
            sys.exit(f"{command} failed in {folder}:\n{output.read()[-2000:].decode()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def sizes(text):
    return [int(size) for size in text.split(",")]


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_heading(*cells):
    print_row(*cells)
    print("|---" * len(cells) + "|")
