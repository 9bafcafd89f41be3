"""Interleaved timing."""

import random
import resource
import statistics
import time
import timeit
from collections.abc import Callable, Hashable, Mapping
from typing import TypeVar

from .program import Json

Key = TypeVar("Key", bound=Hashable)

ROUNDS = 7
SAMPLE_SECONDS = 0.002
MAX_CALLS = 256  # a loop; four loops between resets keep in-place values in range
SLOW_SECONDS = 0.01  # such a call outruns the caches, and needs no warming
HOPELESS = 2.5  # times the fastest rival's time


def wait_for_idle_threads() -> None:
    """A pool spins for a while after its work, on a core that the next contender needs."""
    for _ in range(1000):
        before = time.process_time() - time.thread_time()
        time.sleep(0.005)  # other threads' time is counted at scheduler ticks
        if time.process_time() - time.thread_time() - before < 0.0005:
            return


def per_call(run: Callable[[], object], calls: int) -> float:
    """Taken again if the heap grew, since page faults are no part of a formula's steady cost."""
    for _ in range(3):
        faults = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        seconds = timeit.timeit(run, number=calls)
        if resource.getrusage(resource.RUSAGE_SELF).ru_minflt == faults:
            break
    return seconds / calls


def sample(run: Callable[[], object], estimate: float) -> float:
    calls = min(int(SAMPLE_SECONDS / estimate) + 1, MAX_CALLS)
    if estimate < SLOW_SECONDS:
        timeit.timeit(run, number=calls)  # brings its data and its threads back
    return per_call(run, calls)


def leaves_early(times: list[float], fastest: float) -> bool:
    """A rival that cannot be the fastest gets three samples, or one if it is very slow as well."""
    if not times or min(times) < HOPELESS * fastest:
        return False
    return len(times) >= 3 or min(times) > 10 * SLOW_SECONDS


def interleave(
    runs: Mapping[Key, Callable[[], object]],
    *,
    rivals: list[Key],
    threads: int,
    reset: Callable[[], None] | None = None,
) -> dict[Key, list[float]]:
    """Seconds per call of each, a sample a round. Every call has already been made once."""
    samples: dict[Key, list[float]] = {key: [] for key in runs}
    order = random.Random(0)
    for _ in range(ROUNDS):
        fastest = min((min(samples[key]) for key in rivals if samples[key]), default=0)
        for key, times in order.sample(list(samples.items()), len(samples)):
            if key in rivals and leaves_early(times, fastest):
                continue
            if threads > 1:
                wait_for_idle_threads()
            estimate = min(times) if times else per_call(runs[key], 1)
            if reset and estimate < SAMPLE_SECONDS:
                reset()
            slow_first = not times and estimate > SLOW_SECONDS
            times.append(estimate if slow_first else sample(runs[key], estimate))
    return samples


def rounded(value: float) -> float:
    return float(f"{value:.3e}")


def summary(times: list[float]) -> Json:
    """The median, and the interquartile range over it if there is more than one sample."""
    if len(times) == 1:
        return {"seconds": rounded(times[0])}
    low, median, high = statistics.quantiles(times, method="inclusive")
    return {"seconds": rounded(median), "spread": round((high - low) / median, 3)}
