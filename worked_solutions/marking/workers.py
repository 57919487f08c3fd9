"""Run many small jobs on all cores, so that one that hangs or crashes costs only itself."""

from __future__ import annotations

import gc
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import Future, as_completed
from dataclasses import dataclass
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from worked_solutions.cores import usable_cores
from worked_solutions.errors import InputError

TIMEOUT = 30.0
"""Seconds. The engine bounds its own work by counting, so this is only the backstop."""
_BATCH = 32

Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]
"""Told the stage, how many of its jobs are done, and how many there are."""


@dataclass(frozen=True)
class Failure:
    message: str


class Workers:
    def __init__(
        self, count: int | None = None, progress: Progress | None = None, timeout: float = TIMEOUT
    ) -> None:
        self.count, self.progress, self.timeout = count or usable_cores(), progress, timeout
        self._pool = ProcessPool(self.count, initializer=_start_worker)

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()

    def start(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        """Work of the program's own, to be done while the caller gets on with other things."""
        return self._pool.schedule(function, list(arguments), {})

    def run(
        self, stage: str, function: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]
    ) -> list[Result | Failure]:
        """`function(*job)` for each job, in order. A batch that fails is tried job by job."""
        size = max(1, min(_BATCH, len(jobs) // (16 * self.count)))
        batches = [range(at, min(at + size, len(jobs))) for at in range(0, len(jobs), size)]
        results: dict[int, Result | Failure] = {}
        while batches:
            futures: dict[Future[list[Result]], range] = {
                self._pool.schedule(_each, [function, jobs[b.start : b.stop]], {}, self.timeout): b
                for b in batches
            }
            batches = []
            for future in as_completed(futures):
                batch, error = futures.pop(future), future.exception()
                if error is None:
                    results.update(zip(batch, future.result(), strict=True))
                elif len(batch) > 1:
                    batches += [range(at, at + 1) for at in batch]
                else:
                    results[batch.start] = _failure(error)
                if self.progress:
                    self.progress(stage, len(results), len(jobs))
        return [results[at] for at in range(len(jobs))]


def _failure(error: BaseException) -> Failure:
    if isinstance(error, InputError):
        raise error
    if isinstance(error, TimeoutError):
        return Failure("Checking it took too long.")
    if isinstance(error, (ProcessExpired, MemoryError)):
        return Failure("The checker crashed on it, perhaps for want of memory.")
    return Failure(f"The checker failed on it ({type(error).__name__}). Please report this bug.")


def _each(function: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> list[Result]:
    return [function(*job) for job in jobs]


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles interrupts.
    gc.freeze()  # A collection would otherwise walk every imported module.
