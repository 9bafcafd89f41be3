"""Interleaved timing."""

import statistics
import time
import timeit
from collections.abc import Callable, Hashable, Mapping
from typing import TypeVar

from .program import Json

Key = TypeVar("Key", bound=Hashable)

ROUNDS = 7
SAMPLE_SECONDS = 0.002
MAX_CALLS = 1024  # between resets, which keeps in-place values in range
SLOW_SECONDS = 0.01
HOPELESS = 2.5  # times the fastest rival: a slow call that far behind is timed no further


def wait_for_idle_threads() -> None:
    """A pool spins for a while after its work, on a core that the next contender needs."""
    for _ in range(1000):
        before = time.process_time() - time.thread_time()
        time.sleep(0.005)  # other threads' time is counted at scheduler ticks
        if time.process_time() - time.thread_time() - before < 0.0005:
            return


def sample(run: Callable[[], object], estimate: float) -> float:
    calls = min(int(SAMPLE_SECONDS / estimate) + 1, MAX_CALLS)
    if estimate < SLOW_SECONDS:
        run()  # brings its data and threads back
    return timeit.timeit(run, number=calls) / calls


def interleave(
    runs: Mapping[Key, Callable[[], object]],
    *,
    rivals: list[Key],
    threads: int,
    reset: Callable[[], None] | None = None,
) -> dict[Key, list[float]]:
    """Seconds per call of each, a sample a round. Every call has already been made once."""
    samples: dict[Key, list[float]] = {key: [] for key in runs}
    for _ in range(ROUNDS):
        fastest = min((min(samples[key]) for key in rivals if samples[key]), default=0)
        for key, times in samples.items():
            if key in rivals and times and min(times) > max(HOPELESS * fastest, SLOW_SECONDS):
                continue
            if threads > 1:
                wait_for_idle_threads()
            estimate = min(times) if times else timeit.timeit(runs[key], number=1)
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
