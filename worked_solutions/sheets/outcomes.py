"""What came of a claim. It is worked out once, since most claims recur in many variants."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import astuple, dataclass
from functools import lru_cache
from pathlib import Path

from derive.notation import NotationError
from worked_solutions.errors import QuestionError
from worked_solutions.judge import Verdict

SETTLED = ("proved", "tested", "rounded")
"""From the strongest to the weakest."""

_KEPT = 20_000
_shared: Path | None = None


@dataclass(frozen=True)
class Outcome:
    """`status` is a verdict's."""

    status: str
    message: str
    conditions: tuple[str, ...] = ()

    @property
    def is_settled(self) -> bool:
        return self.status in SETTLED

    @classmethod
    def of(cls, verdict: Verdict) -> Outcome:
        return cls(verdict.status.value, verdict.message, tuple(map(str, verdict.conditions)))


def weakest(outcomes: list[Outcome]) -> Outcome:
    return max(outcomes, key=lambda each: (*SETTLED, each.status).index(each.status))


def attempt(judge: Callable[[], Outcome]) -> Outcome:
    """What cannot be read or given a meaning is an outcome too."""
    try:
        return judge()
    except NotationError as error:
        return Outcome("unreadable", error.message)
    except QuestionError as error:
        return Outcome("unreadable", str(error))


def share_through(folder: Path) -> None:
    """From now on, use and add to the outcomes that other workers leave in `folder`."""
    global _shared
    _shared = folder


def remembered(judge: Callable[..., Outcome]) -> Callable[..., Outcome]:
    """The arguments of `judge` must be hashable, and wholly described by their `repr`."""

    @lru_cache(maxsize=_KEPT)
    def recalled(*arguments: Hashable, **options: Hashable) -> Outcome:
        if _shared is None:
            return judge(*arguments, **options)
        call = ascii((judge.__name__, arguments, options))
        file = _shared / hashlib.sha256(call.encode()).hexdigest()
        if file.exists():
            status, message, conditions = json.loads(file.read_bytes())
            return Outcome(status, message, tuple(conditions))
        outcome = judge(*arguments, **options)
        draft = file.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps(astuple(outcome)), "ascii")
        with suppress(PermissionError):  # On Windows, while another worker reads its own copy.
            draft.replace(file)
        return outcome

    return recalled
