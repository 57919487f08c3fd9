"""How far a long run has got: a bar on a terminal, and an occasional line in a log."""

from __future__ import annotations

import sys
from time import monotonic
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

SECONDS_BETWEEN_LINES = 15.0


class FileProgress:
    """Writes only to standard error."""

    def __init__(self, files: int) -> None:
        self._files, self._last_line = files, monotonic()
        self._bar = _bar() if sys.stderr.isatty() else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def __call__(self, done: int, share: float) -> None:
        words = f"Checked {done} of {self._files} files" if self._files > 1 else "Checking"
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=share, description=words)
            # Not before now: workers must be copied before the bar's thread starts.
            self._bar.start()
        elif monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            self._last_line = monotonic()
            print(f"{words}: {share:.0%}", file=sys.stderr)


def _bar() -> Progress:
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    console = Console(stderr=True, highlight=False)
    bar = progress.Progress(
        progress.SpinnerColumn(), "{task.description}", *columns, console=console, transient=True
    )
    bar.add_task("", total=1)
    return bar
