"""Time two ways of doing one thing, in turns."""

import contextlib
import re
import statistics
import threading
import time
from pathlib import Path


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def side_by_side(runs, *works, before=lambda: None):
    """The median seconds of each."""

    def once(work):
        before()
        return seconds(work)

    rounds = [[once(work) for work in works] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def _controller_megabytes(mark):
    """Proportional sizes, since Ansible's workers share most of their pages."""
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, TypeError):
            if mark in (process / "environ").read_bytes() or b"[mux]" in (process / "cmdline").read_bytes():
                total += int(re.search(r"^Pss: +([0-9]+)", (process / "smaps_rollup").read_text(), re.MULTILINE)[1])
    return total / 1024


def peak_megabytes(lab, work):
    """Of Ansible and its ssh processes, sampled twice a second."""
    samples, done = [], threading.Event()

    def sample():
        while not done.wait(0.5):
            samples.append(_controller_megabytes(b"LAB_MEASURED=1"))

    (sampler := threading.Thread(target=sample)).start()
    lab.env["LAB_MEASURED"] = "1"
    try:
        work()
    finally:
        del lab.env["LAB_MEASURED"]
        done.set()
        sampler.join()
    return max(samples)
