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


def take_turns(rounds, commands):
    """For each command, its cost in each round."""
    return list(zip(*([run_once(command) for command in commands] for _ in range(rounds))))


def median(costs):
    return Cost(statistics.median(cost.cpu for cost in costs),
                statistics.median(cost.wall for cost in costs))


def measure(rounds, *commands):
    """The median cost of each command."""
    return [median(costs) for costs in take_turns(rounds, commands)]


def measure_added(rounds, *commands):
    """The median cost of the first command, then the median of what each other adds in a round.

    A shared host changes its speed by more than is added, but seldom within one round.
    """
    bare, *others = take_turns(rounds, commands)
    return [median(bare), *(median([Cost(cost.cpu - base.cpu, cost.wall - base.wall)
                                    for cost, base in zip(costs, bare)]) for costs in others)]
