"""What marking says of one answer, and the lecturer's choices that bear on it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from worked_solutions.judge import Slip, Verdict


class Outcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    FOLLOW_THROUGH = "follow_through"
    BLANK = "blank"
    REVIEW = "review"


class Reason(StrEnum):
    """What the outcome rests on. Those from `FREE_TEXT` on send an answer to review."""

    BLANK = "blank"
    VERDICT = "verdict"
    UNFINISHED = "unfinished"
    FOLLOWS = "follows"
    RULING = "ruling"
    OVERRIDE = "override"
    FREE_TEXT = "free_text"
    UNREADABLE = "unreadable"
    UNDECIDED = "undecided"
    UNKNOWN_SYMBOL = "unknown_symbol"
    WORKING = "working"
    MAY_FOLLOW = "may_follow"
    SPREADSHEET = "spreadsheet"
    GAVE_UP = "gave_up"


@dataclass(frozen=True, slots=True)
class WrongStep:
    """The first step of the working that does not hold. `line` counts from 1 in the answer."""

    line: int
    step: str
    message: str


@dataclass(frozen=True, slots=True)
class Mark:
    """`marks` is None while the answer is in review, so that it cannot be added up as zero."""

    id: str
    text: str
    outcome: Outcome
    marks: float | None
    out_of: float
    reason: Reason
    # One sentence, which may give away the key's value at a point.
    message: str
    verdict: Verdict | None = None
    # The part of `text` that was judged. The verdict's positions count in this.
    final: str = ""
    # What was read there, as LaTeX and without its label. Empty unless there is one reading.
    value: str = ""
    wrong_step: WrongStep | None = None

    @property
    def slip(self) -> Slip | None:
        return self.verdict.slip if self.verdict and self.outcome is Outcome.WRONG else None


@dataclass(frozen=True, slots=True)
class Rules:
    """`credit` is the share of the marks, from 0 to 1, for a wrong answer with that kind of slip."""

    decimal: str | None = None
    credit: Mapping[str, float] = field(default_factory=dict)
    # Naming slips is most of the cost of a wrong answer.
    slips: bool = True
