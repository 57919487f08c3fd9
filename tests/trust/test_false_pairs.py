from pathlib import Path

import pytest

from worked_solutions import compare
from worked_solutions.errors import QuestionError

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
