"""Counted work over several searches, for a caller that tries one claim after another."""

from __future__ import annotations

from contextvars import ContextVar

_TOTAL = ContextVar("work", default=0)


def record(work: int) -> None:
    _TOTAL.set(_TOTAL.get() + work)


class Allowance:
    """Work for the searches that this thread makes from now on."""

    def __init__(self, work: int) -> None:
        self._limit = _TOTAL.get() + work

    @property
    def is_spent(self) -> bool:
        return _TOTAL.get() > self._limit
