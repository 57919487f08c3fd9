"""Mark one student's answers together, so that a slip is paid for only once."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from worked_solutions.judge import Status
from worked_solutions.marking.grading import DEFAULT_RULES, mark_answer
from worked_solutions.marking.marks import Mark, Outcome, Reason, Rules
from worked_solutions.sheets.answers import Answer
from worked_solutions.sheets.ties import judge_follow_through


def mark_script(
    answers: Mapping[str, Answer], responses: Mapping[str, str], rules: Rules = DEFAULT_RULES
) -> dict[str, Mark]:
    """A mark for each of `answers` (as in `sheet.answers`), from the texts by answer id."""
    marks: dict[str, Mark] = {}
    for answer in answers.values():
        mark = mark_answer(answer, responses.get(answer.id, ""), rules)
        earlier = marks.get(answer.follows.source) if answer.follows else None
        if earlier and may_follow(mark, earlier):
            mark = follow_through(answer, mark, earlier)
        marks[answer.id] = mark
    return marks


def may_follow(mark: Mark, earlier: Mark) -> bool:
    """Whether `mark` is wrong in a way that the earlier answer might account for."""
    if mark.outcome is not Outcome.WRONG or mark.reason is not Reason.VERDICT:
        return False
    if earlier.outcome is Outcome.RIGHT:
        return earlier.verdict is not None and earlier.verdict.status is Status.ROUNDED
    return earlier.reason not in (Reason.BLANK, Reason.UNFINISHED)


def follow_through(answer: Answer, mark: Mark, earlier: Mark) -> Mark:
    """`mark` again, in the light of the student's own earlier answer."""
    is_understood = earlier.value and earlier.outcome is not Outcome.REVIEW
    found = judge_follow_through(answer, earlier.value, mark.value) if earlier.value else None
    if found and found.is_settled:
        message = f"It follows from the answer given to {earlier.id}."
        return _changed(mark, Outcome.FOLLOW_THROUGH, mark.out_of, Reason.FOLLOWS, message)
    if found and found.status == Status.REFUTED and is_understood:
        return mark
    message = (
        f"It is not the expected answer, but may follow from the answer given to {earlier.id}."
    )
    return _changed(mark, Outcome.REVIEW, None, Reason.MAY_FOLLOW, message)


def _changed(mark: Mark, outcome: Outcome, marks: float | None, reason: Reason, why: str) -> Mark:
    return replace(mark, outcome=outcome, marks=marks, reason=reason, message=why)
