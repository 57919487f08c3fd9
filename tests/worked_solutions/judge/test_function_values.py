"""Equations in the values of an unknown function hold at no random point, yet may differ."""

import pytest

from worked_solutions import compare, holds


@pytest.mark.parametrize(
    ("expected", "answer", "same"),
    [
        ("f(1) = 2", "2 f(1) = 4", True),
        ("f(1) = 2", "f(1) = 3", None),
        ("f'(0) = 2", "f'(0) = 3", None),
        ("f(1) = g(1)", "f(1) = 2 g(1)", None),
        ("f(1) + f(2) = 1", "f(1) - f(2) = 1", None),
    ],
)
def test_two_such_equations_agree_only_by_proof(expected, answer, same):
    assert compare(expected, answer).same is same


@pytest.mark.parametrize(
    ("claim", "same"),
    [
        (r"f(1) = 2 \implies f(1)^2 = 4", True),
        (r"f(1) = 2 \implies f(1) = 3", None),
        (r"f(1) \ne 3", None),
    ],
)
def test_a_claim_about_one_holds_only_by_proof(claim, same):
    assert holds(claim).same is same
