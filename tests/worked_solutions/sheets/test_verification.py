import pytest

from worked_solutions.sheets import verify

REFUTED = "refuted"


def test_inline_and_displayed_relations_are_claims(failures_of):
    body = r"""
        Since $(a + b)^2 = a^2 + b^2$,
        $$
        (x + 1)^2 &= x^2 + 2x + 1 @why{as $1 + 1 = 3$} \\
                  &= x^2 + 2x - 1
        $$
        and so, with $x$ as before,
        $$= (x + 1)^2 - 2.$$
    """
    assert sorted(failures_of(body)) == [(5, REFUTED), (7, REFUTED), (8, REFUTED)]


@pytest.mark.parametrize(
    "body",
    [
        "$y = 2x$",
        "$(1 = 2)$",
        "$(1 = 2$",
        r"$1 \ll 2$",
        r"$1 = 2 \text{ or } 1 = 3$",
        r"$1 = 1, \quad 1 = 2$",
        r"$1 = 2 \implies 2 = 4$",
        "$1 =$",
        r"$$1 = 1 \quad \text{since $1 = 2$}$$",
        r"$$\underbrace{x + x}_{= 0} = 2x$$",
        r"$x^2 = <<2 + 2>> @given$, so $x = 2$",
        "# Why $1 = 2$",
        "::: discussion\nIt is $1 = 2$.\n:::",
        "::: figure plot\nWith $1 = 2$\n:::",
        "::: answer a\nprompt: Take $1 = 2$\nfree_text: true\n:::",
        "$y = x + x = 3x @model$",
        "$$\ny &= 2x @model \\\\\n&= 3x\n$$",
        "$x > 0 @given$ and $x < 0 @given$, so $x = 7$",
    ],
)
def test_nothing_false_gets_past(failures_of, body):
    assert failures_of(body)


@pytest.mark.parametrize(
    "body",
    [
        "$y := 2x$, so $y + x = 3x$",
        "$P(B) = 2 P(A) @model$, so $P(B) / P(A) = 2$",
        r"$0 < p < 1 @given$, so $|p - 1| = 1 - p$",
        r"$$|x| = x @if{x > 0}$$",
        r"$$|x| = x \quad \text{if } x > 0$$",
        r"$1 = 2 @condition$, $c = 7 @argued{by symmetry}$, $K = 9 @computed$, $1 < 2$",
        r"$\ln 2 \approx 0.693$",
        "$F(c) := a c$ and $F(3) = 6 @model$, so $a = 2$",
        r"$$\underbrace{x - x}_{= 0} + 1 = 1$$",
        r"$$2y = 4x \quad \text{where } y := 2x$$",
        r"Show that $y = 4 @goal$. Let $y := 2 + 2$.",
        r"$y := 1$ and then $y := 2$, so $y = 2$",
        "$$ @condition{x}\n2x &> 1 \\\\\nx &> 1/2 = 0.5\n$$",
        "$$x^2 = 4 @condition{x}$$ and so $$\\iff x = 2 \\text{ or } x = -2$$",
        "$$ @condition{m}\n2m &= a \\\\\n\\hat{m} &:= a/2\n$$ so $4 \\hat{m} = 2a$",
    ],
)
def test_what_is_assumed_is_used(failures_of, body):
    assert failures_of(body) == []


@pytest.mark.parametrize("row", ["x &= 2", r"\hat{x} &:= 2", r"\iff x &= 2"])
def test_a_row_may_not_lose_a_solution(failures_of, row):
    assert failures_of(f"$$ @condition{{x}}\nx^2 &= 4 \\\\\n{row}\n$$") == [(7, REFUTED)]


def test_a_goal_that_is_never_reached_fails(failures_of):
    assert failures_of("Show that $y = 5 @goal$.\nLet $y := 2 + 2$.") == [(5, REFUTED)]


def test_assumptions_end_with_their_scope(failures_of):
    body = """
        # Question 1
        ## (a)
        $x > 0 @given$ and $y := 2$, so $|x| = x$.
        ::: case
        $y := 3$, so $y = 3$.
        :::
        ## (b)
        Still $y = 2$,
        but not $|x| = x$.
        # Question 2
        Nor $y = 2$.
    """
    assert failures_of(body) == [(13, REFUTED), (15, REFUTED)]


def test_only_a_new_name_is_set_to_a_parameter(failures_of):
    body = r"""
        With $m = <<a>>$, $2m = 8$.
        Not $m = <<b>>$,
        nor $n = <<a + 1>>$,
        nor, where $f(x) := x^2$, $x = <<a>>$.
    """
    found = failures_of(body, "parameters: {a: 4, b: 5}\n")
    assert found == [(7, REFUTED), (8, REFUTED), (9, REFUTED)]


def test_a_variance_sets_its_deviation_but_a_square_leaves_a_sign(failures_of):
    body = "$\\sigma^2 = <<v>>$, so $\\sigma = 2$.\n$x^2 = <<v>>$, so $x = 2$."
    assert [line for line, _ in failures_of(body, "parameters: {v: 4}\n")] == [7]


def test_text_from_python_is_checked_on_its_placeholders_line(failures_of):
    code = """
        from sympy import Symbol
        from derive.topics import Derivation, Step

        def working(sheet):
            x = Symbol("x")
            steps = [Step(2 * (x + 1) ** 2, "=", 2 * x**2 + 4 * x + 2), Step(None, "=", x)]
            return Derivation("Wrong at the end", steps)
    """
    assert failures_of("<<working>>\n\nThen $1 = 2$.", "", code) == [(5, REFUTED), (7, REFUTED)]


def test_macros_are_expanded_before_checking(failures_of):
    front = "macros: |\n  \\newcommand{\\sq}[1]{\n    (#1)^2}\n"
    assert failures_of("$\\sq{a + 1} = a^2 + 2a + 1$\n$\\sq{2} = 5$", front) == [(9, REFUTED)]


def test_the_report_keeps_claims_apart_from_the_rest(sheet_of):
    body = "$y := 2$, $y + 1 = 3$, $z = 1 @argued{in words}$"
    report = verify(sheet_of(body)).as_json()
    assert report["format"] == 1
    assert [(c["status"], c["text"], c["line"]) for c in report["claims"]] == [
        ("proved", "y + 1 = 3", 5)
    ]
    assert [entry["kind"] for entry in report["assumed"]] == ["definition"]
    assert [entry["note"] for entry in report["unchecked"]] == ["in words"]


def test_a_bare_list_may_be_defined_before_a_parameter_is_set(sheet_of):
    sheet = sheet_of("$v := 1, 2$ and $k = <<count>>$.", "parameters:\n  count: 3\n")
    assert [step.kind for step in verify(sheet).steps] == ["definition", "parameter"]
