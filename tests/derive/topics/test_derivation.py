import pytest
import sympy as sp

from derive.topics import Derivation, Role, Step
from derive.topics.derivation import chain
from derive.topics.written import Terms

x, y = sp.symbols("x y")
EXAMPLE = Derivation(
    "Doubling",
    [
        Step(y, ":=", Terms(x, x), role=Role.MODEL),
        Step(None, "=", 2 * x, "adding $x$"),
        Step(y, ">", sp.S.Zero, conditions=(x > 0,)),
    ],
    {"y": Terms(x, x)},
)


def test_results_are_plain_sympy():
    assert EXAMPLE["y"] == 2 * x
    with pytest.raises(KeyError, match="there are: y"):
        EXAMPLE["z"]


def test_jupyter_shows_rows_reasons_and_conditions():
    shown = EXAMPLE._repr_markdown_()
    assert r"&= 2 x && \text{adding }x" in shown
    assert r"y &> 0 && \text{if }x > 0" in shown


def test_chains_break_where_a_row_has_its_own_left_side():
    assert [len(part.steps) for part in EXAMPLE.chains()] == [2, 1]


def test_restating_assumes_nothing():
    first = EXAMPLE.restated().steps[0]
    assert (first.latex(), first.role) == ("y = x + x", Role.CLAIM)


def test_a_line_that_changes_nothing_is_left_out():
    steps = chain(y, (y, ""), (Terms(x, x), ""), (Terms(x, x), ""), (2 * x, ""))
    assert [step.latex() for step in steps] == ["y = x + x", "= 2 x"]
