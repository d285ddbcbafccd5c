"""The benchmarks of fpenv, each against the same command without it."""

import os
import shutil
import subprocess
from pathlib import Path

from timing import Command, measure, measure_added

PROJECT = Path(__file__).resolve().parents[2]
FRAMES = "-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer"


def call(*words):
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def inside(directory, *words):
    return Command(["env", "-C", directory, *words])


def against_plain(title, rounds, plain, wrapped):
    bare, added = measure_added(rounds, plain, wrapped)
    return title, bare.wall + added.wall, bare.wall, "times"


def in_a_build(fpenv, title, rounds, count, *words):
    """A shell starts the program many times, so that fpenv's own start does not count.

    It stays on one processor, since waking another one takes longer than the hook does.
    """
    loop = ["taskset", "-c", min(os.sched_getaffinity(0)),
            "sh", "-c", f'for i in $(seq {count}); do "$@"; done', "sh", *words]
    Path("empty").mkdir(exist_ok=True)
    hooked = subprocess.check_output(["env", "-C", "empty", fpenv, "env", "-0"], text=True)
    variables = dict(entry.split("=", 1) for entry in hooked.split("\0") if entry)
    bare, added = measure_added(rounds, Command(loop), Command(loop, variables))
    return f"{title}, CPU", (bare.cpu + added.cpu) / count, bare.cpu / count, "times"


def starts(fpenv):
    yield in_a_build(fpenv, "Starting `true` under fpenv", 200, 50, "/bin/true")
    Path("empty.c").touch()
    yield in_a_build(fpenv, "`clang -c` of an empty file under fpenv", 60, 4,
                     "clang", "-c", "empty.c")


def cargo(fpenv):
    for name in ("plain", "wrapped"):
        Path(name, "src").mkdir(parents=True, exist_ok=True)
        Path(name, "Cargo.toml").write_text('[package]\nname = "idle"\nversion = "0.1.0"\n')
        Path(name, "src/main.rs").write_text("fn main() {}\n")
    commands = inside("plain", "cargo", "build"), inside("wrapped", fpenv, "cargo", "build")
    measure(2, *commands)
    yield against_plain("`fpenv cargo build` with nothing to do", 100, *commands)


def whole_build(fpenv):
    if not Path("libogg").exists():
        call(PROJECT / "scripts/fetch-source", "libogg", "libogg", "--skip-patches")
    build = ["sh", "-c", "rm -rf out && mkdir out && cd out && ../configure && make"]
    plain = inside("libogg", f"CFLAGS=-g -O2 {FRAMES}", *build)
    yield against_plain("libogg's `./configure && make` under fpenv", 9, plain,
                        inside("libogg", "CFLAGS=-g -O2", fpenv, *build))


def last_look(fpenv):
    if not Path("tree").exists():
        shutil.rmtree("tree.partial", ignore_errors=True)
        for number in range(200_000):
            path = Path("tree.partial", str(number // 2000), str(number // 50), str(number))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        os.rename("tree.partial", "tree")
    Path("now").touch()
    ours, peer = measure(15, inside("tree", fpenv, "true"),
                         inside("tree", "find", "-cnewer", "../now"))
    yield "The last look at 200,000 files, against `find -cnewer`", ours.wall, peer.wall, "times"


def all_rows(fpenv):
    for benchmark in (starts, cargo, whole_build, last_look):
        yield from benchmark(fpenv)
