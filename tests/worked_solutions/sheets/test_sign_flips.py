"""A sign flipped in any printed step of a bundled sheet is caught."""

import re
from dataclasses import replace

import pytest

from worked_solutions.bundled import bundled_sheets
from worked_solutions.documents.layout import outermost
from worked_solutions.sheets import load_sheet
from worked_solutions.sheets.claims import Claim, attempt
from worked_solutions.sheets.verification import find_steps

REVERSED = {"<": ">", "<=": ">", ">": "<", ">=": "<", "!=": "="}


def flipped(claim):
    """The claim with one printed sign changed, where that changes what it says."""
    if claim.operator in REVERSED:
        return replace(claim, operator=REVERSED[claim.operator])
    text = claim.right
    pieces = outermost(text)[1]
    if sign := next((p for p in pieces if p.kind == "sign" and p.value in REVERSED), None):
        return replace(claim, right=text[: sign.start] + REVERSED[sign.value] + text[sign.end :])
    zero = re.fullmatch(r"(.*=)?\s*0", text, re.S)
    if zero and not zero[1]:
        return replace(claim, right="-1")
    if zero:
        return replace(claim, right=zero[1] + "-1")
    start = next((piece.end for piece in pieces if piece.kind == "sign"), 0)
    head, tail = text[:start], text[start:].lstrip()
    return replace(claim, right=head + (tail[1:] if tail.startswith("-") else f"-{tail}"))


@pytest.mark.parametrize("name", bundled_sheets())
def test_each_flipped_step_fails(name):
    steps = [step for step in find_steps(load_sheet(name)) if isinstance(step.check, Claim)]
    assert len(steps) >= 30
    outcomes = {step: attempt(flipped(step.check)) for step in steps}
    missed = {
        f"{step.place}: {step.text}": outcome.status
        for step, outcome in outcomes.items()
        if outcome.is_settled or outcome.status == "unreadable"
    }
    assert missed == {}
