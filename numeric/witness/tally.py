"""Counted work over several searches, for a caller that tries one claim after another."""

from __future__ import annotations

from contextvars import ContextVar

_TOTAL = ContextVar("work", default=0)


def record(work: int) -> None:
    _TOTAL.set(_TOTAL.get() + work)


class Tally:
    """The work of the searches that this thread makes from now on."""

    def __init__(self) -> None:
        self._start = _TOTAL.get()

    @property
    def used(self) -> int:
        return _TOTAL.get() - self._start

    def settle_at(self, work: int) -> None:
        """A remembered result counts as much as a new one, so that history changes no verdict."""
        _TOTAL.set(self._start + work)
