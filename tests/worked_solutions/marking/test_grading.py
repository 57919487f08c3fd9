from functools import cache
from pathlib import Path

import pytest

from worked_solutions.marking import Rules, mark_answer, mark_script
from worked_solutions.sheets import load_sheet

CASES = Path(__file__).parents[2] / "cases" / "student_answers.txt"
QUICK = Rules(slips=False)
SLIPPED = "ln(4) - (x-4)^2/2 + (x-2)^2/8"
SHIFTED = "y = ln(2) - (x-4)^2/2 + (x-2)^2/8"


@cache
def answers_of(sheet):
    return load_sheet(sheet).answers


def test_no_answer_is_mismarked_and_few_are_reviewed_needlessly():
    marked = []
    for line in CASES.read_text("utf-8").splitlines()[1:]:
        wanted, text = line.split(" ", 1)
        if wanted == "==":
            sheet, name = text.split()
        else:
            mark = mark_answer(answers_of(sheet)[name], text.replace("⏎", "\n"), QUICK)
            marked.append((wanted, mark.outcome, text))
    assert [case for case in marked if case[1] not in (case[0], "review")] == []
    assert sum(wanted != got for wanted, got, _ in marked) <= 0.02 * len(marked)


@pytest.mark.parametrize(
    ("name", "text", "reason", "marks"),
    [
        ("3.dL", r"\partial L/\partial\mu", "unfinished", 0),
        ("3.mu", r"\bar{x}", "unknown_symbol", None),
        ("4a.mu1", "01-Feb", "file", None),
        ("4a.mu1", "(" * 20_000, "unreadable", None),
        ("4a.mu1", " - ", "blank", 0),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_outcome_has_its_reason(answers, name, text, reason, marks):
    mark = mark_answer(answers[name], text)
    assert (mark.reason, mark.marks) == (reason, marks)


@pytest.mark.parametrize(
    ("earlier", "later", "outcome"),
    [
        (SLIPPED, SHIFTED, "follow_through"),
        (SLIPPED, "x - 1", "wrong"),
        (SHIFTED, SHIFTED, "wrong"),
        ("", SHIFTED, "wrong"),
        ("ln(4", SHIFTED, "review"),
    ],
)
def test_follow_through_uses_the_students_own_answer(answers, earlier, later, outcome):
    assert mark_script(answers, {"1b.y": earlier, "1c.y": later}, QUICK)["1c.y"].outcome == outcome


def test_a_slip_earns_credit_only_if_asked(answers):
    text = "mu_A/sigma_A^2 + mu_B/sigma_B^2"
    assert mark_answer(answers["2b.w1"], text).marks == 0
    mark = mark_answer(answers["2b.w1"], text, Rules(credit={"sign": 0.5}))
    assert (mark.outcome, mark.slip.kind, mark.marks) == ("wrong", "sign", 0.5)


def test_the_first_wrong_step_is_named(answers):
    text = "(x-2)^2/8 - (x-4)^2/2\n= (x^2-4x+4)/8 - (x^2-8x+16)/2\n= (-3x^2 + 28x + 60)/8"
    mark = mark_answer(answers["1c.y"], text, QUICK)
    assert (mark.outcome, mark.wrong_step.line) == ("wrong", 3)


def test_a_right_answer_after_wrong_working_is_reviewed(answers):
    mark = mark_answer(answers["1c.y"], "(x-2)^2/8 + (x-4)^2/2\n= -(3x-10)(x-6)/8", QUICK)
    assert (mark.outcome, mark.reason) == ("review", "working")
