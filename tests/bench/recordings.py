"""The benchmarks of `fpcheck mend`, on perf's recordings of Lua."""

import subprocess
from pathlib import Path

from timing import Command, measure
from workloads import build_lua

LUA = "./lua-framed"
WORKLOAD = Path(__file__).resolve().parent / "sampling.lua"
FORMS = {"-g": ("fp", 40_000), "--call-graph dwarf": ("dwarf", 4_000)}


def recording(form, megabytes):
    method, frequency = FORMS[form]
    path = Path(f"{method}-{megabytes}.data")
    if not path.exists():
        # perf ends the workload with a signal when the file is full, and then fails itself.
        subprocess.run(["perf", "record", "-qN", "-e", "cpu-clock", "-F", str(frequency),
                        "--call-graph", method, f"--max-size={megabytes}M", "-o", path,
                        LUA, WORKLOAD, "1000000"], stderr=subprocess.DEVNULL)
    return path


def all_rows(fpcheck, peak_heap):
    """`peak_heap` takes the arguments of fpcheck, and gives megabytes."""
    if not Path(LUA).exists():
        build_lua(LUA, "gcc", "-fno-omit-frame-pointer")
    for form in FORMS:
        small, large = (recording(form, megabytes) for megabytes in (10, 100))
        ours, perf = measure(5, Command([fpcheck, "mend", "--folded=stacks", large]),
                             Command(["perf", "script", "--no-inline", "-i", large]))
        yield (f"`fpcheck mend` on 100 MB from `perf record {form}`, CPU, against `perf script`",
               ours.cpu, perf.cpu, "times")
        yield ("The same, peak heap, against 10 MB",
               *(peak_heap("mend", "--folded=stacks", path) for path in (large, small)), "MB")
