"""Real programs, each built with fpcc ("fp") and without ("plain"), and work for them to do.

All is built on first use, in the working directory, from Debian's sources. fpcc must be on PATH.
"""

import os
import pathlib
import subprocess
import time

HERE = pathlib.Path(__file__).resolve().parent
COMPILERS = {"fp": "fpcc", "plain": "gcc"}
REDIS_SOCKET = "redis.socket"


def output(*command: str, **options: object) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def enter(work_directory: str) -> None:
    os.environ["PATH"] = os.path.abspath(os.environ["FPCC_BIN"]) + os.pathsep + os.environ["PATH"]
    os.makedirs(work_directory, exist_ok=True)
    os.chdir(work_directory)


def fetch(package: str, directory: str) -> None:
    if not os.path.isdir(directory):
        output(str(HERE / "../../scripts/fetch-source"), package, directory, "--skip-patches")


def build_lua(path: str, *compiler: str) -> None:
    fetch("lua5.4", "lua")
    sources = [str(file) for file in pathlib.Path("lua/src").glob("l*.c") if file.stem != "luac"]
    output(*compiler, "-O2", "-DLUA_USE_LINUX", *sorted(sources), "-lm", "-o", path)


def build_redis(path: str, compiler: str) -> None:
    fetch("redis", "redis")
    output("make", "-C", "redis", "distclean")
    output("make", "-C", "redis/src", f"CC={compiler}", "MALLOC=libc", "USE_SYSTEMD=no",
           "redis-server", "redis-benchmark")
    os.rename("redis/src/redis-benchmark", "redis-benchmark")
    os.rename("redis/src/redis-server", path)


def build_sqlite(path: str, compiler: str) -> None:
    fetch("sqlite3", "sqlite")
    if not os.path.exists("sqlite/sqlite3.c"):
        output("./configure", "--disable-tcl", cwd="sqlite")
        output("make", "sqlite3.c", cwd="sqlite")
    output(compiler, "-O2", "-Isqlite", "sqlite/sqlite3.c", "sqlite/test/speedtest1.c", "-lm",
           "-o", path)


def build_xml(path: str, compiler: str) -> None:
    fetch("tinyxml2", "tinyxml2")
    output(compiler.replace("gcc", "g++").replace("fpcc", "fpc++"), "-O2", "-Itinyxml2",
           "tinyxml2/tinyxml2.cpp", str(HERE / "sampling.cpp"), "-o", path)


def program(name: str) -> str:
    """The path of a program such as "lua-fp", "redis-plain" or "lua-clang"."""
    path = f"./{name}"
    project, kind = name.split("-")
    if os.path.exists(path):
        return path
    if project == "rust":
        # perf 6.1 misreads the unwind tables of a file that lld has laid out.
        output("fprustc" if kind == "fp" else "rustc", "-O", "--edition=2021",
               "-Clink-arg=-fuse-ld=bfd",
               str(HERE / "sampling.rs"), "-o", path)
    elif kind == "clang":
        build_lua(path, "fpcc", "clang")
    else:
        builders = {"lua": build_lua, "redis": build_redis, "sqlite": build_sqlite,
                    "xml": build_xml}
        builders[project](path, COMPILERS[kind])
    return path


def command(name: str, seconds: float) -> list[str]:
    """A fixed amount of work, of very roughly that much CPU time. redis needs `redis_client`."""
    if name == "llvm-system":
        fetch("lua5.4", "lua")
        sources = sorted(map(str, pathlib.Path("lua/src").glob("l*.c")))
        return ["sh", "-c", 'for file; do clang -O2 -c "$file" -o /dev/null; done', "sh",
                *sources * max(1, round(seconds / 10))]
    return [program(name), *{
        "lua": [str(HERE / "sampling.lua"), str(round(80 * seconds))],
        "rust": [str(round(2 * seconds))],
        "xml": [str(round(400 * seconds))],
        "sqlite": ["--memdb", "--size", str(round(30 * seconds))],
        "redis": ["--port", "0", "--unixsocket", REDIS_SOCKET, "--save", "", "--logfile",
                  os.devnull],
    }[name.split("-")[0]]]


def redis_client(seconds: float) -> None:
    """Waits for the server, keeps it busy, and shuts it down."""
    deadline = time.monotonic() + 60
    while not os.path.exists(REDIS_SOCKET) and time.monotonic() < deadline:
        time.sleep(0.05)
    client = ["./redis-benchmark", "-s", REDIS_SOCKET, "-q"]
    try:
        output(*client, "-n", str(round(50000 * seconds)), "-P", "16", "-r", "100000", "-t",
               "set,get,incr,lpush,lpop,sadd,zadd")
    finally:
        subprocess.run([*client, "-n", "1", "-c", "1", "shutdown"], capture_output=True)


def start(name: str, seconds: float, *prefix: str) -> int:
    """Starts a program's work after the words of `prefix`. The caller reaps the process."""
    words = [*prefix, *command(name, seconds)]
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    pid = os.posix_spawnp(words[0], words, os.environ, file_actions=quiet)
    if name.startswith("redis"):
        redis_client(seconds)
    return pid


def reap(pid: int) -> float:
    """The CPU seconds of a process and of its children."""
    _, status, usage = os.wait4(pid, 0)
    if status:
        raise RuntimeError(f"a workload ended with {os.waitstatus_to_exitcode(status)}")
    return usage.ru_utime + usage.ru_stime


def run(name: str, seconds: float, *prefix: str) -> float:
    return reap(start(name, seconds, *prefix))
