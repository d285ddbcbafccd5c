"""Times commands against each other. They take turns, so that drift hits all of them alike."""

import os
import shutil
import statistics
import time
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Command:
    words: list
    environment: dict = field(default_factory=dict)
    status: int = 0


@dataclass(frozen=True)
class Cost:
    cpu: float  # in ms, with its children's
    wall: float


def run_once(command):
    words = [str(word) for word in command.words]
    environment = {**os.environ, **command.environment}
    program = shutil.which(words[0], path=environment["PATH"])
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(program, words, environment, file_actions=quiet), 0)
    wall = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) != command.status:
        raise RuntimeError(f"{words[:8]} exited with {os.waitstatus_to_exitcode(status)}")
    return Cost(1000 * (usage.ru_utime + usage.ru_stime), 1000 * wall)


def measure(rounds, *commands):
    """The median cost of each command."""
    costs = [[run_once(command) for command in commands] for _ in range(rounds)]
    return [Cost(statistics.median(cost.cpu for cost in column),
                 statistics.median(cost.wall for cost in column)) for column in zip(*costs)]
