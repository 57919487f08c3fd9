import pickle

import pytest

from derive.notation import NotationError, Vocabulary, read, readings, to_latex, to_text
from derive.notation.tree import walk
from tests.engine import cases

TEXTS = sorted(
    {
        text
        for case in cases("answers.jsonl")
        for text in (case["expected"], case["answer"], *case.get("given", ()))
    }
)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"\frac12x^2", "(1/2) x^2"),
        ("-x^2", "-x^2"),
        ("2^3^2", "2^(3^2)"),
        ("a/b/c", "(a/b)/c"),
        ("x^2(1 - x)", "x^2 · (1 - x)"),
        (r"\beta_1x", "β_1 x"),
        ("x_iy_i", "x_i y_i"),
        (r"\sigma^{2}_{B}", "σ_B^2"),
        ("−½(x − μ)ᵀΣ⁻¹", "-(1/2) (x - μ)ᵀ Σ^(-1)"),
        (r"\ln 2\pi\sigma^2", "ln(2 π σ^2)"),
        (r"\ln x \ln y", "ln(x) ln(y)"),
        (r"\sum_i x_i + c", "∑_i x_i + c"),
        (r"\sum_i x_i + c + y_i + d", "∑_i (x_i + c + y_i) + d"),
        (r"(\sum_i x_i) + y_i", "(∑_i x_i) + y_i"),
        (r"\prod_i a_i \prod_j b_j", "(∏_i a_i) ∏_j b_j"),
        ("||x| - 1|", "||x| - 1|"),
        ("||x||^2", "‖x‖^2"),
        ("E[|Y - c| | X]", "E[|Y - c| | X]"),
        ("[2 -2; -2 4]", "[2, -2; -2, 4]"),
        ("[2 - 2; 4]", "[2 - 2; 4]"),
        (r"\frac{\partial^2 L}{\partial \mu^2}", "∂/∂μ (∂/∂μ (L))"),
        (r"\frac{\partial L}{\partial \sigma^2}", "∂/∂σ^2 (L)"),
        (r"\frac{d}{d + 1}", "d/(d + 1)"),
        (r"{1 \over N}", "1/N"),
        ("n! = 6", "n! = 6"),
        ("x != 0", "x ≠ 0"),
        ("2e^x", "2 e^x"),
        ("2e-3", "0.002"),
    ],
)
def test_structure(written, plain):
    assert to_text(read(written)) == plain


def test_print_then_read_gives_the_same_tree():
    assert [text for text in TEXTS if read(to_latex(read(text))) != read(text)] == []


def test_spans_point_at_the_source():
    text = r"\frac{(x - \mu)^2}{2} + \hat{\sigma}"
    pieces = {text[slice(*node.span)] for node in walk(read(text))}
    assert {r"(x - \mu)", r"\mu", r"(x - \mu)^2", r"\hat{\sigma}", text} <= pieces


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        ("ln(2", "(", "add a )"),
        ("x + 1)", ")", "closes nothing"),
        ("x +", "+", "missing after"),
        (r"\sigmma + 1", r"\sigmma", r"did you mean \sigma"),
        ("1 2", "1 2", "side by side"),
        (r"\frac{a}{b", "{", "never closed"),
        ("x # y", "#", "cannot read"),
        ("[1 2; 3]", "[", "differ in length"),
        (r"\int x^2", r"\int", "as in dx"),
        ("about x", "about", "not a name"),
    ],
)
def test_errors_point_at_the_place_and_say_what_to_type(text, place, advice):
    with pytest.raises(NotationError) as error:
        read(text)
    assert text[slice(*error.value.span)] == place
    assert advice in error.value.message


@pytest.mark.parametrize(
    "text",
    ["(" * 4000 + "x" + ")" * 4000, "x+" * 500_000, "x" + "/y" * 300, "-" * 900 + "x", "1e99999"],
    ids=["brackets", "length", "chain", "signs", "exponent"],
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(NotationError, match=r"more than|at most"):
        read(text)


def test_ambiguous_writing_has_both_readings():
    assert {to_text(reading.tree) for reading in readings("1/2x")} == {"1/(2 x)", "(1/2) x"}
    assert [reading.unlikely for reading in readings("2,5")] == [False, True]
    assert [to_text(r.tree) for r in readings("2,5", Vocabulary(decimal=","))] == ["2.5"]


@pytest.mark.parametrize(
    "text",
    [
        r"|(|x|)|",
        r"\prod_{n=1}^N ((\sum_{n=1}^N x_n) - y_n)",
        r"a - 2 (\sum_{n=1}^N x_n) + n",
        r"2 (\arg\min_w (w - a)^2) + a",
    ],
)
def test_printing_keeps_the_brackets_that_matter(text):
    assert read(to_latex(read(text))) == read(text)


def test_a_subscript_with_braces_of_its_own_ends_where_it_should():
    assert to_text(read(r"x_{{i} + {j}} + y")) == "x_{i + j} + y"


@pytest.mark.parametrize(
    "text",
    [
        r"p(x \mid z; \theta)",
        r"\mathrm{KL}(p \| q)",
        r"Y \mid X, Z = 1 \sim \mathcal{N}(X, 1)",
        r"x^{T} y^{\top}",
        r"\frac{d }{d x} (z)",
    ],
)
def test_separators_and_marks_are_printed_as_written(text):
    assert to_latex(pickle.loads(pickle.dumps(read(text)))) == text


def test_only_a_plain_letter_may_be_a_power():
    marks = ["^T", "^{T}", "^{-T}", "ᵀ", r"^\top", r"^\mathsf{T}", r"^{\mathrm{T}}", ".T"]
    assert [read(f"x{mark}").is_loose for mark in marks] == [True] * 4 + [False] * 4
