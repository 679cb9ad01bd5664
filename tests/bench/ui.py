"""Times `skillc ui` in headless Chromium. It switches a skill, so give it a copy of a project."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.reporting.browser import browser

ROUNDS = 3
REACHING_THE_FIELD = 0.5  # seconds that a quick typist needs
ROW = "document.querySelector('.switch-grid tbody tr')"
BUDGETS = "document.querySelector('.library-budgets').textContent"
ANALYSED = "!document.body.classList.contains('partial')"
SEARCHED = "!document.querySelector('.switch-grid').ariaBusy"
SWITCHED = "!document.querySelector('[role=switch][aria-busy=true]')"


def timed(page, action, condition):
    """By the page's clock, in which `before` is the text of the budgets."""
    return page.value(f"""(async () => {{
        const [start, before] = [performance.now(), {BUDGETS}];
        {action};
        while (!({condition})) await new Promise(done => setTimeout(done, 2));
        return (performance.now() - start) / 1000;
    }})()""")


def search(page, words):
    field = "document.querySelector('input[type=search]')"
    typing = f"{field}.value = '{words}'; {field}.dispatchEvent(new Event('input'))"
    return timed(page, typing, SEARCHED)


def one_round(page, folder):
    command = [sys.executable, "-m", "skillc", "-C", folder, "ui", "--no-browser"]
    start, times = time.monotonic(), {}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            address = server.stdout.readline().decode().strip()
            times["command to address"] = time.monotonic() - start
            page.open(address)
            page.until(ROW)
            times["command to rows"] = time.monotonic() - start
            times["navigation to rows"] = times["command to rows"] - times["command to address"]
            time.sleep(REACHING_THE_FIELD)
            times["first search"] = search(page, "review a pull request")
            times["later search"] = search(page, "deploy to kubernetes")
            search(page, "")
            page.until(ANALYSED, 100)
            times["command to lints"] = time.monotonic() - start
            flip = f"{ROW}.querySelector('[role=switch]').click()"
            times["switch to budgets"] = timed(page, flip, f"{BUDGETS} !== before")
            page.until(f"!({ANALYSED})")
            times["search after a switch"] = search(page, "write tests")
            search(page, "")
            timed(page, flip, SWITCHED)
        finally:
            page.open("about:blank")
            server.send_signal(signal.SIGINT)
    return times


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile, browser(Path(profile)) as page:
        rounds = [one_round(page, sys.argv[1]) for _ in range(ROUNDS)]
    for name in rounds[0]:
        print(f"{name:24}{median(times[name] for times in rounds):6.2f}")
    print(f"{'load average':24}{os.getloadavg()[0]:6.2f}")
