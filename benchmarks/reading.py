"""read_table beside a bare pandas.read_csv, by the clock and by processor time: either may use several cores."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.common import Folders, blobs_csv, race, report
from chunkviz import read_table

_PEAK = """
import re, sys
from chunkviz import read_table
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
read_table(b"a,b\\n1.5,2\\n")
before = peak()
read_table(sys.argv[1])
print(peak() - before)
"""


def peak_kilobytes(path: Path) -> int:
    """How far reading raises a fresh process's peak memory."""
    return int(subprocess.run([sys.executable, "-c", _PEAK, path], capture_output=True, check=True).stdout)


def processor_seconds(job: Callable[[], object]) -> float:
    """Summed over all cores."""
    started = time.process_time()
    job()
    return time.process_time() - started


def run(folders: Folders) -> None:
    large, small = (blobs_csv(folders.scratch, rows) for rows in (1_000_000, 100_000))
    jobs = {
        "ours": partial(read_table, large),
        "pandas": partial(pd.read_csv, large),
        "tenth": partial(read_table, small),
    }
    times, _ = race(jobs, 5)
    report(
        "1M × 20: time ÷ pandas.read_csv's", times["ours"] / times["pandas"], most=2, detail=f"{times['ours']:.2f} s"
    )
    ours, theirs = (min(processor_seconds(jobs[name]) for _ in range(3)) for name in ("ours", "pandas"))
    report("1M × 20: processor time ÷ pandas.read_csv's", ours / theirs)
    report("time for ten times the rows", times["ours"] / times["tenth"], most=12)
    peak = peak_kilobytes(large)
    report("peak memory for ten times the rows", peak / peak_kilobytes(small), most=12, detail=f"{peak / 1024:.0f} MB")
