from pathlib import Path

import pytest

from derive.notation import read
from worked_solutions import compare
from worked_solutions.errors import QuestionError
from worked_solutions.judge import judge_step

LINES = (Path(__file__).parent / "false_pairs.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_a_difference_that_is_hard_to_hit_earns_no_tick(line):
    givens, expected, answer = map(str.strip, line.split("::"))
    try:
        verdict = compare(expected, answer, given=list(filter(str.strip, givens.split(";;"))))
    except QuestionError as error:
        assert "contradict" in str(error)
    else:
        assert verdict.same is not True
        assert verdict.status != "unreadable"


def test_an_inequality_that_binds_for_few_values_of_a_parameter_is_compared_there():
    answer = "(x - 3)(2 - x) > a or 2 - x > y"
    verdict = compare("max((2 - x)(x - 3), 2 - x) > y", answer, given="a > 0", variables="x")
    assert verdict.same is False


def test_the_sigma_of_a_normal_law_is_positive():
    verdict = compare(r"E[|X - \mu|]", r"\sigma \sqrt{2/\pi}", given=r"X \sim N(\mu, \sigma^2)")
    assert verdict.same is True
    assert "σ > 0" in verdict.conditions


def test_a_step_that_is_undefined_in_places_still_needs_full_evidence():
    left, right = read(r"\Phi(x^2 + 200) x"), read(r"\sqrt{x}^2")
    assert judge_step(left, "=", right).same is None
