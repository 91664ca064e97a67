"""Times a peer in whichever of its modes is fastest on the task at hand."""

import signal
import time
from collections.abc import Callable, Iterable
from types import FrameType


class NotConvergedError(Exception):
    pass


def timed[T](work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def _interrupt(_signal: int, _frame: FrameType | None) -> None:
    raise TimeoutError


def fastest[T](modes: Iterable[str], work: Callable[[str], T]) -> tuple[float, T, str]:
    """Returns the time, result and name of the fastest mode that converges. A mode is stopped once it has lost."""
    signal.signal(signal.SIGALRM, _interrupt)
    finished: list[tuple[float, T, str]] = []
    for mode in modes:
        try:
            signal.setitimer(signal.ITIMER_REAL, min((run[0] for run in finished), default=0))
            try:
                finished.append((*timed(lambda: work(mode)), mode))  # noqa: B023
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except (TimeoutError, NotConvergedError):
            continue
    return min(finished, key=lambda run: run[0])
